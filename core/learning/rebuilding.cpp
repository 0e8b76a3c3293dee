#include "core/learning/rebuilding.h"

#include <array>
#include <utility>

#include "core/learning/selection.h"

namespace nbmilter {
namespace {

constexpr size_t kQuickMessages = 2000;  // of each class

bool is_outdated(Database& store, const Generation& generation) {
  try {
    read_model(store, generation.id);
  } catch (const OutdatedModel&) {
    return true;
  } catch (const UnusableModel&) {
    // Damaged or newer. Training says so.
  }
  return false;
}

std::vector<Entry> newest_of_each_class(const std::vector<Entry>& messages) {
  std::array<size_t, 2> left{};
  for (const Entry& entry : messages) ++left[std::to_underlying(entry.label)];
  std::vector<Entry> newest;
  for (const Entry& entry : messages) {
    if (left[std::to_underlying(entry.label)]-- <= kQuickMessages) newest.push_back(entry);
  }
  return newest;
}

}  // namespace

std::shared_ptr<const Model> rebuild_if_outdated(Database& store, const TrainingSettings& settings,
                                                 const std::function<void(const Model&)>& use_meanwhile) {
  const Generations generations = read_generations(store);
  const Generation* live = generations.live();
  if (live == nullptr || !is_outdated(store, *live)) return nullptr;
  const Members members = read_members(store, *live);
  std::vector<Entry> labels = list_labels(store);
  std::erase_if(labels, [&](const Entry& entry) { return !members.has(entry); });
  const StoreCorpus corpus(store, one_label_each(std::move(labels)));
  if (!is_enough_to_train(corpus.entries())) return nullptr;

  if (corpus.size() > 5 * kQuickMessages) {
    use_meanwhile(*Model::train(StoreCorpus(store, newest_of_each_class(corpus.entries())), settings));
  }
  auto model = Model::train(corpus, settings);
  Transaction transaction(store, Access::exclusive);
  replace_model(store, *live, *model, recipe_of(settings), Members(corpus.entries()));
  transaction.commit();
  return model;
}

}  // namespace nbmilter
