#include "core/mailbox/backlog.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

namespace nbmilter {
namespace {

uint64_t hash_of(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

// It changes with all that can change the lesson, and with no other flag. Stores keep it.
uint64_t key_of(const Folder& folder, const FiledMessage& message, Label label) {
  return hash_of(fmt::format("{}/{}/{}/{}{}", folder.name, name_of(label), message.unique,
                             message.flags.is_read, message.flags.is_not_junk ? "/not junk" : ""));
}

}  // namespace

Backlog::Backlog(const Mailboxes& mailboxes, const Mailbox& mailbox, std::span<const uint64_t> last_scan,
                 bool reads_again) {
  const auto is_remembered = [last_scan](uint64_t key) { return std::ranges::binary_search(last_scan, key); };
  for (const Folder& folder : mailbox.folders) {
    const size_t place = read_before_.size();
    size_t& read_before = read_before_.emplace_back();
    std::array<std::vector<const FiledMessage*>, 2> by_label;
    for (const FiledMessage& message : folder.messages) {
      const uint64_t junk_key = hash_of("in junk/" + message.unique);
      const bool was_in_junk = folder.role == FolderRole::junk || is_remembered(junk_key);
      if (was_in_junk) scan_.push_back(junk_key);
      const std::optional<Label> label = label_of(folder.role, message.flags);
      if (!label) continue;
      const uint64_t key = key_of(folder, message, *label);
      if (!reads_again && is_remembered(key)) {
        ++read_before;
        scan_.push_back(key);
      } else {
        items_[message.source] = {place, key, is_reviewed(folder.role, message.flags, was_in_junk)};
        by_label[static_cast<size_t>(*label)].push_back(&message);
      }
    }
    for (const Label label : {Label::ham, Label::spam}) {
      for (MailInput& input : mailboxes.inputs(mailbox, folder, by_label[std::to_underlying(label)])) {
        input.label = label;
        inputs_.push_back(std::move(input));
      }
    }
  }
}

const Backlog::Item* Backlog::find(std::string_view source) const {
  const auto found = items_.find(source);
  return found == items_.end() ? nullptr : &found->second;
}

std::vector<uint64_t> Backlog::scan() const {
  std::vector<uint64_t> scan = scan_;
  std::ranges::sort(scan);
  scan.erase(std::unique(scan.begin(), scan.end()), scan.end());
  return scan;
}

}  // namespace nbmilter
