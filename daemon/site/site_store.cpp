#include "daemon/site/site_store.h"

#include <fmt/format.h>

#include <thread>

#include "core/learning/live_model.h"
#include "core/learning/rebuilding.h"
#include "core/learning/recent_follower.h"
#include "core/learning/selection.h"
#include "core/os/files.h"
#include "core/store/spool.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"
#include "daemon/site/running_daemon.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

class SnapshotCorpus : public Corpus {
 public:
  explicit SnapshotCorpus(const Settings& settings) : database_(open_existing_store(settings)) {}

  size_t size() const override { return corpus_.size(); }
  Label label(size_t index) const override { return corpus_.label(index); }
  Record record(size_t index) const override { return corpus_.record(index); }

 private:
  std::unique_ptr<Database> database_;
  Transaction snapshot_{*database_, Access::read};
  StoreCorpus corpus_{*database_, select_messages(list_messages(*database_)).chosen};
};

bool await_daemon_model(const std::filesystem::path& state_dir, const std::string& id) {
  for (const auto deadline = std::chrono::steady_clock::now() + 5s;
       std::chrono::steady_clock::now() < deadline;) {
    const auto daemon = find_running_daemon(state_dir);
    if (!daemon || daemon->model_id == id) return daemon.has_value();
    std::this_thread::sleep_for(5ms);
  }
  return false;
}

}  // namespace

SiteStore::SiteStore(const Settings& settings, const Timeouts& timeouts) : state_dir_(settings.state_dir) {
  make_state_dir(state_dir_);
  work_as_owner_of(state_dir_);
  database_ = open_store(settings.store, state_dir_, timeouts);
  try {
    Spool(state_dir_).deliver(*database_, complain);
  } catch (const StoreUnavailable& busy) {
    complain(fmt::format("{}, so this host's latest reports are still waiting", busy.what()));
  }
}

void SiteStore::await_training_lock() {
  if (database_->try_training_lock()) return;
  complain("waiting for another training to finish");
  while (!database_->try_training_lock()) std::this_thread::sleep_for(100ms);
}

std::string SiteStore::rebuild_outdated_model(const TrainingSettings& settings) {
  const auto use_meanwhile = [this](const Model& quick) {
    replace_file(live_model_path(state_dir_), quick.bytes());
    if (const auto daemon = find_running_daemon(state_dir_)) daemon->ask_to_reload();
  };
  const auto model = rebuild_if_outdated(*database_, settings, use_meanwhile);
  if (!model) return {};
  return fmt::format("Rebuilt the model of an older release from its mail, as {}.\n{}", model->info().id,
                     put_model_in_force(model));
}

std::string SiteStore::put_model_in_force(std::shared_ptr<const Model> at_hand) {
  const std::string id = install_live_model(*database_, state_dir_, std::move(at_hand));
  const auto daemon = find_running_daemon(state_dir_);
  if (id.empty() || !daemon || daemon->model_id == id) return {};
  if (daemon->ask_to_reload() && await_daemon_model(state_dir_, id))
    return "The daemon has loaded the model.\n";
  return fmt::format("The daemon has not loaded the model: {}.\n", to_reload_and_read_log(daemon->pid));
}

bool store_exists(const Settings& settings) {
  return !settings.store.empty() || std::filesystem::exists(sqlite_store_path(settings.state_dir));
}

std::unique_ptr<Database> open_existing_store(const Settings& settings, const Timeouts& timeouts) {
  work_as_owner_of(settings.state_dir);
  if (!store_exists(settings)) {
    throw Failure(EX_NOINPUT, fmt::format("there is no store at {}; `nbmilter train` makes it",
                                          sqlite_store_path(settings.state_dir).string()));
  }
  return open_store(settings.store, settings.state_dir, timeouts);
}

std::unique_ptr<Database> open_store_to_inspect(const Settings& settings) {
  if (!store_exists(settings)) return nullptr;
  work_as_owner_of(settings.state_dir);
  return open_store_unconverted(settings.store, settings.state_dir);
}

std::unique_ptr<Corpus> open_stored_corpus(const Settings& settings) {
  return std::make_unique<SnapshotCorpus>(settings);
}

std::shared_ptr<const Model> load_or_rebuild_live_model(const Settings& settings) {
  try {
    return load_live_model(settings.state_dir);
  } catch (const OutdatedModel&) {
    SiteStore store(settings);
    store.await_training_lock();
    complain(store.rebuild_outdated_model(settings.training));
    store.put_model_in_force();
    return load_live_model(settings.state_dir);
  }
}

std::shared_ptr<const Recent> load_recent(const Settings& settings) {
  RecentFollower follower;
  try {
    if (store_exists(settings)) follower.catch_up(*open_existing_store(settings, kCheckTimeouts));
  } catch (const Failure& failure) {
    complain(fmt::format("{}\nusing this host's copy of the corrections", failure.what()));
    follower.start_from(RecentCopy(settings.state_dir));
  }
  return follower.recent();
}

std::shared_ptr<const Model> load_kept_model(const Settings& settings, const std::string& id) {
  return read_model(*open_existing_store(settings), id);
}

}  // namespace nbmilter
