#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/mailbox/mailboxes.h"

namespace nbmilter {

// The messages of one mailbox that are to be read. A scan is what is remembered from one import to the next:
// ascending hashes that stand for "read with this label" and for "has been in Junk".
class Backlog {
 public:
  struct Item {
    size_t folder = 0;  // its place in the mailbox
    uint64_t key = 0;
    bool is_reviewed = false;
  };

  // `mailbox` must outlive it.
  Backlog(const Mailboxes& mailboxes, const Mailbox& mailbox, std::span<const uint64_t> last_scan,
          bool reads_again);

  // How many of a folder's messages are passed over for that reason.
  size_t read_before(size_t folder) const { return read_before_[folder]; }
  std::vector<MailInput> take_inputs() { return std::move(inputs_); }
  // By its Mail's source. Safe on any thread.
  const Item* find(std::string_view source) const;

  void mark_read(const Item& item) { scan_.push_back(item.key); }
  void keep_all_of(std::span<const uint64_t> scan) { scan_.insert(scan_.end(), scan.begin(), scan.end()); }
  std::vector<uint64_t> scan() const;

 private:
  std::vector<MailInput> inputs_;
  std::unordered_map<std::string_view, Item> items_;
  std::vector<size_t> read_before_;
  std::vector<uint64_t> scan_;
};

}  // namespace nbmilter
