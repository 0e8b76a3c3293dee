#include "core/mailbox/mbox_splitter.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace nbmilter {
namespace {

using Texts = std::vector<std::string>;

const std::string kSeparator = "From ann@example.org Sat Jan  2 10:00:00 2027\n";

struct Collector : MessageReceiver {
  void append(std::string_view bytes) override { current += bytes; }
  void end_message(bool is_live, bool /*is_last*/) override {
    if (is_live) messages.push_back(current);
    current.clear();
  }

  std::string current;
  Texts messages;
};

Texts split(std::string_view mbox, size_t piece = 1 << 20,
            MboxSplitter::Messages messages = MboxSplitter::Messages::many) {
  Collector collector;
  MboxSplitter splitter(collector, messages);
  for (size_t at = 0; at < mbox.size(); at += piece) splitter.feed(mbox.substr(at, piece));
  splitter.finish();
  return collector.messages;
}

TEST(MboxSplitter, CutsAtTheFromLinesOfManyWriters) {
  for (const std::string line :
       {"From ann@example.org Sat Jan  2 10:00:00 2027\n", "From - Sat Jan 02 10:00:00 2027\r\n",
        "From 1754@xxx Sat Jan 02 10:00:00 +0000 2027\r\n", "From MAILER-DAEMON Sat Jan 2 10:00 CET 2027\n",
        "From \"a b\"@example.org  Sat Jan  2 10:00:00 2027\n", "From - Sat, 02 Jan 2027 10:00:00 GMT\n",
        "From ann@example.org Sat Jan  2 9:00:00 2027 remote from relay\n", "From \r\n",
        "From ann@example.org\n"}) {
    std::string mbox = line + "To: a\n\none\n\n";
    mbox += line + "To: b\n\ntwo\n";
    EXPECT_EQ(split(mbox), (Texts{"To: a\n\none\n\n", "To: b\n\ntwo\n"})) << line;
  }
}

TEST(MboxSplitter, NeedsNoEmptyLineBeforeADatedFromLine) {
  EXPECT_EQ(split(kSeparator + "To: a\n\none\n" + kSeparator + "To: b\n"),
            (Texts{"To: a\n\none\n", "To: b\n"}));
}

TEST(MboxSplitter, KeepsSentencesThatStartWithFrom) {
  for (const std::string& from_line : {kSeparator, std::string("From ann@example.org\n")}) {
    for (const std::string sentence :
         {"From here on we agree.\nNote: really\n", "From Bob\nPS: hello\n", "From \nPS: hello\n",
          "From Mon Jan 4 09:00 we are closed\nReason: holidays\n",
          "From Mon Jan 4 09:00 2027\nwe are closed\n"}) {
      const std::string message = "To: a\n\nHello.\n\n" + sentence;
      EXPECT_EQ(split(from_line + message), Texts{message});
    }
  }
}

TEST(MboxSplitter, TakesOneLevelOfQuotingOffFromLinesOnly) {
  EXPECT_EQ(split(kSeparator + "To: a\n\n>From me\n>>From you\n>Fromage\n> From us\n"),
            Texts{"To: a\n\nFrom me\n>From you\n>Fromage\n> From us\n"});
}

TEST(MboxSplitter, DropsAnEarlierFromLineUnderTheFirst) {
  EXPECT_EQ(split(kSeparator + ">" + kSeparator + "To: a\n"), Texts{"To: a\n"});
}

TEST(MboxSplitter, AFileOfOneMessageIsUnquotedButNotCut) {
  const std::string rest = kSeparator + "To: b\n";
  EXPECT_EQ(split(kSeparator + "To: a\n\n>From me\n\n" + rest, 7, MboxSplitter::Messages::one),
            Texts{"To: a\n\nFrom me\n\n" + rest});
}

TEST(MboxSplitter, HidesWhatThunderbirdDeleted) {
  const std::string from_line = "From - Sat Jan 02 10:00:00 2027\n";
  const std::string read = "X-Mozilla-Status: 0001\nX-Mozilla-Status: 0008\n\n";
  const std::string quoting = "To: a\n\nX-Mozilla-Status: 0008\n";
  EXPECT_EQ(
      split(from_line + "X-UIDL: 7\nX-Mozilla-Status: 000b\n\n" + from_line + read + from_line + quoting),
      (Texts{read, quoting}));
}

TEST(MboxSplitter, ASenderCannotMarkMailAsDeleted) {
  EXPECT_EQ(split(kSeparator + "X-Mozilla-Status: 0008\nX-IMAP: 1 2\n").size(), 1U);
}

TEST(MboxSplitter, HidesTheFirstMessageThatAnImapServerMadeUp) {
  EXPECT_EQ(split("From MAILER_DAEMON  Sat Jan  2 10:00:00 2027\nX-IMAP: 1 2\n\nInternal.\n\n" + kSeparator +
                  "To: a\n"),
            Texts{"To: a\n"});
}

TEST(MboxSplitter, AnyChunkingGivesTheSameMessages) {
  const Texts pieces = {kSeparator,
                        kSeparator + "To: a\n",
                        "From ",
                        ">",
                        "\n",
                        "\r\n",
                        "To: a\n",
                        std::string(700, 'x'),
                        "From - Sat Jan 02 10:00:00 2027\nX-Mozilla-Status: 0008\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string mbox;
    for (int count = 0; count < 100; ++count) mbox += pieces[random() % pieces.size()];
    const Texts whole = split(mbox);
    for (const size_t piece : {1, 13, 1024, 1500})
      ASSERT_EQ(split(mbox, piece), whole) << round << ' ' << piece;
  }
}

}  // namespace
}  // namespace nbmilter
