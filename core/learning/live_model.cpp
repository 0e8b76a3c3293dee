#include "core/learning/live_model.h"

#include "core/os/files.h"
#include "core/store/spool.h"

namespace nbmilter {

std::string installed_model_id(const std::filesystem::path& state_dir) {
  try {
    const auto model = load_live_model(state_dir);
    return model ? model->info().id : "";
  } catch (const Failure&) {
    return {};
  }
}

std::string install_live_model(Database& store, const std::filesystem::path& state_dir,
                               std::shared_ptr<const Model> at_hand) {
  const Generations generations = read_generations(store);
  if (generations.live() == nullptr) return {};
  std::string id = generations.live()->id;
  if (installed_model_id(state_dir) == id) return id;
  if (!at_hand || at_hand->info().id != id) at_hand = read_model(store, id);
  remove_stale_temporaries(state_dir);
  replace_file(live_model_path(state_dir), at_hand->bytes());
  return id;
}

}  // namespace nbmilter
