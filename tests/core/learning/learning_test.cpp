#include <gtest/gtest.h>

#include <algorithm>

#include "core/learning/guard.h"
#include "core/learning/retention.h"

namespace nbmilter {
namespace {

using enum Label;

constexpr Timestamp kNow = 1000 * kDay;

class SelectionTest : public testing::Test {
 protected:
  // Later calls add mail with later dates.
  void add(size_t count, Label label, Timestamp seen_at = kNow, const std::string& reporter = "") {
    for (; count > 0; --count) {
      const auto number = static_cast<int64_t>(mail_.size());
      mail_.push_back({std::to_string(number), number, label, reporter, !reporter.empty(), seen_at, seen_at});
    }
  }

  void train(Timestamp at) { last_ = {Members(mail_), at}; }

  std::vector<Entry> expired(Timestamp now = kNow) const {
    Selection selection = select_messages(mail_);
    return take_expired(selection, last_, settings_, now);
  }

  LastModel last_;
  std::vector<Entry> mail_;
  LearningSettings settings_;
};

size_t count(const std::vector<Entry>& entries, Label label) {
  return std::ranges::count(entries, label, &Entry::label);
}

TEST_F(SelectionTest, OneUsersNewestReportsCountUpToAQuarterOfAnAmpleRest) {
  add(4000, spam);
  add(1500, spam, kNow, "eve");
  mail_.back().sent_at = INT32_MAX;
  const Selection selection = select_messages(mail_);
  EXPECT_EQ(selection.chosen.size(), 5000);
  EXPECT_EQ(selection.over_share.front().id, "4000");
  EXPECT_EQ(selection.over_share.back().id, "5499") << "a Date of 2038 is not the newest";
}

TEST_F(SelectionTest, ASecondReporterLeavesTheClassAmple) {
  add(5000, spam, kNow, "ann");
  EXPECT_EQ(select_messages(mail_).chosen.size(), 5000);
  add(1, spam, kNow, "bob");
  EXPECT_EQ(select_messages(mail_).chosen.size(), 4000);
}

TEST_F(SelectionTest, OldMailLeavesOnlyAsNewMailOfItsClassReplacesIt) {
  add(3000, ham, 0);
  add(1010, spam, 0);
  train(kNow);
  EXPECT_TRUE(expired().empty());
  add(7, ham);
  EXPECT_EQ(count(expired(), ham), 7);
  EXPECT_EQ(count(expired(), spam), 0);
}

TEST_F(SelectionTest, AgeLeavesASmallClassAlone) {
  add(300, spam, 0);
  train(kNow);
  add(300, spam);
  EXPECT_TRUE(expired().empty());
}

TEST_F(SelectionTest, OneTrainingWithAWrongClockRemovesNothing) {
  add(3000, ham);
  train(kNow);
  add(3000, ham, 2 * kNow);
  EXPECT_TRUE(expired(2 * kNow).empty());
  train(2 * kNow);
  add(10, ham);
  EXPECT_TRUE(expired().empty());
}

TEST_F(SelectionTest, AFullStoreTakesFromTheLargerClass) {
  settings_.retain_messages = 200;
  add(60, spam, kNow - kDay);
  add(500, ham);
  EXPECT_EQ(count(expired(), spam), 0);
  EXPECT_EQ(count(expired(), ham), 360);
  EXPECT_EQ(expired().back().id, "419");
}

TEST_F(SelectionTest, AFreshImportOfOldMailOutlastsWhatWasThereOrIsFromTheFuture) {
  settings_.retain_messages = 100;
  add(80, ham);
  add(60, ham, kNow - kDay);
  add(20, ham, 2 * kNow);
  EXPECT_EQ(expired().front().id, "80");
  EXPECT_EQ(expired().back().id, "159");
}

TEST_F(SelectionTest, AFullStoreStillKeepsWhatIsSetAside) {
  settings_.retain_messages = 200;
  add(25, spam, kNow, "eve");
  for (Entry& entry : mail_) entry.review = Review::doubted;
  add(200, ham);
  EXPECT_EQ(expired().size(), 5);
}

TEST_F(SelectionTest, AFloodFromOneUserDisplacesNoOneElse) {
  settings_.retain_messages = 1000;
  add(400, ham, kNow - kDay);
  add(400, spam, kNow - kDay);
  add(5000, spam, kNow, "eve");
  EXPECT_EQ(std::ranges::count(expired(), "eve", &Entry::user), 4800);
  EXPECT_EQ(expired().size(), 4800);
}

TEST(Shift, IsClearOnlyWhenLargeAndUnlikelyByChance) {
  EXPECT_TRUE((Shift{1000, 9, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{100, 8, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{5000, 20, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{1000, 60, 45}).flags_clearly_more(0.005));
}

}  // namespace
}  // namespace nbmilter
