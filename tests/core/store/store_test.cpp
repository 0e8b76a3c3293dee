// Every test runs on SQLite and on PostgreSQL.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <future>

#include "core/mail/excerpter.h"
#include "core/os/files.h"
#include "core/store/forgetting.h"
#include "core/store/generations.h"
#include "core/store/hosts.h"
#include "core/store/scans.h"
#include "core/store/spool.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Label;

Record mail(int number) {
  return make_record(fmt::format("Subject: word{0} made up\n\nText number {0}.\n", number));
}

Lesson found(int number, Label label, Timestamp at = 1, const std::string& user = "") {
  return Lesson::of(mail(number), label, user, false, at);
}

Lesson reported(int number, Label label, Timestamp at, const std::string& user = "") {
  return Lesson::of(mail(number), label, user, true, at);
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "no failure";
}

#define EXPECT_FAILS(work, words)                       \
  {                                                     \
    const std::string said = failure_of([&] { work; }); \
    EXPECT_NE(said.find(words), said.npos) << said;     \
  }

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::string folder = fs::temp_directory_path() / "store-XXXXXX";
    folder_ = mkdtemp(folder.data());
    if (GetParam() == "sqlite") return;
    const char* server = std::getenv("NBMILTER_TEST_POSTGRESQL");
    ASSERT_NE(server, nullptr) << "run this through ctest, which starts PostgreSQL";
    const std::string schema = fmt::format("test{}", current_time());
    open_postgresql(server, kLongTimeouts)->execute(("CREATE SCHEMA " + schema).c_str());
    uri_ = fmt::format("{}&options=-csearch_path%3D{}", server, schema);
  }
  void TearDown() override { fs::remove_all(folder_); }

  std::unique_ptr<Database> connect(const Timeouts& timeouts = kLongTimeouts) {
    return open_store(uri_, folder_, timeouts);
  }
  Database& store() { return *(store_ ? store_ : store_ = connect()); }

  Intake add(const std::vector<Lesson>& lessons) {
    Transaction transaction(store(), Access::import);
    Intake intake;
    for (const Lesson& lesson : lessons) record(store(), lesson, intake);
    transaction.commit();
    return intake;
  }

  size_t forget(const LabelFilter& filter, Timestamp now) {
    std::vector<Entry> labels = list_labels(store());
    std::erase_if(labels, [&](const Entry& entry) { return !filter.matches(entry); });
    return forget_labels(store(), labels, now);
  }

  std::string label_of(int number) {
    for (const Entry& entry : list_messages(store())) {
      if (entry.id == mail(number).id()) return std::string(name_of(entry.label));
    }
    return "absent";
  }

  // Adds 40 messages from `first` on, and publishes the model of all mail so far.
  std::string train(int first, size_t keep = 5) {
    std::vector<Lesson> lessons;
    for (int number = first; number < first + 40; ++number) {
      lessons.push_back(found(number, number % 2 == 0 ? ham : spam));
    }
    add(lessons);
    const StoreCorpus corpus(store(), list_messages(store()));
    TrainingSettings settings;
    settings.classifier = "subject";
    const auto model = Model::train(corpus, settings);
    publish(store(), *model, "subject 1", Members(corpus.entries()), keep, first);
    return model->info().id;
  }

  std::vector<std::string> kept() {
    std::vector<std::string> ids;
    for (const Generation& generation : read_generations(store()).kept) ids.push_back(generation.id);
    return ids;
  }

  fs::path folder_;

 private:
  std::string uri_;
  std::unique_ptr<Database> store_;
};
using StoreThreadsTest = StoreTest;

TEST_P(StoreTest, ReturnsEachMessageOnceInOrderOfDate) {
  const Record late = make_record("Date: 2 Jan 2020 10:00:00 +0000\n\nlate\n");
  const Record early = make_record("Date: 2 Jan 2010 10:00:00 +0000\n\n\xff'; --\n");
  const Intake intake = add({Lesson::of(late, ham, "", false, 1), Lesson::of(early, spam, "o'hara", true, 2),
                             Lesson::of(late, ham, "ann", false, 3)});
  EXPECT_EQ(std::tuple(intake.new_ham, intake.new_spam, intake.known), std::tuple(1, 1, 1));
  const StoreCorpus corpus(store(), list_messages(store()));
  ASSERT_EQ(corpus.size(), 2);
  EXPECT_EQ(corpus.record(0), early);
  EXPECT_EQ(corpus.record(1), late);
}

TEST_P(StoreTest, TheNewestReportWinsInWhateverOrderTheyArrive) {
  add({reported(1, ham, 20, "ann"), reported(1, spam, 10, "ann"), reported(1, spam, 15, "bob")});
  EXPECT_EQ(label_of(1), "ham");
  add({reported(1, spam, 30, "bob")});
  EXPECT_EQ(label_of(1), "spam");
}

