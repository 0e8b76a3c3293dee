// The store that the settings name, as commands use it. Once it is open, root works as state_dir's owner.
#pragma once

#include <memory>
#include <string>

#include "config/settings.h"
#include "core/store/generations.h"

namespace nbmilter {

// Makes what is missing and takes in waiting reports.
class SiteStore {
 public:
  explicit SiteStore(const Settings& settings, const Timeouts& timeouts = kLongTimeouts);

  Database& database() { return *database_; }
  // Keeps other trainings, on any host, away until this closes. Says so on stderr if it has to wait.
  void await_training_lock();
  // Rebuilds the live model if it is from an older release, and returns lines that say so. Hold the training
  // lock.
  std::string rebuild_outdated_model(const TrainingSettings& settings);
  // Installs the store's live model and has the running daemon load it. Returns a line on how that
  // went, if there is anything to say.
  std::string put_model_in_force(std::shared_ptr<const Model> at_hand = nullptr);

 private:
  std::filesystem::path state_dir_;
  std::unique_ptr<Database> database_;
};

// A shared store is taken to exist.
bool store_exists(const Settings& settings);
// Throws Failure if it does not.
std::unique_ptr<Database> open_existing_store(const Settings& settings,
                                              const Timeouts& timeouts = kLongTimeouts);
// For `doctor`. Null if there is no store; throws Failure if it would have to be converted.
std::unique_ptr<Database> open_store_to_inspect(const Settings& settings);

// The mail that `train` would learn from, as it is now. Changes nothing; throws Failure if there is no store.
std::unique_ptr<Corpus> open_stored_corpus(const Settings& settings);

// The model file in state_dir; null if there is none. One from an older release is rebuilt first.
std::shared_ptr<const Model> load_or_rebuild_live_model(const Settings& settings);

// From the store or, with a complaint if that fails, from this host's copy.
std::shared_ptr<const Recent> load_recent(const Settings& settings);

// The generation with this id, as a header gives it. Throws a Failure that lists the kept ones if it is gone.
std::shared_ptr<const Model> load_kept_model(const Settings& settings, const std::string& id);

}  // namespace nbmilter
