#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "core/judge/judge.h"
#include "core/mail/excerpter.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

Record mail(std::string_view from, std::string_view arrival, std::string_view fields = {}) {
  return make_record(fmt::format("From: {}\nX-Nbmilter-Arrival: {}\n{}\nText.\n", from, arrival, fields));
}

class Ham : public Corpus {
 public:
  void add(size_t copies, const Record& record) { records_.insert(records_.end(), copies, record); }

  size_t size() const override { return records_.size(); }
  Label label(size_t /*index*/) const override { return Label::ham; }
  Record record(size_t index) const override { return records_[index]; }

 private:
  std::vector<Record> records_;
};

class FondOfAnn : public Classifier {
 public:
  Shares weigh(const Message& message) const override {
    return {{"ann",
             message.field("from").contains("ann") || message.field("reply-to").contains("ann") ? -3.0 : 0}};
  }
  Explanation explain(const Message& /*message*/) const override { return {}; }
};

class SenderRules : public testing::Test {
 protected:
  double score(const Record& record, const std::vector<std::string>& recipients = {}) const {
    const std::vector<uint64_t> habits = SenderHabits::learn(ham);
    const Knowledge knowledge{{},
                              std::make_shared<FondOfAnn>(),
                              kDefaultPrior,
                              SenderHabits(habits),
                              std::make_shared<FromLists>(lists)};
    return sum_of(judge(read_message(record), recipients, knowledge).shares);
  }

  Ham ham;
  FromLists lists;
};

constexpr std::string_view kPassed = "client=192.0.2.7 checked dkim=pass:shop.example";
constexpr std::string_view kUnsigned = "client=203.0.113.9 checked";

TEST_F(SenderRules, AFamiliarFromEarnsNothingUnlessItIsVerifiedOrNothingVerifies) {
  EXPECT_EQ(score(mail("ann@shop.example", kPassed)), -3);
  EXPECT_EQ(score(mail("ann@shop.example", "client=203.0.113.9")), -3);
  EXPECT_EQ(score(mail("ann@shop.example", kUnsigned)), 0);
  EXPECT_EQ(score(mail("ann@shop.example", kUnsigned, "Reply-To: ann@shop.example\n")), 0);
}

TEST_F(SenderRules, ToFailIsEvidenceOnlyWhereTheDomainNormallyPasses) {
  const Record forged = mail("bob@shop.example", kUnsigned);
  ham.add(2, mail("bob@shop.example", kPassed));
  EXPECT_EQ(score(forged), 0);
  ham.add(1, mail("bob@shop.example", kPassed));
  EXPECT_EQ(score(forged), 5);
  EXPECT_EQ(score(mail("bob@shop.example", "checked dkim=temperror:shop.example")), 0);
  EXPECT_EQ(score(mail("bob@shop.example", "checked dkim=unseen")), 0);
  ham.add(1, mail("bob@shop.example", "client=198.51.100.1 checked"));
  EXPECT_EQ(score(forged), 0);
}

TEST_F(SenderRules, AListThatBreaksSignaturesIsExcusedAsFarAsItIsKnown) {
  const std::string list = "List-Id: Talk <talk.lists.example>\n";
  const std::string from_list = "client=198.51.100.1 name=a.lists.example checked dkim=fail:shop.example";
  ham.add(3, mail("bob@shop.example", kPassed));
  EXPECT_EQ(score(mail("bob@shop.example", from_list, list)), 5);
  ham.add(3, mail("carl@other.example", "client=192.0.2.99 name=b.lists.example", list));
  EXPECT_EQ(score(mail("bob@shop.example", from_list, list)), 0);
  EXPECT_EQ(score(mail("bob@shop.example", kUnsigned, list)), 1);
}

TEST_F(SenderRules, TheMostSpecificListingCountsAndThenTheMostLenientRecipient) {
  lists.site = {{"bob@mail.shop.example"}, {"@shop.example"}};
  lists.by_recipient = {{"@example.net", {{"@shop.example"}, {}}},
                        {"dee@example.net", {{}, {"@shop.example"}}},
                        {"eve@example.org", {{}, {"@other.example"}}}};
  EXPECT_EQ(score(mail("Bob+x@Mail.Shop.Example", kPassed)), -1000);
  EXPECT_EQ(score(mail("bob@mail.shop.example", kUnsigned)), 1000);
  EXPECT_EQ(score(mail("bob@notshop.example", kUnsigned)), 0);
  const Record carl = mail("carl@shop.example", kPassed);
  EXPECT_EQ(score(carl), 1000);
  EXPECT_EQ(score(carl, {"Dee+shop@example.net"}), 1000);
  EXPECT_EQ(score(carl, {"dee@example.net", "fay@example.net"}), -1000);
  const Record other = mail("carl@other.example", kUnsigned);
  EXPECT_EQ(score(other, {"eve@example.org"}), 1000);
  EXPECT_EQ(score(other, {"eve@example.org", "fay@example.org"}), 0);
}

TEST(Correspondents, KeepsEveryHashAsItGrowsAndLeavesEarlierCopiesAlone) {
  const LetterHasher hasher(7);
  const Correspondents first = Correspondents().with(hasher).with({hasher.sent("a"), hasher.sent("b")});
  std::vector<uint64_t> many(20'000);
  std::iota(many.begin(), many.end(), 0);
  const Correspondents later = first.with(many).with(std::vector{hasher.sent("c")});
  EXPECT_TRUE(later.has_sent("a") && later.has_sent("c"));
  EXPECT_FALSE(first.has_sent("c"));
  EXPECT_FALSE(later.with(LetterHasher(8)).has_sent("a"));
}

}  // namespace
}  // namespace nbmilter
