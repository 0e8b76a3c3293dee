#include "daemon/learning/model_keeper.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <mutex>
#include <thread>

#include "core/learning/live_model.h"
#include "core/os/files.h"
#include "core/store/hosts.h"
#include "core/store/spool.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kRound = 1s;
constexpr auto kRepeatAfter = 1min;
constexpr Patience kPatience{500ms, 5s};

// Lets something be done when its subject changes, and otherwise once in a while.
class Pace {
 public:
  bool is_due(const std::string& subject) {
    if (subject == subject_ && Clock::now() < next_) return false;
    subject_ = subject;
    next_ = Clock::now() + kRepeatAfter;
    return true;
  }

 private:
  std::string subject_;
  Clock::time_point next_;
};

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// Another process does the training, so that its memory is never the daemon's.
void train_in_child(const std::string& config_path) {
  const std::array<const char*, 6> words = {"nbmilter",          "train",
                                            "--if-new",          config_path.empty() ? nullptr : "--config",
                                            config_path.c_str(), nullptr};
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/proc/self/exe", &files, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) fail_on_file("run", "nbmilter train");
  waitpid(child, nullptr, 0);
}

}  // namespace

struct ModelKeeper::Shared {
  struct Orders {
    std::string store;
    std::filesystem::path state_dir;
    std::optional<std::string> serving;
  };

  std::mutex orders_mutex;
  Orders orders;

  std::mutex callback_mutex;
  std::atomic<bool> stopped = false;
  std::function<void()> reload;
  Log log;
};

class ModelKeeper::Worker {
 public:
  Worker(std::shared_ptr<Shared> shared, std::string config_path)
      : shared_(std::move(shared)), config_path_(std::move(config_path)) {}

  void operator()() {
    while (!shared_->stopped) {
      try {
        take_orders();
        work();
        if (std::exchange(failing_, false)) log(false, "the store works again");
        pause();
      } catch (const StoreUnavailable& error) {
        // An import holds an SQLite store for as long as it takes, which is no fault.
        back_off(error, !orders_.store.empty());
      } catch (const std::exception& error) {
        back_off(error, true);
      }
    }
  }

 private:
  void back_off(const std::exception& error, bool is_fault) {
    database_.reset();
    failing_ = failing_ || is_fault;
    if (is_fault && complaints_.is_due(error.what())) log(true, error.what());
    std::this_thread::sleep_for(kRound);
  }

  void take_orders() {
    std::unique_lock lock(shared_->orders_mutex);
    const Shared::Orders before = std::exchange(orders_, shared_->orders);
    lock.unlock();
    if (orders_.store != before.store) database_.reset();
  }

  void work() {
    try {
      if (orders_.serving && !orders_.store.empty()) follow_store(*orders_.serving);
      if (orders_.serving == "" && inspections_.is_due({})) inspect_model_file();
    } catch (const OutdatedModel&) {
      log(false, "the model is from an older release; rebuilding it from the store");
      train_in_child(config_path_);
    }
    if (const Spool spool(orders_.state_dir); spool.has_reports()) {
      spool.deliver(database(), [this](const std::string& warning) { log(true, warning); });
    }
  }

  // The daemon has logged any other fault of the file.
  void inspect_model_file() const {
    try {
      load_live_model(orders_.state_dir);
    } catch (const OutdatedModel&) {
      throw;
    } catch (const Failure&) {
      return;
    }
  }

  // Looks in every round, so a notice that was missed costs one round.
  void follow_store(const std::string& serving) {
    const History history = read_history(database());
    if (heartbeats_.is_due(serving)) {
      report_host(database(), {host_name(), printable(orders_.state_dir.string()), serving, current_time()});
    }
    if (history.live() == nullptr || history.live()->id == serving) {
      fetches_ = {};  // the same change of model may come again, after a rollback
      return;
    }
    if (!fetches_.is_due(fmt::format("{} {}", serving, history.live()->id))) return;
    try {
      install_live_model(database(), orders_.state_dir);
    } catch (const OutdatedModel&) {
      throw;
    } catch (const Failure& failure) {
      if (failure.exit_status() == EX_TEMPFAIL) throw;
      log(true, failure.what());  // to reconnect would only fetch the same model again
      return;
    }
    const std::lock_guard lock(shared_->callback_mutex);
    if (!shared_->stopped) shared_->reload();
  }

  Database& database() {
    if (!database_) {
      database_ = open_store(orders_.store, orders_.state_dir, kPatience);
      heartbeats_ = fetches_ = {};
    }
    return *database_;
  }

  // SQLite is closed between rounds, so that its file can be replaced by a backup.
  void pause() {
    if (orders_.store.empty()) database_.reset();
    database_ ? database_->await_news(kRound) : std::this_thread::sleep_for(kRound);
  }

  void log(bool is_error, const std::string& message) {
    const std::lock_guard lock(shared_->callback_mutex);
    if (!shared_->stopped) shared_->log(is_error, message);
  }

  std::shared_ptr<Shared> shared_;
  std::string config_path_;
  Shared::Orders orders_;
  std::unique_ptr<Database> database_;
  bool failing_ = false;
  Pace complaints_;
  Pace inspections_;
  Pace heartbeats_;
  Pace fetches_;
};

ModelKeeper::ModelKeeper(const Settings& settings, const std::filesystem::path& config_path,
                         std::function<void()> reload, Log log)
    : shared_(std::make_shared<Shared>()) {
  shared_->reload = std::move(reload);
  shared_->log = std::move(log);
  configure(settings);
  std::thread(Worker(shared_, config_path)).detach();
}

ModelKeeper::~ModelKeeper() {
  const std::lock_guard lock(shared_->callback_mutex);
  shared_->stopped = true;
}

void ModelKeeper::configure(const Settings& settings) {
  const std::lock_guard lock(shared_->orders_mutex);
  shared_->orders.store = settings.store;
  shared_->orders.state_dir = settings.state_dir;
}

void ModelKeeper::serving(const std::string& model_id) {
  const std::lock_guard lock(shared_->orders_mutex);
  shared_->orders.serving = model_id;
}

}  // namespace nbmilter
