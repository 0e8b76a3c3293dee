#include "core/learning/retention.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace nbmilter {
namespace {

// Old mail is better than none: age alone takes no class below this.
constexpr size_t kFewestKeptByAge = 1000;

// Calls `is_due` on each, the earliest learned first, and moves those for which it holds.
void move_due(std::vector<Entry>& from, std::vector<Entry>& to, Timestamp now,
              const std::function<bool(const Entry&)>& is_due) {
  std::vector<size_t> order(from.size());
  std::iota(order.begin(), order.end(), 0);
  // A time that is still to come is from a wrong clock, and must not keep its mail the newest.
  std::ranges::stable_sort(order, {}, [&](size_t index) {
    const Entry& entry = from[index];
    return std::pair(entry.seen_at <= now + kDay ? entry.seen_at : 0, entry.believable_date());
  });
  std::vector<bool> due(from.size());
  for (const size_t index : order) due[index] = is_due(from[index]);
  std::vector<Entry> rest;
  for (size_t index = 0; index < from.size(); ++index)
    (due[index] ? to : rest).push_back(std::move(from[index]));
  from = std::move(rest);
}

size_t class_of(const Entry& entry) {
  return static_cast<size_t>(entry.label);
}

}  // namespace

std::vector<Entry> take_expired(Selection& selection, const LastModel& last, const LearningSettings& settings,
                                Timestamp now) {
  std::array<size_t, 2> chosen{};
  std::array<size_t, 2> newcomers{};
  for (const Entry& entry : selection.chosen) {
    ++chosen[class_of(entry)];
    if (!last.members.has(entry)) ++newcomers[class_of(entry)];
  }
  // Two trainings must agree that mail is old, so one wrong clock removes nothing.
  const Timestamp oldest = std::min(now, last.built_at) - static_cast<Timestamp>(settings.retain_days) * kDay;
  std::vector<Entry> expired;
  move_due(selection.chosen, expired, now, [&](const Entry& entry) {
    const size_t which = class_of(entry);
    if (entry.seen_at >= oldest || newcomers[which] == 0 || chosen[which] <= kFewestKeptByAge) return false;
    --newcomers[which];
    --chosen[which];
    return true;
  });

  // So that a flood displaces nothing, unused mail goes first, then that of a user with over a third of a
  // class.
  const auto thin_out = [&](std::vector<Entry>& unused, size_t room) {
    size_t left = unused.size();
    move_due(unused, expired, now, [&](const Entry& entry) {
      const bool is_due = entry.seen_at < oldest || left > room;
      if (is_due) --left;
      return is_due;
    });
  };
  // What is set aside has room of its own, or a full store would drop it before anyone saw it.
  thin_out(selection.set_aside, settings.retain_messages / 10);
  thin_out(selection.over_share,
           settings.retain_messages - std::min(settings.retain_messages, selection.chosen.size()));
  const auto makes_room = [&](const Entry& entry) {
    const bool is_due = chosen[0] + chosen[1] > settings.retain_messages &&
                        chosen[class_of(entry)] > settings.retain_messages / 2;
    if (is_due) --chosen[class_of(entry)];
    return is_due;
  };
  std::map<std::pair<std::string, Label>, size_t> held;
  for (const Entry& entry : selection.chosen) ++held[{entry.user, entry.label}];
  move_due(selection.chosen, expired, now, [&](const Entry& entry) {
    size_t& own = held[{entry.user, entry.label}];
    const bool is_due = !entry.user.empty() && 3 * own > chosen[class_of(entry)] && makes_room(entry);
    if (is_due) --own;
    return is_due;
  });
  move_due(selection.chosen, expired, now, makes_room);
  return expired;
}

}  // namespace nbmilter