TEST_P(StoreTest, WhatWasDoneWhileTheClockWasAheadCanBeCorrected) {
  const Timestamp now = current_time();
  add({reported(1, spam, now + kDay, "ann"), reported(2, spam, now + kDay, "ann"), found(3, ham, 1, "bob")});
  forget({.user = "bob"}, now + kDay);
  add({reported(1, ham, now, "ann"), reported(2, ham, now, "bob"), reported(3, ham, now)});
  EXPECT_EQ(label_of(1) + label_of(2) + label_of(3), "hamhamham");
}

TEST_P(StoreTest, AReportBeatsALaterImport) {
  add({reported(1, spam, 10), found(1, ham, 20), found(2, spam, 10), found(2, ham, 20)});
  EXPECT_EQ(label_of(1), "spam");
  EXPECT_EQ(label_of(2), "ham");
}

TEST_P(StoreTest, HamWinsWithinOneImport) {
  add({found(1, spam), found(1, ham), found(2, ham), found(2, spam), found(3, spam, 1, "a"),
       found(3, ham, 1, "b")});
  EXPECT_EQ(label_of(1) + label_of(2) + label_of(3), "hamhamham");
}

TEST_P(StoreTest, ForgettingAUserRestoresWhatOthersSaid) {
  add({found(1, ham), reported(1, spam, 10, "eve"), reported(2, spam, 10, "eve")});
  EXPECT_EQ(forget({.user = "eve"}, 20), 1);
  EXPECT_EQ(label_of(1), "ham");
  EXPECT_EQ(store().integer("SELECT count(*) FROM records"), 1);
}

TEST_P(StoreTest, ATimeSpanGoesByWhenALabelWasFirstGiven) {
  add({found(1, ham, 5), found(1, ham, 10), found(2, ham, 10), found(3, ham, 20)});
  forget({std::nullopt, 10, 20}, 30);
  EXPECT_EQ(label_of(1) + label_of(2) + label_of(3), "hamabsentham");
}

TEST_P(StoreTest, OnlyALaterReportBringsBackAForgottenMessage) {
  add({found(1, ham)});
  forget({}, 20);
  EXPECT_EQ(add({found(1, ham, 30), reported(1, ham, 19)}).forgotten, 2);
  EXPECT_EQ(label_of(1), "absent");
  add({reported(1, spam, 21)});
  EXPECT_EQ(label_of(1), "spam");
}

TEST_P(StoreTest, ExpirySparesAMessageReportedMeanwhile) {
  add({found(1, ham), found(2, ham)});
  const std::vector<Entry> listed = list_messages(store());
  add({reported(2, spam, 10)});
  expire(store(), listed);
  EXPECT_EQ(label_of(1) + label_of(2), "absentspam");
  EXPECT_EQ(StoreCorpus(store(), list_messages(store())).record(0), mail(2));
}

TEST_P(StoreTest, AnAbandonedTransactionLeavesNothing) {
  {
    const Transaction transaction(store(), Access::import);
    Intake intake;
    record(store(), found(1, ham), intake);
  }
  EXPECT_EQ(label_of(1), "absent");
}

TEST_P(StoreTest, RefusesAFlippedLabel) {
  add({found(1, ham)});
  store().execute("UPDATE labels SET spam = 1");
  EXPECT_FAILS(list_messages(store()), store().name() + " is damaged");
}

TEST_P(StoreTest, RefusesTheTextOfAnotherMessage) {
  add({found(1, ham)});
  store().execute("UPDATE records SET record = $1", {Blob{pack_record(mail(2))}});
  EXPECT_FAILS(StoreCorpus(store(), list_messages(store())).record(0), "is damaged");
}

TEST_P(StoreTest, RefusesANewerStore) {
  store().set_schema_version(99);
  EXPECT_FAILS(connect(), store().name() + " has version 99");
}

TEST_P(StoreTest, OneConnectionTrainsAtATime) {
  auto first = connect();
  EXPECT_TRUE(first->try_training_lock());
  EXPECT_FALSE(store().try_training_lock());
}

TEST_P(StoreTest, AnImpatientWriterGivesUpOnABusyStore) {
  const Transaction busy(store(), Access::exclusive);
  EXPECT_THROW(record_reports(*connect(kShortTimeouts), std::vector{reported(1, ham, 1)}), StoreUnavailable);
}

TEST_P(StoreTest, KeepsTheLastGenerationsAndNoneTwice) {
  train(0, 2);
  const std::string second = train(40, 2);
  const std::string third = train(80, 2);
  EXPECT_EQ(train(80, 2), third);
  EXPECT_EQ(kept(), (std::vector{third, second}));
  EXPECT_EQ(read_model(store(), second)->info().ham, 40);
  EXPECT_FAILS(read_model(store(), "00000000"), third + " " + second);
}

