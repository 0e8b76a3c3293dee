#include "daemon/commands/label_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/mail/header_text.h"
#include "core/store/messages.h"
#include "core/text/escape.h"
#include "daemon/console/times.h"

namespace nbmilter {
namespace {

constexpr size_t kMessagesNamed = 5;

std::string describe_group(std::vector<Entry> labels, Database& store) {
  std::ranges::stable_sort(labels, std::greater(), &Entry::learned_at);
  const Entry& last = labels.front();
  std::string text =
      fmt::format("{} as {} from {}, by {}, learned {} to {}\n", labels.size(), name_of(last.label),
                  last.user.empty() ? "no user" : last.user, last.reported ? "reports" : "import",
                  format_time(labels.back().learned_at), format_time(last.learned_at));
  labels.resize(std::min(labels.size(), kMessagesNamed));
  const StoreCorpus named(store, labels);
  for (size_t index = 0; index < named.size(); ++index) {
    text += "  " + labels[index].id;
    if (isatty(STDOUT_FILENO) != 0) {
      text +=
          "  " + printable(utf8_prefix(decode_header_text(named.record(index).excerpt.field("subject")), 60));
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string describe_labels(const std::vector<Entry>& labels, Database& store) {
  std::map<std::tuple<std::string_view, bool, Label>, std::vector<Entry>> groups;
  for (const Entry& entry : labels) groups[{entry.user, entry.reported, entry.label}].push_back(entry);
  std::string text;
  for (auto& [source, group] : groups) text += describe_group(std::move(group), store);
  return text;
}

}  // namespace nbmilter
