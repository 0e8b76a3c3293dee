#include "core/mailbox/program_output.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>
#include <vector>

namespace nbmilter {
namespace {

using Texts = std::vector<std::string>;

struct OutputCollector : MessageReceiver {
  void append(std::string_view bytes) override { current += bytes; }
  void end_message(bool /*is_live*/, bool /*is_last*/) override {
    messages.push_back(std::exchange(current, {}));
  }

  std::string current;
  Texts messages;
};

// Ends in "refused" if the splitter says so.
template <class Splitter>
Texts split_output(std::string_view output) {
  std::vector<Texts> results;
  for (const size_t piece : {size_t{1}, size_t{1000}, output.size()}) {
    OutputCollector collector;
    Splitter splitter(collector);
    for (size_t at = 0; at < output.size(); at += piece) splitter.feed(output.substr(at, piece));
    if (!splitter.finish()) collector.messages.emplace_back("refused");
    results.push_back(collector.messages);
    EXPECT_EQ(results.back(), results.front());
  }
  return results.front();
}

std::string queue_file(std::string_view name, std::string_view contents) {
  return fmt::format(
      "*** ENVELOPE RECORDS {0} ***\nsender: a@example.org\n*** MESSAGE CONTENTS {0} ***\n{1}"
      "*** HEADER EXTRACTED {0} ***\nnamed_attribute: a=b\n*** MESSAGE FILE END {0} ***\n",
      name, contents);
}

const std::string kLong = "To: b\n\n" + std::string(20000, 'x') + "\n";

TEST(PostcatSplitter, GivesEachMessageWithoutItsEnvelope) {
  const std::string mimic = "To: a\n\n" + queue_file("hold/0", "To: c\n") + "still the body\n";
  EXPECT_EQ(split_output<PostcatSplitter>(queue_file("hold/1", mimic) + queue_file("hold/2", kLong)),
            (Texts{mimic, kLong}));
}

TEST(PostcatSplitter, RefusesWhatIsNoWholeMessage) {
  for (const std::string& output :
       {queue_file("1", ""), queue_file("1", "\nonly a body\n"), queue_file("1", "regular_text: To: a\n"),
        queue_file("1", kLong).substr(0, 9000)}) {
    EXPECT_EQ(split_output<PostcatSplitter>(output), Texts{"refused"});
    EXPECT_EQ(split_output<PostcatSplitter>(queue_file("0", "To: a\n") + output),
              (Texts{"To: a\n", "refused"}));
  }
}

TEST(DoveadmSplitter, GivesEachMessageWithoutTheOtherFields) {
  const std::string mimic = "To: a\n\n\f\nuid: 7\ntext:\nno header\nThe forwarded text:\nFrom: c\n\nend\n";
  for (const std::string& second : {kLong, kLong.substr(0, kLong.size() - 1)}) {
    for (const char* form :
         {"text:\n{}text:\n{}text:\n{}", "text:\n{}\f\ntext:\n{}\f\ntext:\n{}\f\n",
          "uid: 1\nflags: \ntext:\n{}\f\nuid: 2\nflags: \\Seen\ntext:\n{}\f\nuid: 3\ntext:\n{}",
          "ann\ntext:\n{}\f\nann\ntext:\n{}\f\nbob@example.org\ntext:\n{}"}) {
      const std::string output = fmt::format(fmt::runtime(form), mimic, second, "To: z\n");
      EXPECT_TRUE(is_doveadm_output(output)) << form;
      EXPECT_EQ(split_output<DoveadmSplitter>(output), (Texts{mimic, second, "To: z\n"})) << form;
    }
  }
  EXPECT_EQ(split_output<DoveadmSplitter>("text:\nTo: a\nuid: 1\ntext:\nTo: b\nuid: 2\n"),
            (Texts{"To: a\n", "To: b\n"}));
}

TEST(DoveadmOutput, IsNotTakenForOrdinaryMail) {
  for (const char* mail : {"To: a\ntext:\n", "user: ann\nTo: a\n", "\ntext:\nTo: a\n", "Text: a\nTo: b\n"}) {
    EXPECT_FALSE(is_doveadm_output(mail) || is_other_doveadm_output(mail)) << mail;
  }
}

}  // namespace
}  // namespace nbmilter
