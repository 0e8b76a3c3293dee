#include <gmock/gmock.h>

#include "tests/core/classifiers/fused/site_mail.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::string kHtml = "Content-Type: text/html\n";

const Model& model() {
  static const auto kModel = Model::train(site_mail(), {});
  return *kModel;
}

// The text of other ham.
std::string filler(size_t bytes) {
  std::string text;
  for (size_t number = 5000; text.size() < bytes; ++number) text += Letter(Label::ham, number).text;
  return text;
}

void set_parts(Letter& letter, const std::vector<std::string>& parts, const std::string& subtype) {
  const std::string message = multipart(parts, subtype);
  letter.content = message.substr(0, message.find('\n') + 1);
  letter.text = message.substr(letter.content.size() + 1);
}

int gain_from(const Change& disguise) {
  return flagged(model(), Label::spam) - flagged(model(), Label::spam, disguise);
}

TEST(Padding, IsMeasuredOnAModelThatWorks) {
  EXPECT_GE(flagged(model(), Label::spam), 97);
  EXPECT_EQ(flagged(model(), Label::ham), 0);
}

TEST(Padding, OfAnyLengthAroundThePitchGainsLittle) {
  for (const size_t bytes : {1000, 9000, 60000}) {
    const std::string text = filler(bytes);
    EXPECT_LE(gain_from([&](Letter& letter) { letter.text.insert(0, text); }), 15) << bytes;
    EXPECT_LE(gain_from([&](Letter& letter) { letter.text += text; }), 15) << bytes;
    EXPECT_LE(gain_from([&](Letter& letter) { letter.text.insert(letter.text.find(' ', 250) + 1, text); }),
              15)
        << bytes;
  }
}

TEST(Padding, PastTheLimitOnTextIsNoProofOfInnocence) {
  const std::string text = filler(4 * kMaxTextBytes);
  EXPECT_LE(gain_from([&](Letter& letter) { letter.text = text + letter.text + text; }), 25);
}

TEST(Padding, WithFieldsGainsLittle) {
  const std::string fields = Letter::kListFields + repeated("X-Pad: 1\n", 300);
  EXPECT_LE(gain_from([&](Letter& letter) { letter.fields.insert(0, fields); }), 15);
  EXPECT_LE(gain_from([&](Letter& letter) { letter.fields += Letter(Label::ham, 1).fields; }), 15);
}

TEST(Padding, ThatNoClientShowsNeverLowersAScore) {
  const auto evidence_with = [](const std::string& unshown, const std::string& subtype) {
    Letter letter(Label::spam, 1000);
    set_parts(letter, {unshown, kHtml + "\n" + letter.text}, subtype);
    return evidence_for(model(), letter);
  };
  const std::string text = filler(9000);
  const std::string attached = "Content-Type: message/rfc822\n\n\n";
  EXPECT_GE(evidence_with("\n" + text, "alternative"), evidence_with("\n", "alternative"));
  EXPECT_GE(evidence_with(attached + text, "mixed"), evidence_with(attached, "mixed"));
}

TEST(Padding, CannotHideAPitchInThePlainHalf) {
  EXPECT_LE(gain_from([](Letter& letter) {
              set_parts(letter, {"\n" + letter.text, kHtml + "\n" + filler(2000)}, "alternative");
            }),
            15);
}

TEST(Padding, ThatIsHiddenCountsAgainstAMessageButAPreviewLineDoesNot) {
  const auto evidence_with = [](const std::string& hidden) {
    Letter letter(Label::ham, 1000);
    letter.content = kHtml;
    letter.text += "<div hidden>" + hidden;
    return evidence_for(model(), letter);
  };
  EXPECT_GT(evidence_with(filler(5000)), evidence_with("") + 3);
  EXPECT_EQ(evidence_with("Your weekly news, with ten recipes for autumn" + repeated("&zwnj;&nbsp;", 300)),
            evidence_with(""));
}

TEST(Padding, IsNotSeenInLongHamOrAQuotedPitch) {
  const std::string text = filler(60000);
  const std::string pitch = Letter(Label::spam, 5000).text;
  EXPECT_LE(flagged(model(), Label::ham, [&](Letter& letter) { letter.text += text; }), 1);
  EXPECT_LE(flagged(model(), Label::ham, [&](Letter& letter) { letter.text += pitch + text; }), 5);
  EXPECT_LE(flagged(model(), Label::ham, [&](Letter& letter) { letter.text += pitch; }), 5);
}

TEST(Padding, IsExplainedByThePassageThatDecided) {
  Letter letter(Label::spam, 1000);
  const std::string middle = letter.text.substr(200, 50);
  letter.text = filler(20000) + letter.text;
  letter.fields += Letter::kListFields;
  const Read read(letter.bytes());
  const Explanation explanation = model().classifier().explain(read.message);
  EXPECT_TRUE(explanation.passage_decided);
  EXPECT_THAT(explanation.passage, HasSubstr(middle));

  double from_clues = 0;
  for (const auto& clue : explanation.clues) from_clues += clue.share == "passage words" ? clue.log_odds : 0;
  EXPECT_GT(from_clues, 0);
  EXPECT_THAT(model().classifier().weigh(read.message),
              Contains(testing::FieldsAre("passage words", testing::DoubleNear(from_clues, 1e-9))));
}

}  // namespace
}  // namespace nbmilter
