#include "core/features/passage.h"

#include <gmock/gmock.h>

#include <set>

#include "core/features/collector.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// "name0 name1 ...", starting again after 500.
std::string numbered(const std::string& name, size_t count, size_t first = 0) {
  std::string text;
  for (size_t number = first; number < first + count; ++number)
    text += (text.empty() ? "" : " ") + name + std::to_string(number % 500);
  return text;
}

// Every "offer" leans to spam, and all else to ham.
Passage passage_in(const std::string& message) {
  const std::vector<Feature> features = word_features(Wording(numbered("offer", 500), false));
  const std::set<Feature> offers(features.begin(), features.end());
  const auto leaning_of = [&](Feature word) -> Leaning {
    return offers.contains(word) ? kLeaningSteps : -kLeaningSteps;
  };
  return worst_passage(SampledMessage(Read(message).message, true), leaning_of);
}

const std::string kPitch = numbered("offer", 30);

TEST(Passage, IsThePitchWhereverItStands) {
  const std::string filler = numbered("plain", 6000);
  EXPECT_EQ(passage_in("\n" + kPitch).folded, kPitch);
  EXPECT_EQ(passage_in("\n" + filler + " " + kPitch).folded, kPitch);
  EXPECT_EQ(passage_in("\n" + kPitch + " " + filler).folded, kPitch);
  EXPECT_EQ(passage_in("\n" + filler + "\n" + kPitch + "\n" + filler).folded, kPitch);
  EXPECT_EQ(
      passage_in(multipart({"\n" + kPitch, "Content-Type: text/html\n\n" + filler}, "alternative")).folded,
      kPitch);
}

TEST(Passage, JoinsAPitchThatFillerHasSplit) {
  const std::string rest = numbered("offer", 12, 100);
  EXPECT_EQ(passage_in("\n" + rest + " " + numbered("plain", 200) + " " + kPitch).folded,
            rest + " ... " + kPitch);
}

TEST(Passage, DoesNotGatherStrayWords) {
  std::string text = "\n";
  for (size_t number = 0; number < 100; ++number)
    text += numbered("offer", 2, 2 * number) + " " + numbered("plain", 30) + " ";
  EXPECT_EQ(Words(passage_in(text).folded).size(), 10);
}

TEST(Passage, IsNotDrawnAwayByOneRepeatedWord) {
  EXPECT_THAT(passage_in("\n" + repeated("offer400 ", 1000) + numbered("plain", 30) + " " + kPitch).folded,
              AllOf(HasSubstr(kPitch), Not(HasSubstr("offer400"))));
}

TEST(Passage, IsBounded) {
  EXPECT_EQ(Words(passage_in("\n" + numbered("offer", 5000)).folded).size(), 160);
}

TEST(Passage, OfAShortTextIsAllOfIt) {
  EXPECT_EQ(passage_in("\n").folded, "");
  const Passage passage = passage_in("Content-Type: text/plain; charset=utf-8\n\nCafé, today");
  EXPECT_EQ(passage.folded, "cafe, today");
  EXPECT_EQ(passage.readable, "café, today");
}

}  // namespace
}  // namespace nbmilter
