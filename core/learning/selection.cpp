#include "core/learning/selection.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/model/model.h"

namespace nbmilter {
namespace {

// Any user may fill a class up to this, so that no class shrinks when a second source appears.
constexpr size_t kAmpleClass = 4000;

// Folders get the wider limit, since on a small site one user's are most of the honest mail.
size_t allowance(bool reported, size_t rest_of_class) {
  if (rest_of_class == 0) return SIZE_MAX;
  return std::max(reported ? rest_of_class / 4 : rest_of_class,
                  kAmpleClass - std::min(kAmpleClass, rest_of_class));
}

std::vector<bool> find_over_share(const std::vector<Entry>& messages) {
  std::map<std::tuple<std::string_view, bool, Label>, std::vector<size_t>> shares;
  std::map<Label, size_t> counts;
  for (size_t index = 0; index < messages.size(); ++index) {
    const Entry& entry = messages[index];
    if (entry.is_set_aside()) continue;
    ++counts[entry.label];
    if (!entry.vouched_for && !entry.user.empty())
      shares[{entry.user, entry.reported, entry.label}].push_back(index);
  }
  std::vector<bool> over(messages.size());
  for (auto& [source, indexes] : shares) {
    const Entry& first = messages[indexes.front()];
    const size_t allowed = allowance(first.reported, counts[first.label] - indexes.size());
    std::ranges::stable_sort(indexes, {}, [&](size_t index) { return messages[index].believable_date(); });
    for (size_t place = 0; indexes.size() - place > allowed; ++place) over[indexes[place]] = true;
  }
  return over;
}

}  // namespace

Selection select_messages(std::vector<Entry> messages) {
  const std::vector<bool> over = find_over_share(messages);
  Selection selection;
  for (size_t index = 0; index < messages.size(); ++index) {
    std::vector<Entry>& list = messages[index].is_set_aside() ? selection.set_aside
                               : over[index]                  ? selection.over_share
                                                              : selection.chosen;
    list.push_back(std::move(messages[index]));
  }
  return selection;
}

bool is_enough_to_train(const std::vector<Entry>& messages) {
  const auto spam = static_cast<size_t>(std::ranges::count(messages, Label::spam, &Entry::label));
  return std::min(spam, messages.size() - spam) >= kMinMessagesToTrain;
}

}  // namespace nbmilter
