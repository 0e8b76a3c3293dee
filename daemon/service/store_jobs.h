// What the daemon does on the store's thread.
#pragma once

#include <filesystem>

#include "core/store/health.h"
#include "daemon/service/store_thread.h"
#include "daemon/service/trainer.h"

namespace nbmilter {

// Moves waiting reports into the store.
StoreJob delivering_reports();

// On a shared store: tells it which model this host has.
StoreJob reporting_this_host();

// Hands on each new Recent, the first one at once, from this host's copy.
StoreJob following_recent(const std::filesystem::path& state_dir,
                          std::function<void(std::shared_ptr<const Recent>)> take);

// Hands on the store's health, once a minute and with each new model.
StoreJob watching_health(std::function<void(const Health&)> take);

// Has a model from an older release rebuilt and, on a shared store, fetches each new one.
StoreJob renewing_the_model(TrainingRequest train);

}  // namespace nbmilter
