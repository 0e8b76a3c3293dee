#include "daemon/service/server.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

#include "core/os/platform.h"
#include "daemon/milter/adapter.h"
#include "daemon/service/descriptors.h"
#include "daemon/service/history_job.h"
#include "daemon/service/letter_jobs.h"
#include "daemon/service/listener.h"
#include "daemon/service/metrics.h"
#include "daemon/service/store_jobs.h"
#include "daemon/service/systemd.h"
#include "daemon/service/trap_job.h"
#include "daemon/service/verdict_job.h"
#include "daemon/site/privileges.h"
#include "daemon/site/running_daemon.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

// New connections are refused while messages drain, so one stalled client must not hold a restart for long.
constexpr auto kDrainLimit = 20s;
// libmilter writes a message's last reply after our last callback has returned.
constexpr auto kLastReplyGrace = 200ms;

sigset_t signal_set(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

class Server : public MilterHost {
 public:
  explicit Server(const Settings& settings) : lock_(settings.state_dir) {
    const Loaded loaded = load_first_snapshot(settings);
    snapshot_ = loaded.snapshot;
    recorder_ = std::make_unique<Recorder>([this] { return snapshot(); },
                                           std::vector{counting_removed_verdicts(), writing_the_history(),
                                                       reporting_trapped_mail(), noting_letters()});
    try {
      if (settings.metrics_port != 0) metrics_.emplace(settings.metrics_port, [this] { return snapshot(); });
    } catch (const Failure& failure) {
      log(Level::error, failure.what());
    }
    announce(loaded, fmt::format("started version=" NBMILTER_VERSION " listen={}", settings.listen.text()));
  }

  void reload(const SettingsSource& read_settings) {
    const Loaded loaded = load_next_snapshot(*snapshot(), read_settings);
    change_snapshot([&](Snapshot& next) {
      auto recent = std::move(next.knowledge.recent);
      next = *loaded.snapshot;
      next.knowledge.recent = std::move(recent);
    });
    if (metrics_) metrics_->count_reload(loaded.succeeded());
    announce(loaded, loaded.succeeded() ? "reloaded" : "reload failed");
  }

  std::vector<StoreJob> store_jobs(TrainingRequest train) {
    std::vector<StoreJob> jobs = {reporting_this_host(), renewing_the_model(std::move(train)),
                                  delivering_reports(), storing_letters()};
    jobs.push_back(
        following_recent(snapshot()->settings.state_dir, [this](std::shared_ptr<const Recent> recent) {
          change_snapshot([&](Snapshot& next) { next.knowledge.recent = std::move(recent); });
        }));
    if (metrics_)
      jobs.push_back(watching_health([this](const Health& health) { metrics_->set_health(health); }));
    return jobs;
  }

  // The lock covers the copy of one pointer, at MAIL FROM; reading and scoring take none.
  std::shared_ptr<const Snapshot> snapshot() const override {
    const std::lock_guard lock(snapshot_mutex_);
    return snapshot_;
  }

  void report(SessionOutcome outcome) override {
    log(outcome.findings.error.empty() ? Level::info : Level::error, message_line(outcome));
    if (metrics_) metrics_->count_message(outcome);
    recorder_->add(std::move(outcome));
  }

  void finish_recording() { recorder_->finish(); }

  void report_error(std::string_view cause) override {
    log(Level::error, cause);
    if (metrics_) metrics_->count_error();
  }

 private:
  // Both the main thread and the store's make changes.
  void change_snapshot(const std::function<void(Snapshot&)>& change) {
    const std::lock_guard changing(change_mutex_);
    // Holding the old one here frees it outside the lock that messages take.
    const auto old = snapshot();
    auto next = std::make_shared<Snapshot>(*old);
    change(*next);
    const std::lock_guard lock(snapshot_mutex_);
    snapshot_ = std::move(next);
  }

  void announce(const Loaded& loaded, std::string_view event) {
    const ModelInfo& info = loaded.snapshot->knowledge.model;
    const std::string model = info.id.empty() ? "model=-"
                                              : fmt::format("model={} classifier={} ham={} spam={}", info.id,
                                                            info.classifier, info.ham, info.spam);
    lock_.announce(info.id);
    if (metrics_) metrics_->set_loaded(loaded.succeeded());
    for (const Remark& remark : loaded.remarks) log(remark.level, remark.text);
    log(loaded.succeeded() ? Level::info : Level::warning, fmt::format("{} {}", event, model));
    tell_systemd(
        fmt::format("STATUS={}{}", info.id.empty() ? "Untrained" : model,
                    loaded.succeeded() ? "" : "; the config or model on disk is broken, see the log"));
  }

  DaemonLock lock_;
  std::mutex change_mutex_;
  mutable std::mutex snapshot_mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::optional<Metrics> metrics_;
  std::unique_ptr<Recorder> recorder_;
};

// Ends early on a second signal to stop.
void drain() {
  stop_taking_messages();
  log(Level::info, fmt::format("stopping in_flight={}", messages_in_flight()));
  const sigset_t stop_signals = signal_set({SIGTERM, SIGINT});
  const timespec interval{0, 10'000'000};
  const auto deadline = std::chrono::steady_clock::now() + kDrainLimit;
  while (messages_in_flight() > 0 && std::chrono::steady_clock::now() < deadline &&
         sigtimedwait(&stop_signals, nullptr, &interval) < 0) {
  }
  std::this_thread::sleep_for(kLastReplyGrace);
  const size_t unfinished = messages_in_flight();
  log(unfinished == 0 ? Level::info : Level::warning, fmt::format("stopped unfinished={}", unfinished));
}

}  // namespace

void serve(const SettingsSource& read_settings, const std::filesystem::path& config_path) {
  const sigset_t signals = signal_set({SIGHUP, SIGUSR1, SIGTERM, SIGINT});
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  raise_descriptor_limit();
  give_back_large_blocks();  // such as each replaced index of corrections

  const Settings settings = read_settings();
  make_state_dir(settings.state_dir);
  Listener listener(settings);
  become_owner_of(settings.state_dir);
  Server server(settings);
  const SnapshotSource snapshot = [&server] { return server.snapshot(); };
  start_store_thread(snapshot, server.store_jobs(start_trainer(snapshot, config_path)));
  std::thread([&] {
    run_milter(server);
    log(Level::error, "libmilter gave up; syslog's mail facility has its reason");
    finish_log();
    _exit(EX_SOFTWARE);
  }).detach();
  tell_systemd("READY=1");

  DescriptorWatch descriptors(listener);
  for (int signal = 0; signal != SIGTERM && signal != SIGINT;) {
    const timespec until_next_look = descriptors.look();
    signal = sigtimedwait(&signals, nullptr, &until_next_look);
    if (signal == SIGHUP || signal == SIGUSR1) server.reload(read_settings);
  }
  tell_systemd("STOPPING=1");
  listener.close();
  drain();
  server.finish_recording();
  finish_log();
  // libmilter's threads cannot be joined, so nothing that they use may be destroyed.
  _exit(EX_OK);
}

}  // namespace nbmilter
