#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "config/settings.h"

namespace nbmilter {

// The daemon's one link to the store, on a thread of its own. It takes in waiting reports, has an outdated
// model rebuilt and, on PostgreSQL, fetches each new model and reports this host's. No call waits for the
// database.
class ModelKeeper {
 public:
  using Log = std::function<void(bool is_error, const std::string&)>;

  // `reload` asks the daemon to load the model file again. It and `log` run on the keeper's thread, and never
  // after the destructor. `config_path` is empty if there is no config file.
  ModelKeeper(const Settings& settings, const std::filesystem::path& config_path,
              std::function<void()> reload, Log log);
  ModelKeeper(const ModelKeeper&) = delete;
  ~ModelKeeper();

  void configure(const Settings& settings);
  // Call it after each load; with an empty id while there is no model.
  void serving(const std::string& model_id);

 private:
  struct Shared;
  class Worker;
  std::shared_ptr<Shared> shared_;
};

}  // namespace nbmilter
