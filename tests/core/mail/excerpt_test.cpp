#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

using testing::HasSubstr;

const std::string kSent =
    "Received: by relay.example.org with SMTP id 1; Sat, 2 Jan 2027 09:00:00 +0000\n"
    "Received: from pc by mail.example.org (Postfix) id 2\n"
    "From: a@example.org\nSubject: hello\n there\n\nbody\n";

TEST(Excerpt, IsTheSameHoweverTheMessageWasDelivered) {
  const Record sent = make_record(kSent);
  EXPECT_THAT(sent.excerpt.bytes, HasSubstr("mail.example.org (Postfix)"));
  for (const std::string added :
       {"Return-Path: <a@example.org>\nDelivered-To: u@example.net\nX-Original-To: u@example.net\n",
        "Received: from mx\n\tby imap with LMTP\n\tid x\nReceived: from c (c [192.0.2.7])\n\tby mx (Postfix) "
        "id 3\n",
        "Received: from c (c [192.0.2.7]) by mx (8.17.1/8.17.1) with ESMTP id 4\n",
        "Received: by mx (Postfix, from userid 0) id 5\nReceived: (from root@localhost) by mx (8.17.1) id "
        "6\n",
        "Received: from by (c [192.0.2.7]) by mx (Postfix) with SMTP id 7\n",
        "Received: from c (c [192.0.2.7]) (Client CN \"a\", Issuer \"Issued by b c\" (verified OK)) by mx "
        "(Postfix)\n",
        "Received: from c (c [192.0.2.7]) by mx (8.17.1/8.17.1) with ESMTP id 704Gr8; Mon, 4 Jan 2027 "
        "10:00:09 GMT\n"
        "Date: Mon, 4 Jan 2027 10:00:00 GMT\nMessage-Id: <202701041000.704Gr8@mx>\n",
        "X-Nbmilter-Limits: depth,size\n",
        "Status: RO\nX-UID: 7\nX-Keywords: Junk\nContent-Length: 5\nX-Mozilla-Status: 0001\n",
        "x-spam: Yes\nX-Spamd-Result: a\nX-Rspamd-Server: b\nX-Bogosity: Spam\nX-Site-MailScanner: c\n",
        "Authentication-Results: mx; spf=pass\nReceived-SPF: pass\nMy-Verdict: Yes\n"}) {
    EXPECT_EQ(make_record(added + kSent + "\n\n", {{"my-verdict"}, ""}), sent) << added;
  }
  EXPECT_EQ(make_record("A:b\r\n\tc\r\n\r\nd\re\r\r\n").excerpt.bytes, "A: b c\n\nd e\n");
}

TEST(Excerpt, LeavesOutSubjectTags) {
  const SiteMarks marks{{}, "[Junk?]"};
  for (const std::string tag :
       {"[Junk?]", "***SPAM***", "*** SPAM ***", "[SPAM] [Junk?]", "{Spam?}", "[spam 7.2]"}) {
    EXPECT_EQ(make_record("Subject: " + tag + " hi\n", marks), make_record("Subject: hi\n")) << tag;
  }
  EXPECT_EQ(make_record("To: a\nSubject: [Junk?]\n", marks), make_record("To: a\n"));
  EXPECT_EQ(make_record("Subject: [spamassassin-users] hi\n").excerpt.field("subject"),
            "[spamassassin-users] hi");
}

TEST(Excerpt, KeepsTheSendersOwnDateAndMessageIdUnderSendmailsField) {
  const std::string received = "Received: from c by mx (8.17.1) id 704Gr8; Mon, 4 Jan 2027 10:00:09 +0100\n";
  for (const std::string own :
       {"Date: Mon, 4 Jan 2027 09:00:09 +0000\n", "Date: Sun, 3 Jan 2027 10:00:09 +0100\n",
        "To: a\nDate: Mon, 4 Jan 2027 10:00:09 +0100\n", "Message-Id: <1.2@c>\n"}) {
    EXPECT_EQ(make_record(received + own).excerpt.bytes, own + "\n");
  }
}

// Stores are keyed by it, so it must never change.
TEST(Record, HasAFixedId) {
  EXPECT_EQ(make_record("From: a\nTo: b\nDate: c\nMessage-ID: d\nSubject: e f\n" +
                        multipart({"\ntext", "Content-Type: image/png\n\nimage"}))
                .id(),
            "99b0934664e955295a30bb05c37357a9");
}

TEST(Record, HasOneIdWhateverIsLeftOut) {
  const std::string id = make_record(kSent).id();
  EXPECT_EQ(make_record("X-Unheard-Of: verdict\n" + kSent).id(), id);
  EXPECT_EQ(make_record("X-Mine: 1\n" + kSent, {{"x-mine"}, "hello"}).id(), id);
  EXPECT_EQ(make_record(kSent.substr(0, kSent.find("hello")) + "Unwanted! hello there\n\n>body\n").id(), id);
  for (const std::string& other : {"Message-ID: <1>\n" + kSent, "Received: b\n" + kSent, kSent + "more\n"}) {
    EXPECT_NE(make_record(other).id(), id) << other;
  }
}

