// Linked with the stand-ins of a build that leaves out every optional part.
#include <gmock/gmock.h>

#include <cstdlib>

#include "config/loader.h"
#include "core/classifiers/textbook/stemmed_words.h"
#include "core/failure.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics.h"
#include "daemon/service/server.h"
#include "daemon/service/systemd.h"

namespace nbmilter {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(LeftOut, AStoreOnPostgresqlIsRefusedAtItsLine) {
  EXPECT_THAT([] { parse_settings("prior: 0.4\nstore: postgresql://db/mail\n", "site.yaml"); },
              ThrowsMessage<Failure>(
                  testing::AllOf(HasSubstr("site.yaml:2"), HasSubstr("built without PostgreSQL"))));
}

TEST(LeftOut, MetricsFailAsOnATakenPortWhichTheDaemonOutlives) {
  EXPECT_THAT([] { Metrics(9100, {}); }, ThrowsMessage<Failure>(HasSubstr("built without Prometheus")));
}

TEST(LeftOut, OnlyStemmingNeedsTheStemmer) {
  const Message message;
  LogisticSettings steps;
  EXPECT_THAT([&] { stemmed_words(message, steps); },
              ThrowsMessage<Failure>(HasSubstr("logistic_stem: false")));
  steps.stem = false;
  EXPECT_NO_THROW(stemmed_words(message, steps));
}

TEST(LeftOut, TheLogSaysWhySystemdWaitsInVain) {
  const auto start = [] {
    setenv("NOTIFY_SOCKET", "unused", 1);
    tell_systemd("READY=1");
    finish_log();
    std::_Exit(0);
  };
  EXPECT_EXIT(start(), testing::ExitedWithCode(0), "built without systemd");
}

// Has the linker look for all that the daemon calls, which fails if a stand-in lacks a function.
[[gnu::used]] constexpr auto* kWholeDaemon = &serve;

}  // namespace
}  // namespace nbmilter
