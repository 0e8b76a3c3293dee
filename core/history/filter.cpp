#include "core/history/filter.h"

#include <xxhash.h>

#include <algorithm>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Indexes on disk depend on these values.
enum class Kind : uint8_t { queue_id, verdict, action, from_mailbox, from_domain, to_mailbox, to_domain };

struct Address {
  explicit Address(std::string_view text) {
    if (text.ends_with('.')) text.remove_suffix(1);
    local = text.substr(0, text.rfind('@'));
    domain = text.substr(std::min(local.size() + 1, text.size()));
  }

  std::string_view mailbox() const { return local.substr(0, local.find('+', 1)); }
  // The last two labels, which a domain shares with its subdomains.
  std::string_view domain_end() const {
    const size_t last_dot = domain.rfind('.');
    if (last_dot == std::string_view::npos) return domain;
    return domain.substr(domain.substr(0, last_dot).rfind('.') + 1);
  }

  std::string_view local;
  std::string_view domain;
};

Address as_pattern(std::string_view text) {
  if (text.starts_with('<') && text.ends_with('>')) text = text.substr(1, text.size() - 2);
  Address pattern(text);
  if (!text.contains('@') && text.contains('.')) std::swap(pattern.local, pattern.domain);
  return pattern;
}

bool is_subdomain(std::string_view domain, std::string_view parent) {
  if (!parent.contains('.') || domain.size() <= parent.size()) return false;
  domain.remove_prefix(domain.size() - parent.size() - 1);
  return domain.front() == '.' && equal_ignoring_case(domain.substr(1), parent);
}

bool fits(std::string_view text, const Address& pattern) {
  const Address address(text);
  const bool has_domain = equal_ignoring_case(address.domain, pattern.domain);
  if (pattern.local.empty()) return has_domain || is_subdomain(address.domain, pattern.domain);
  return (has_domain || pattern.domain.empty()) && (equal_ignoring_case(address.local, pattern.local) ||
                                                    equal_ignoring_case(address.mailbox(), pattern.local));
}

bool is_from(const HistoryRow& row, const Address& pattern) {
  if (pattern.local.empty() && pattern.domain.empty()) return row.sender.empty();  // "<>", for bounces
  return fits(row.sender, pattern) || fits(row.from, pattern) || fits(row.login, pattern);
}

bool is_to(const HistoryRow& row, const Address& pattern) {
  return std::ranges::any_of(row.recipients, [&](const std::string& to) { return fits(to, pattern); });
}

class KeyList {
 public:
  void add(Kind kind, std::string_view value) {
    if (value.empty()) return;
    make_lower_case(lower_.assign(value));
    const uint64_t hash = XXH3_64bits_withSeed(lower_.data(), lower_.size(), static_cast<uint64_t>(kind));
    keys_.push_back(static_cast<SearchKey>(hash << 8));
  }
  void add_from(const Address& address) {
    add(Kind::from_mailbox, address.mailbox());
    add(Kind::from_domain, address.domain_end());
  }
  void add_to(const Address& address) {
    add(Kind::to_mailbox, address.mailbox());
    add(Kind::to_domain, address.domain_end());
  }
  template <class RowOrFilter>
  void add_names(const RowOrFilter& named) {
    add(Kind::queue_id, named.queue_id);
    add(Kind::verdict, named.verdict);
    add(Kind::action, named.action);
  }

  std::vector<SearchKey> take() {
    std::ranges::sort(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
    return std::move(keys_);
  }

 private:
  std::vector<SearchKey> keys_;
  std::string lower_;
};

}  // namespace

bool HistoryFilter::matches(const HistoryRow& row) const {
  return row.time >= since && row.time < until && (queue_id.empty() || row.queue_id == queue_id) &&
         (verdict.empty() || row.verdict == verdict) && (action.empty() || row.action == action) &&
         (from.empty() || is_from(row, as_pattern(from))) && (to.empty() || is_to(row, as_pattern(to)));
}

std::vector<SearchKey> keys_of(const HistoryRow& row) {
  KeyList keys;
  keys.add_names(row);
  for (const std::string* from : {&row.sender, &row.from, &row.login}) keys.add_from(Address(*from));
  for (const std::string& to : row.recipients) keys.add_to(Address(to));
  return keys.take();
}

std::vector<SearchKey> keys_of(const HistoryFilter& filter) {
  KeyList keys;
  keys.add_names(filter);
  keys.add_from(as_pattern(filter.from));
  keys.add_to(as_pattern(filter.to));
  return keys.take();
}

std::string domain_of(std::string_view address) {
  return lower_case(Address(address).domain);
}

}  // namespace nbmilter
