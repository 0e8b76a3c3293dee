#include "daemon/service/store_thread.h"

#include <thread>

#include "core/os/throttle.h"
#include "daemon/service/log.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

constexpr auto kRound = 1s;
constexpr Timeouts kTimeouts{500ms, 5s};

class Worker {
 public:
  Worker(SnapshotSource snapshot, std::vector<StoreJob> jobs)
      : snapshot_(std::move(snapshot)), jobs_(std::move(jobs)) {}

  void operator()() {
    while (true) {
      try {
        run_jobs(*snapshot_());
        if (std::exchange(failing_, false)) log(Level::info, "the store works again");
        pause();
      } catch (const StoreUnavailable& error) {
        // An import holds an SQLite store for as long as it takes, which is no fault.
        back_off(error, !uri_.empty());
      } catch (const std::exception& error) {
        back_off(error, true);
      }
    }
  }

 private:
  void run_jobs(const Snapshot& snapshot) {
    const Settings& settings = snapshot.settings;
    if (std::exchange(uri_, settings.store) != settings.store) database_.reset();
    const auto store = [&]() -> Database& {
      if (database_) return *database_;
      database_ = open_store(uri_, settings.state_dir, kTimeouts);
      database_->keep_cache_small();
      return *database_;
    };
    for (const StoreJob& job : jobs_) job({snapshot, store});
  }

  // SQLite is closed between rounds, so that its file can be replaced by a backup.
  void pause() {
    if (uri_.empty()) database_.reset();
    database_ ? database_->await_news(kRound) : std::this_thread::sleep_for(kRound);
  }

  void back_off(const std::exception& error, bool is_fault) {
    database_.reset();
    failing_ = failing_ || is_fault;
    if (is_fault && complaints_.is_due(error.what())) log(Level::error, error.what());
    std::this_thread::sleep_for(kRound);
  }

  SnapshotSource snapshot_;
  std::vector<StoreJob> jobs_;
  std::string uri_;
  std::unique_ptr<Database> database_;
  bool failing_ = false;
  Throttle complaints_;
};

}  // namespace

void start_store_thread(SnapshotSource snapshot, std::vector<StoreJob> jobs) {
  std::thread(Worker(std::move(snapshot), std::move(jobs))).detach();
}

}  // namespace nbmilter
