#include "core/store/entry.h"

#include <algorithm>
#include <utility>

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxUserBytes = 320;

// Of two labels of one message.
bool outranks(const Entry& one, const Entry& other) {
  if (one.is_set_aside() != other.is_set_aside()) return other.is_set_aside();
  if (one.reported != other.reported) return one.reported;
  if (one.seen_at != other.seen_at) return one.seen_at > other.seen_at;
  if (one.label != other.label) return one.label == Label::ham;
  return one.user < other.user;
}

}  // namespace

std::string user_name(std::string_view name) {
  return printable(lower_case(utf8_prefix(name, kMaxUserBytes)));
}

std::vector<Entry> one_label_each(std::vector<Entry> labels) {
  std::ranges::sort(
      labels, [](const Entry& a, const Entry& b) { return a.id != b.id ? a.id < b.id : outranks(a, b); });
  std::vector<Entry> messages;
  for (auto first = labels.begin(); first != labels.end();) {
    const auto end =
        std::find_if(first, labels.end(), [&](const Entry& other) { return other.id != first->id; });
    first->vouched_for = std::any_of(first, end, [&](const Entry& entry) {
      return entry.label == first->label && !entry.is_set_aside() &&
             (entry.user.empty() || entry.review == Review::accepted);
    });
    messages.push_back(std::move(*std::exchange(first, end)));
  }
  std::ranges::stable_sort(messages, {}, &Entry::sent_at);
  return messages;
}

}  // namespace nbmilter
