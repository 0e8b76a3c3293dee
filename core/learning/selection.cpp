#include "core/learning/selection.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include "core/model/model.h"

namespace nbmilter {
namespace {

using Flags = std::vector<bool>;

size_t class_of(const Entry& entry) {
  return static_cast<size_t>(entry.label);
}

std::array<size_t, 2> count_classes(const std::vector<Entry>& messages) {
  std::array<size_t, 2> counts{};
  for (const Entry& entry : messages) ++counts[class_of(entry)];
  return counts;
}

// Folders get the wider limit, since on a small site one user's are most of the honest mail.
size_t allowance(bool reported, size_t rest_of_class) {
  if (rest_of_class == 0) return SIZE_MAX;
  return reported ? std::max<size_t>(100, rest_of_class / 4) : std::max<size_t>(2000, rest_of_class);
}

Flags find_over_share(const std::vector<Entry>& messages) {
  std::map<std::tuple<std::string_view, bool, Label>, std::vector<size_t>> shares;
  for (size_t index = 0; index < messages.size(); ++index) {
    const Entry& entry = messages[index];
    if (!entry.user.empty() && !entry.vouched_for)
      shares[{entry.user, entry.reported, entry.label}].push_back(index);
  }
  const auto counts = count_classes(messages);
  Flags over(messages.size());
  for (const auto& [source, indexes] : shares) {
    const Entry& first = messages[indexes.front()];
    const size_t allowed = allowance(first.reported, counts[class_of(first)] - indexes.size());
    for (size_t place = 0; indexes.size() - place > allowed; ++place) over[indexes[place]] = true;
  }
  return over;
}

// Age counts from when the store last met a message, not from its Date. Unused mail goes first, so that a
// flood of it displaces nothing.
Flags find_expired(const std::vector<Entry>& messages, const LearningSettings& settings, Timestamp now) {
  const Flags over = find_over_share(messages);
  std::vector<size_t> order(messages.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](size_t index) { return std::pair(!over[index], messages[index].seen_at); });

  auto left = count_classes(messages);
  Flags expired(messages.size());
  const auto expire_while_above = [&](size_t floor, const auto& is_due) {
    for (const size_t index : order) {
      size_t& count = left[class_of(messages[index])];
      if (expired[index] || count <= floor || !is_due(index)) continue;
      expired[index] = true;
      --count;
    }
  };
  const Timestamp oldest = now - static_cast<Timestamp>(settings.retain_days) * kDay;
  const auto is_full = [&](size_t) { return left[0] + left[1] > settings.retain_messages; };
  expire_while_above(kMinMessagesToReject, [&](size_t index) { return messages[index].seen_at < oldest; });
  expire_while_above(kMinMessagesToTrain, [&](size_t index) { return over[index] && is_full(index); });
  expire_while_above(settings.retain_messages / 2, is_full);
  return expired;
}

// Removes and returns the flagged ones.
std::vector<Entry> take(std::vector<Entry>& messages, const Flags& flags) {
  std::vector<Entry> taken;
  std::vector<Entry> rest;
  for (size_t index = 0; index < messages.size(); ++index) {
    (flags[index] ? taken : rest).push_back(std::move(messages[index]));
  }
  messages = std::move(rest);
  return taken;
}

}  // namespace

Selection select_messages(std::vector<Entry> messages) {
  std::vector<Entry> over_share = take(messages, find_over_share(messages));
  return {std::move(messages), std::move(over_share), {}};
}

Selection select_messages(std::vector<Entry> messages, const LearningSettings& settings, Timestamp now) {
  std::vector<Entry> expired = take(messages, find_expired(messages, settings, now));
  Selection selection = select_messages(std::move(messages));
  selection.expired = std::move(expired);
  return selection;
}

bool is_enough_to_train(const std::vector<Entry>& messages) {
  return std::ranges::min(count_classes(messages)) >= kMinMessagesToTrain;
}

}  // namespace nbmilter
