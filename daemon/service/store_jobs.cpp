#include "daemon/service/store_jobs.h"

#include <unistd.h>

#include <csignal>

#include "core/learning/live_model.h"
#include "core/learning/recent_follower.h"
#include "core/os/host_name.h"
#include "core/os/throttle.h"
#include "core/store/hosts.h"
#include "core/store/spool.h"
#include "core/text/escape.h"
#include "daemon/service/log.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

class ModelRenewer {
 public:
  explicit ModelRenewer(TrainingRequest train) : train_(std::move(train)) {}

  void operator()(const StoreRound& round) {
    try {
      const Snapshot& snapshot = round.snapshot;
      if (!snapshot.settings.store.empty()) follow_shared_store(round);
      if (!snapshot.knowledge.classifier && inspections_.is_due())
        load_live_model(snapshot.settings.state_dir);
    } catch (const OutdatedModel&) {
      log(Level::info, "the model is from an older release; rebuilding it from the store");
      train_();
    } catch (const UnusableModel& unusable) {
      // A fault of the file was logged when it was loaded, and to reconnect would fetch the same model.
      if (!round.snapshot.settings.store.empty()) log(Level::error, unusable.what());
    }
  }

 private:
  // Looks in every round, so a notice that was missed costs one round.
  void follow_shared_store(const StoreRound& round) {
    const std::string& serving = round.snapshot.knowledge.model.id;
    const Generations generations = read_generations(round.store());
    if (generations.live() == nullptr || generations.live()->id == serving) {
      fetches_ = {};  // the same change of model may come again, after a rollback
      return;
    }
    if (!fetches_.is_due(serving + generations.live()->id)) return;
    try {
      install_live_model(round.store(), round.snapshot.settings.state_dir);
    } catch (const StoreUnavailable&) {
      fetches_ = {};
      throw;
    }
    kill(getpid(), SIGUSR1);
  }

  TrainingRequest train_;
  Throttle inspections_;
  Throttle fetches_;
};

}  // namespace

StoreJob delivering_reports() {
  return [](const StoreRound& round) {
    const Spool spool(round.snapshot.settings.state_dir);
    if (!spool.has_reports()) return;
    spool.deliver(round.store(), [](const std::string& warning) { log(Level::error, warning); });
  };
}

StoreJob reporting_this_host() {
  return [heartbeats = Throttle()](const StoreRound& round) mutable {
    const Settings& settings = round.snapshot.settings;
    if (settings.store.empty()) return;
    Database& store = round.store();
    const std::string& model = round.snapshot.knowledge.model.id;
    if (!heartbeats.is_due(settings.store + model)) return;
    report_host(store, {host_name(), printable(settings.state_dir.string()), model, current_time()});
  };
}

StoreJob following_recent(const std::filesystem::path& state_dir,
                          std::function<void(std::shared_ptr<const Recent>)> take) {
  const RecentCopy copy(state_dir);
  RecentFollower follower;
  follower.start_from(copy);
  take(follower.recent());
  return [copy, follower = std::move(follower), take = std::move(take)](const StoreRound& round) mutable {
    if (!store_exists(round.snapshot.settings) || !follower.catch_up(round.store(), &copy)) return;
    take(follower.recent());
    if (const std::string fault = follower.take_copy_fault(); !fault.empty()) log(Level::error, fault);
  };
}

StoreJob watching_health(std::function<void(const Health&)> take) {
  return [take = std::move(take), looks = Throttle()](const StoreRound& round) mutable {
    if (store_exists(round.snapshot.settings) && looks.is_due(round.snapshot.knowledge.model.id))
      take(read_health(round.store(), current_time()));
  };
}

StoreJob renewing_the_model(TrainingRequest train) {
  return ModelRenewer(std::move(train));
}

}  // namespace nbmilter
