#include <gtest/gtest.h>

#include <algorithm>

#include "core/learning/guard.h"
#include "core/learning/selection.h"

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

  std::vector<Entry> mail_;
  LearningSettings settings_;
};

size_t count(const std::vector<Entry>& entries, Label label) {
  return std::ranges::count(entries, label, &Entry::label);
}

TEST_F(SelectionTest, OneUsersNewestReportsCountUpToAQuarterOfTheRest) {
  add(1000, spam);
  add(900, spam, kNow, "eve");
  const Selection selection = select_messages(mail_);
  EXPECT_EQ(selection.chosen.size(), 1250);
  EXPECT_EQ(selection.over_share.front().id, "1000");
  EXPECT_EQ(selection.over_share.back().id, "1649");
}

TEST_F(SelectionTest, ASitesOnlyUserHasNoLimit) {
  add(900, spam, kNow, "ann");
  EXPECT_TRUE(select_messages(mail_).over_share.empty());
}

TEST_F(SelectionTest, AgeCountsFromImportAndSparesTheLastOfAClass) {
  add(300, ham, 0);
  add(300, ham);
  add(300, spam, 0);
  const Selection selection = select_messages(mail_, settings_, kNow);
  EXPECT_EQ(count(selection.chosen, ham), 300);
  EXPECT_EQ(count(selection.chosen, spam), 200);
}

TEST_F(SelectionTest, AFullStoreTakesFromTheLargerClass) {
  settings_.retain_messages = 200;
  add(60, spam, kNow - kDay);
  add(500, ham);
  const Selection selection = select_messages(mail_, settings_, kNow);
  EXPECT_EQ(count(selection.chosen, spam), 60);
  EXPECT_EQ(count(selection.chosen, ham), 140);
  EXPECT_EQ(selection.expired.back().id, "419");
}

TEST_F(SelectionTest, AFreshImportOfOldMailOutlastsWhatWasThere) {
  settings_.retain_messages = 100;
  add(80, ham);
  add(80, ham, kNow - kDay);
  EXPECT_EQ(select_messages(mail_, settings_, kNow).expired.front().id, "80");
}

TEST_F(SelectionTest, AFloodFromOneUserDisplacesNoOneElse) {
  settings_.retain_messages = 1000;
  add(400, ham, kNow - kDay);
  add(400, spam, kNow - kDay);
  add(5000, spam, kNow, "eve");
  const Selection selection = select_messages(mail_, settings_, kNow);
  EXPECT_EQ(std::ranges::count(selection.expired, "eve", &Entry::user), 4800);
  EXPECT_EQ(selection.expired.size(), 4800);
}

TEST(Shift, IsClearOnlyWhenLargeAndUnlikelyByChance) {
  EXPECT_TRUE((Shift{1000, 9, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{100, 8, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{5000, 20, 0}).flags_clearly_more(0.005));
  EXPECT_FALSE((Shift{1000, 60, 45}).flags_clearly_more(0.005));
}

}  // namespace
}  // namespace nbmilter