TEST_P(StoreTest, ARollbackNeverReturnsToAWithdrawnModel) {
  const std::string first = train(0, 2);
  train(40, 2);
  roll_back(store());
  EXPECT_EQ(read_generations(store()).live()->id, first);
  EXPECT_TRUE(read_generations(store()).on_hold());
  train(80, 2);
  EXPECT_FALSE(read_generations(store()).on_hold());
  roll_back(store());
  EXPECT_EQ(read_generations(store()).live()->id, first);
  EXPECT_FAILS(roll_back(store()), "no earlier model");
}

TEST_P(StoreTest, ASpooledReportCountsOnceThoughDeliveredTwice) {
  const Spool spool(folder_);
  spool.add(std::vector{reported(1, spam, 10, "ann")});
  fs::copy(folder_ / "reports", folder_ / "copy");
  spool.deliver(store(), {});
  EXPECT_EQ(label_of(1), "spam");
  EXPECT_FALSE(spool.has_reports());
  add({reported(1, ham, 20, "ann")});
  fs::copy(folder_ / "copy", folder_ / "reports");
  spool.deliver(store(), {});
  EXPECT_EQ(label_of(1), "ham");
}

TEST_P(StoreTest, TheSpoolMakesEachExcerptAgainAndRefusesAnOversizedOne) {
  const Spool spool(folder_);
  const Record marked{{"X-Spam: Yes\n" + mail(1).excerpt.bytes}, {}};
  spool.add(std::vector{Lesson::of(marked, spam, "eve", true, 1)});
  spool.add(std::vector{Lesson::of({{std::string(kMaxRecordBytes, 'a')}, {}}, spam, "eve", true, 1)});
  std::string warning;
  spool.deliver(store(), [&](const std::string& text) { warning += text; });
  EXPECT_NE(warning.find("larger than"), warning.npos);
  const StoreCorpus corpus(store(), list_messages(store()));
  ASSERT_EQ(corpus.size(), 1);
  EXPECT_EQ(corpus.record(0), mail(1));
}

TEST_P(StoreTest, ADamagedSpoolFileHoldsUpNoOther) {
  const Spool spool(folder_);
  spool.add(std::vector{reported(1, spam, 10)});
  replace_file(folder_ / "reports/0.reports", "rubbish");
  fs::create_directory(folder_ / "reports/00.reports");
  fs::create_symlink("/dev/null", folder_ / "reports/000.reports");
  std::string warning;
  spool.deliver(store(), [&](const std::string& text) { warning += text; });
  EXPECT_NE(warning.find("0.damaged"), warning.npos);
  EXPECT_EQ(label_of(1), "spam");
  spool.remove_debris();
  EXPECT_TRUE(fs::is_empty(folder_ / "reports"));
}

TEST_P(StoreTest, ASpoolFileThatCannotBeOpenedJustNowIsKept) {
  const Spool spool(folder_);
  spool.add(std::vector{reported(1, spam, 10)});
  replace_file(folder_ / "reports/0.reports", "rubbish");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  // The warning about the first file is the moment between listing the second and opening it.
  const auto run_out_of_descriptors = [&](const std::string&) {
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
  };
  EXPECT_THROW(spool.deliver(store(), run_out_of_descriptors), Failure);
  setrlimit(RLIMIT_NOFILE, &usual);
  spool.deliver(store(), {});
  EXPECT_EQ(label_of(1), "spam");
}

TEST_P(StoreTest, RemembersScansAndRecentHosts) {
  write_scan(store(), "ann", std::vector<uint64_t>{1, UINT64_MAX});
  EXPECT_EQ(read_scan(store(), "ann"), (std::vector<uint64_t>{1, UINT64_MAX}));
  EXPECT_TRUE(read_scan(store(), "bob").empty());
  report_host(store(), {"gone", "/state", "a", 1});
  report_host(store(), {"mx", "/state", "a", 9 * kDay});
  report_host(store(), {"mx", "/state", "b", 10 * kDay});
  const std::vector<Host> hosts = list_hosts(store(), 10 * kDay);
  ASSERT_EQ(hosts.size(), 1);
  EXPECT_EQ(hosts.front().model, "b");
}

TEST_P(StoreThreadsTest, RacingFirstUsersAllGetTheSchema) {
  std::vector<std::future<void>> hosts(8);
  int number = 0;
  for (auto& host : hosts) {
    host = std::async(std::launch::async, [this, report = reported(++number, ham, 1)] {
      record_reports(*connect(), {&report, 1});
    });
  }
  for (auto& host : hosts) host.get();
  EXPECT_EQ(list_messages(store()).size(), hosts.size());
}

const auto kDatabases = testing::Values("sqlite", "postgresql");
const auto kByName = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(Both, StoreTest, kDatabases, kByName);
INSTANTIATE_TEST_SUITE_P(Both, StoreThreadsTest, kDatabases, kByName);

}  // namespace
}  // namespace nbmilter
