#include "core/history/history.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/history/block.h"
#include "core/history/expiry.h"
#include "core/history/stats.h"
#include "core/mail/excerpter.h"
#include "core/os/files.h"

namespace nbmilter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Timestamp kStart = 20'000 * kDay + kDay / 2;
constexpr int64_t kPlenty = int64_t{1} << 40;

HistoryRow row_of(std::string queue_id, std::string sender = "eve@example.org",
                  std::vector<std::string> recipients = {"ann@example.net"}) {
  HistoryRow row;
  row.time = kStart;
  row.queue_id = std::move(queue_id);
  row.sender = std::move(sender);
  row.recipients = std::move(recipients);
  row.verdict = "ham";
  row.action = "accept";
  return row;
}

NewRow refused(HistoryRow row, const std::string& body) {
  row.verdict = "spam";
  row.action = "reject";
  return {std::move(row), pack_record(make_record("Subject: Hello\n\n" + body))};
}

class History : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "history-XXXXXX";
    folder = mkdtemp(name.data());
    history = open_history(folder, kLongTimeouts);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  void add(const NewRow& row) { append_rows(*history, {&row, 1}); }
  void add(HistoryRow row) { add(NewRow{std::move(row)}); }
  // Numbered from 0, a second apart.
  void add_many(int count, const std::string& packed_record = "") {
    std::vector<NewRow> rows;
    for (int number = 0; number < count; ++number) {
      rows.push_back({row_of(std::to_string(number)), packed_record});
      rows.back().row.time += number * kSecond;
    }
    append_rows(*history, rows);
  }

  std::vector<HistoryRow> rows(const HistoryFilter& filter = {}) {
    std::vector<HistoryRow> found;
    search_rows(*history, filter, [&](HistoryRow row) {
      found.push_back(std::move(row));
      return true;
    });
    return found;
  }
  std::vector<std::string> ids(const HistoryFilter& filter = {}) {
    std::vector<std::string> found;
    for (const HistoryRow& row : rows(filter)) found.push_back(row.queue_id);
    return found;
  }
  Stats stats(std::string domain = "") {
    Stats counted{{0, 30'000}, std::move(domain)};
    read_counts(*history, counted.days, std::bind_front(&Stats::add_mail, &counted));
    return counted;
  }

  std::filesystem::path folder;
  std::unique_ptr<Database> history;
};

TEST_F(History, GivesARowBackAsItWas) {
  HistoryRow row = row_of("4F2A", "", {"ann@example.net", "Bob\n\xff@example.net"});
  row.client = "2001:db8::1";
  row.helo = "mail";
  row.shares = {{"prior", 0.25}, {"text", -7.5}};
  add(row);
  EXPECT_THAT(rows(), ElementsAre(row));
  EXPECT_EQ(row.score(), -7.25);
}

TEST_F(History, FindsAddressesDomainsAndNames) {
  add(row_of("A", "Eve+x@Bounce.Example.org", {"ann@example.net", "bob@other.example"}));
  add(row_of("B", "eve@notexample.org", {"Postmaster"}));
  HistoryRow bounce = row_of("C", "", {"ann+news@example.net."});
  bounce.from = "daemon@example.co.uk";
  bounce.login = "carl";
  add(bounce);
  EXPECT_THAT(ids({.from = "<eve@bounce.example.ORG>"}), ElementsAre("A"));
  EXPECT_THAT(ids({.from = "example.org"}), ElementsAre("A"));
  EXPECT_THAT(ids({.from = "eve"}), ElementsAre("B", "A"));
  for (const char* from : {"<>", "@example.co.uk", "carl"})
    EXPECT_THAT(ids({.from = from}), ElementsAre("C"));
  for (const char* from : {"eve@example.org", "eve+y@bounce.example.org", "ann", "x.example.org"})
    EXPECT_THAT(ids({.from = from}), IsEmpty()) << from;
  EXPECT_THAT(ids({.to = "ann@example.net"}), ElementsAre("C", "A"));
  EXPECT_THAT(ids({.to = "ann+news@"}), ElementsAre("C"));
  EXPECT_THAT(ids({.to = "postmaster"}), ElementsAre("B"));
  EXPECT_THAT(ids({.to = "bob@example.net"}), IsEmpty());
}

TEST_F(History, TheIndexFindsWhatAScanFinds) {
  std::mt19937 random(1);
  const auto one_of = [&](const char* start, unsigned count) {
    return start + std::to_string(random() % count);
  };
  const auto address = [&] { return one_of("u", 30) + one_of("@d", 5) + ".example"; };
  std::vector<HistoryRow> all;
  while (all.size() < 70 * kBlockRows) {
    std::vector<NewRow> batch(random() % 600);
    for (NewRow& added : batch) {
      added.row = row_of(one_of("Q", 5000), address(), {address(), address()});
      added.row.time += static_cast<Timestamp>(all.size() + random() % 1000);
      added.row.number = std::ssize(all);
      all.push_back(added.row);
    }
    append_rows(*history, batch);
  }
  for (int round = 0; round < 10; ++round) {
    const Timestamp since = kStart + static_cast<Timestamp>(random() % all.size());
    for (const HistoryFilter& filter :
         std::vector<HistoryFilter>{{.queue_id = all[random() % all.size()].queue_id},
                                    {.from = address(), .to = "d1.example"},
                                    {.since = since, .until = since + 700}}) {
      std::vector<HistoryRow> scanned;
      std::copy_if(all.rbegin(), all.rend(), std::back_inserter(scanned),
                   std::bind_front(&HistoryFilter::matches, filter));
      EXPECT_THAT(scanned, Not(IsEmpty()));
      EXPECT_TRUE(rows(filter) == scanned);
    }
  }
}

TEST_F(History, EachUseOfAQueueIdHasItsOwnText) {
  add(refused(row_of("4F2A"), "first\n"));
  add(row_of("4F2A"));
  const std::vector<HistoryRow> found = rows({.queue_id = "4F2A"});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_FALSE(kept_record(*history, found[0]));
  EXPECT_EQ(kept_record(*history, found[1]).value_or(Record()).excerpt.body(), "first\n");
}

TEST_F(History, OldRowsGoWithTheirTextsAndTheirCountsStay) {
  add_many(1000, "text");
  EXPECT_FALSE(expire_rows(*history, {kStart + 700 * kSecond, kPlenty}));
  EXPECT_EQ(ids().size(), 300U);
  EXPECT_EQ(ids().back(), "700");
  EXPECT_EQ(history->integer("SELECT count(*) FROM texts"), 300);
  expire_rows(*history, {kStart + kDay, kPlenty});
  EXPECT_EQ(history->integer("SELECT count(*) FROM blocks"), 0);
  EXPECT_EQ(stats().total().mail.messages, 1000);
  add(row_of("next"));
  EXPECT_THAT(ids(), ElementsAre("next"));
}

TEST_F(History, ARowFromAWrongClockHoldsUpNoOthers) {
  HistoryRow early = row_of("from the future");
  early.time += 3000 * kDay;
  add(early);
  add_many(600);
  expire_rows(*history, {kStart + kDay, kPlenty});
  EXPECT_THAT(ids(), ElementsAre("from the future"));
}

TEST_F(History, AFloodOfTextsSparesTheRowsAndOneOfRowsStaysInBounds) {
  constexpr int64_t kBudget = 2 << 20;
  add_many(500, std::string(20'000, 'x'));
  expire_rows(*history, {0, kBudget});
  EXPECT_EQ(ids().size(), 500U);
  EXPECT_EQ(history->integer("SELECT min(row) FROM texts"), 500 - 53);
  for (int round = 0; round < 20; ++round) {
    add_many(3000);
    expire_rows(*history, {0, kBudget});
  }
  EXPECT_LE(history->integer("PRAGMA page_count") - history->integer("PRAGMA freelist_count"),
            kBudget / history->integer("PRAGMA page_size"));
  EXPECT_EQ(ids().front(), "2999");
}

TEST_F(History, ErasingAUserLeavesNoTraceInTheFiles) {
  add(refused(row_of("A", "eve@example.org", {"Annabel+x@example.net"}), "private\n"));
  add(row_of("B", "annabel@example.net", {"bob@example.org"}));
  add(row_of("C", "annabel@elsewhere.example", {"bob@example.net"}));
  EXPECT_THAT(rows_of_user(*history, "annabel"), ElementsAre(0));
  erase_rows(*history, rows_of_user(*history, "annabel@example.net"));
  EXPECT_THAT(ids(), ElementsAre("C"));
  EXPECT_EQ(history->integer("SELECT count(*) FROM texts"), 0);
  for (const auto& file : std::filesystem::directory_iterator(folder))
    EXPECT_THAT(read_file(file), Not(HasSubstr("nnabel+x")));
}

TEST_F(History, CountsAMessageOnceInEachDomainAndOnceInAll) {
  add(refused(row_of("A", "", {"a@one.example", "b@ONE.example", "c@two.example"}), "text\n"));
  add(row_of("B", "", {"postmaster"}));
  HistoryRow sent = row_of("C", "", {"friend@far.example"});
  sent.login = "ann";
  add(sent);
  for (int times = 0; times < 2; ++times) count_rescue(*history, rows().back());
  EXPECT_EQ(stats_data(stats(), Grouping::domain).csv(),
            "domain,messages,spam,tagged,held,refused,not_spam,missed,ham_flagged_rate,spam_missed_rate\n"
            "\"(no domain)\",1,0,0,0,0,0,0,0.000000,\n(outgoing),1,0,0,0,0,0,0,,\n"
            "one.example,1,1,0,0,1,1,0,1.000000,\ntwo.example,1,1,0,0,1,1,0,1.000000,\n");
  EXPECT_EQ(stats().total().mail.messages, 3);
  EXPECT_EQ(stats().total().ham_flagged(), 0.5);
  EXPECT_EQ(stats("two.example").total().mail.messages, 1);
}

TEST_F(History, AFloodOfDomainsIsCountedAsOne) {
  std::vector<NewRow> flood;
  flood.reserve(kMaxDomainsADay + 500);
  for (int number = 0; number < kMaxDomainsADay + 500; ++number)
    flood.push_back({row_of("A", "", {"a@" + std::to_string(number) + ".example"})});
  append_rows(*history, flood);
  EXPECT_EQ(std::ssize(stats().by_domain), kMaxDomainsADay + 1);
  EXPECT_EQ(stats().by_domain.at("(other)").mail.messages, 500);
}

TEST(HistoryRow, NoClientChoosesItsSize) {
  const std::string huge = std::string(60'000, 'a') + "@example.org";
  HistoryRow row = row_of(huge, huge, std::vector<std::string>(2000, huge.substr(59'000)));
  cut_to_size(row);
  EXPECT_LT(pack_row(row).size(), 270'000U);
  EXPECT_TRUE(HistoryFilter{.from = "example.org"}.matches(row));
}

TEST(MailTally, TheRatesAreOfWhatTheMailTurnedOutToBe) {
  const MailTally tally{{.messages = 1100, .tagged = 92}, 100, 2, 10};
  EXPECT_DOUBLE_EQ(tally.ham_flagged(), 2.0 / 900);
  EXPECT_DOUBLE_EQ(tally.spam_missed(), 10.0 / 100);
  EXPECT_TRUE(std::isnan(MailTally().spam_missed()));
}

}  // namespace
}  // namespace nbmilter
