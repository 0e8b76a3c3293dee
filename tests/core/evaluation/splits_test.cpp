#include "core/evaluation/splits.h"
#include "core/mail/excerpter.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/evaluation/labelled_mail.h"

namespace nbmilter {
namespace {

using Positions = std::vector<size_t>;

void add(std::vector<Sample>& samples, size_t count, Label label, bool dated = true) {
  for (; count > 0; --count) {
    Sample& sample = samples.emplace_back();
    sample.label = label;
    sample.content = samples.size();
    if (dated) sample.date = samples.size();
  }
}

LabelledMail::Item item(const std::string& text, Label label, const std::string& source,
                        bool for_testing = false) {
  return LabelledMail::Item::of({0, source, "folder", label, make_record(text)}, for_testing);
}

TEST(Splits, TestsTheNewestOfEachClassEvenIfAllSpamIsNewer) {
  std::vector<Sample> samples;
  add(samples, 10, Label::ham);
  add(samples, 10, Label::spam);
  EXPECT_EQ(split_by_date(samples).test, (Positions{7, 8, 9, 17, 18, 19}));
  EXPECT_EQ(split_by_date(samples).train.size(), 14U);
}

TEST(Splits, DividesUndatedMailLikeTheRest) {
  std::vector<Sample> samples;
  add(samples, 10, Label::ham, false);
  add(samples, 10, Label::ham);
  EXPECT_EQ(split_by_date(samples).test, (Positions{7, 8, 9, 17, 18, 19}));
}

TEST(Splits, ALateCopyFollowsItsOriginal) {
  std::vector<Sample> samples;
  add(samples, 10, Label::spam);
  samples[9].content = samples[0].content;
  EXPECT_EQ(split_by_date(samples).test, (Positions{7, 8}));
}

TEST(Splits, FoldsAreEvenAndTestEachMessageOnceWithItsCopies) {
  std::vector<Sample> samples;
  add(samples, 30, Label::ham);
  add(samples, 9, Label::spam);
  samples[1].content = samples[0].content;
  std::vector<int> times_tested(samples.size());
  for (const Split& split : split_into_folds(samples, 3)) {
    EXPECT_EQ(split.test.size(), 13U);
    EXPECT_EQ(split.train.size(), 26U);
    EXPECT_EQ(std::ranges::count_if(split.test, [](size_t at) { return at >= 30; }), 3);
    EXPECT_EQ(std::ranges::count(split.test, 0U), std::ranges::count(split.test, 1U));
    for (const size_t at : split.test) ++times_tested[at];
  }
  EXPECT_EQ(times_tested, std::vector<int>(samples.size(), 1));
}

TEST(LabelledMail, IsInDateOrderWithoutDuplicatesOrContradictions) {
  const std::string older = "Date: Fri, 1 Jan 2027 10:00:00 +0000\n\nolder\n";
  const std::string newer = "Date: Sat, 2 Jan 2027 10:00:00 +0000\n\nnewer\n";
  const std::string disputed = "Subject: disputed\n\n";
  const LabelledMail mail({item(newer, Label::ham, "tested copy", true), item(newer, Label::ham, "newer"),
                           item(disputed, Label::ham, "one"), item(older, Label::spam, "older", true),
                           item(disputed, Label::spam, "other")});
  ASSERT_EQ(mail.size(), 2U);
  EXPECT_EQ(mail.record(0), make_record(older));
  EXPECT_EQ(mail.samples()[1].source, "newer");
  EXPECT_EQ(mail.duplicates(), 1U);
  EXPECT_EQ(mail.contradictions(), 1U);
  EXPECT_EQ(split_as_given(mail.samples()).test, Positions{0});
}

TEST(LabelledMail, CopiesShareALongBodyOrAShortOneAndTheSubject) {
  const auto content = [](const std::string& text) { return item(text, Label::spam, "").sample.content; };
  const std::string body(300, 'x');
  EXPECT_EQ(content("Subject: a\n\n" + body), content("Subject: b\n\n" + body));
  EXPECT_EQ(content("To: a\nSubject: a\n\nhi"), content("To: b\nSubject: a\n\nhi"));
  EXPECT_NE(content("Subject: a\n\nhi"), content("Subject: b\n\nhi"));
}

}  // namespace
}  // namespace nbmilter