TEST(Record, ComesBackWholeFromPacking) {
  const Record record = make_record(repeated("X-Note: filler\n", 10000) + kSent);
  ASSERT_EQ(record.limits.names(), "header");
  const std::string packed = pack_record(record);
  EXPECT_TRUE(unpack_record(packed) == record);
  EXPECT_FALSE(unpack_record(packed.substr(1)));
  EXPECT_FALSE(unpack_record(pack_record({{std::string(kMaxRecordBytes, 'a')}, {}})));
}

std::string random_message(std::mt19937& random) {
  static const std::vector<std::string> kPieces = {"Content-Type: multipart/mixed; boundary=b\n",
                                                   "Content-Type: multipart/digest; boundary=c\n",
                                                   "Content-Type: message/rfc822\n",
                                                   "Content-Type: text/html\n",
                                                   "Content-Type: image/png\n",
                                                   "Content-Type: image/svg+xml\n",
                                                   "Content-Type: a/b; name=a.eml\n",
                                                   "Content-Type: text/plain; name=a\n",
                                                   "Content-Transfer-Encoding: base64\n",
                                                   "Content-Transfer-Encoding: quoted-printable\n",
                                                   "Subject: [SPAM] a\n",
                                                   "Received: by a (Postfix)\n",
                                                   "Received: b\n",
                                                   "Received:\n",
                                                   "X-Nbmilter-Size: 9\n",
                                                   "From a\n",
                                                   "--b\n",
                                                   "--b--\n",
                                                   "--c\n",
                                                   "--c--\n",
                                                   "--b",
                                                   "\n",
                                                   "\n",
                                                   "\n",
                                                   "\r\n",
                                                   "\r",
                                                   " ",
                                                   "-",
                                                   "word",
                                                   "=",
                                                   "<p>",
                                                   "\xc3\xa9",
                                                   std::string(1100, ' ')};
  std::string message;
  for (size_t count = random() % 60; count > 0; --count) message += kPieces[random() % kPieces.size()];
  return message;
}

Record in_random_pieces(std::string_view message, std::mt19937& random, size_t largest) {
  const SiteMarks marks;
  Excerpter excerpter(marks);
  while (!message.empty()) {
    const std::string_view piece = message.substr(0, random() % largest + 1);
    excerpter.feed(piece);
    message.remove_prefix(piece.size());
  }
  return excerpter.finish();
}

TEST(ExcerptProperties, AnyChunkingGivesTheSameExcerptWhichIsItsOwnExcerpt) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string message = random_message(random);
    const bool is_large = round % 250 == 0;
    if (is_large) message += repeated("\n<b>wörd &amp; =3D" + random_message(random).substr(0, 80), 60000);
    const Record whole = make_record(message);
    ASSERT_TRUE(in_random_pieces(message, random, is_large ? 9000 : 9) == whole) << round;
    ASSERT_TRUE(make_record(whole.excerpt.bytes).excerpt == whole.excerpt) << round;
  }
}

TEST(ExcerptProperties, ReencodingATextPartLeavesItsTextAlone) {
  // Each in UTF-8 and in windows-1252.
  const std::vector<std::pair<std::string, std::string>> pieces = {
      {"word", "word"}, {" ", " "}, {"\n", "\n"},   {"é", "\xe9"},
      {"€", "\x80"},    {"=", "="}, {"<b>", "<b>"}, {"&lt;", "&lt;"}};
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    std::string utf8;
    std::string western;
    std::string quoted;
    for (size_t count = random() % 200; count > 0; --count) {
      const auto& piece = pieces[random() % pieces.size()];
      utf8 += piece.first;
      western += piece.second;
    }
    for (const char c : utf8)
      quoted += fmt::format("={:02X}{}", static_cast<uint8_t>(c), random() % 9 == 0 ? "=\r\n" : "");
    const auto read = [&](const char* charset, const char* encoding, const std::string& body) {
      return text_of(fmt::format("Content-Type: text/{}; charset={}\nContent-Transfer-Encoding: {}\n\n{}",
                                 round % 2 == 0 ? "plain" : "html", charset, encoding, body));
    };
    const std::string text = read("utf-8", "8bit", utf8);
    ASSERT_EQ(read("utf-8", "quoted-printable", quoted), text);
    ASSERT_EQ(read("utf-8", "base64", base64(utf8)), text);
    ASSERT_EQ(read("latin1", "base64", base64(western)), text);
  }
}

}  // namespace
}  // namespace nbmilter
