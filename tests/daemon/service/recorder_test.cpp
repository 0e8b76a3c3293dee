#include "daemon/service/recorder.h"

#include <gtest/gtest.h>

#include <latch>

namespace nbmilter {
namespace {

std::shared_ptr<const Snapshot> defaults() {
  return std::make_shared<const Snapshot>(Settings(), Knowledge());
}

SessionOutcome outcome_of(Disposition disposition, size_t text_bytes = 10) {
  SessionOutcome outcome;
  outcome.decision.disposition = disposition;
  outcome.record = Record{{std::string(text_bytes, 'x')}, {}};
  return outcome;
}

TEST(RecorderThreads, PassesOnAllThatCameBeforeTheEndAndOnlyTheTextOfUndeliveredMail) {
  size_t messages = 0;
  size_t texts = 0;
  const auto count = [&](const RecorderRound& round) {
    messages += round.deliveries.size();
    for (const Delivery& delivery : round.deliveries) texts += delivery.outcome.record ? 1 : 0;
  };
  {
    Recorder recorder(defaults, {count});
    std::vector<std::jthread> sessions;
    for (const Disposition disposition :
         {Disposition::accept, Disposition::tag, Disposition::quarantine, Disposition::reject}) {
      sessions.emplace_back([&recorder, disposition] {
        for (int number = 0; number < 500; ++number) recorder.add(outcome_of(disposition));
      });
    }
  }
  EXPECT_EQ(messages, 2000U);
  EXPECT_EQ(texts, 1000U);
}

TEST(RecorderThreads, WhileAJobHangsMessagesAreDroppedAndCounted) {
  const size_t before = unrecorded_messages();
  std::latch hung(1);
  std::latch mended(1);
  size_t messages = 0;
  const auto hang = [&](const RecorderRound& round) {
    messages += round.deliveries.size();
    if (!hung.try_wait()) hung.count_down();
    mended.wait();
  };
  {
    Recorder recorder(defaults, {hang});
    hung.wait();
    for (int number = 0; number < 40; ++number)
      recorder.add(outcome_of(Disposition::reject, Recorder::kMaxWaitingBytes / 10));
    mended.count_down();
  }
  EXPECT_EQ(messages, 9U);
  EXPECT_EQ(unrecorded_messages() - before, 31U);
}

}  // namespace
}  // namespace nbmilter
