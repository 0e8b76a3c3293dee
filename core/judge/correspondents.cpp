#include "core/judge/correspondents.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "core/mail/address.h"
#include "core/mail/address_patterns.h"

namespace nbmilter {
namespace {

constexpr size_t kMostNewer = 16384;

std::shared_ptr<const std::vector<uint64_t>> joined(const std::vector<uint64_t>& some,
                                                    const std::vector<uint64_t>& others) {
  std::vector<uint64_t> all;
  all.reserve(some.size() + others.size());
  std::ranges::set_union(some, others, std::back_inserter(all));
  return std::make_shared<const std::vector<uint64_t>>(std::move(all));
}

}  // namespace

uint64_t LetterHasher::wrote_to(std::string_view writer, std::string_view address) const {
  return hash('w', writer, AddressPatterns(mail_address(address)).mailbox());
}

uint64_t LetterHasher::sent(std::string_view message_id) const {
  return hash('s', message_id);
}

uint64_t LetterHasher::sent_to(std::string_view message_id, std::string_view address) const {
  return hash('t', message_id, registered_domain(mail_domain(address)));
}

uint64_t LetterHasher::published(std::string_view message_id) const {
  return hash('p', message_id);
}

uint64_t LetterHasher::hash(char fact, std::string_view first, std::string_view second) const {
  const std::string text = fmt::format("{}{}\n{}", fact, first, second);
  return XXH3_64bits_withSeed(text.data(), text.size(), key_);
}

Correspondents Correspondents::with(LetterHasher hasher) const {
  Correspondents next = *this;
  next.hasher_ = hasher;
  return next;
}

Correspondents Correspondents::with(std::vector<uint64_t> hashes) const {
  std::ranges::sort(hashes);
  Correspondents next = *this;
  next.newer_ = joined(*newer_, hashes);
  if (next.newer_->size() > kMostNewer) {
    next.older_ = joined(*older_, *next.newer_);
    next.newer_ = std::make_shared<const std::vector<uint64_t>>();
  }
  return next;
}

bool Correspondents::is_true_reply(const Message& message, const Author& author) const {
  if (author.address.empty()) return false;
  const auto is_of_letter = [&](std::string_view id) {
    return has_sent(id) && has(hasher_.sent_to(id, author.address)) && !has(hasher_.published(id));
  };
  return std::ranges::any_of(message_ids_in(message.field("in-reply-to")), is_of_letter) ||
         std::ranges::any_of(message_ids_in(message.field("references")), is_of_letter);
}

bool Correspondents::has_written(std::string_view writer, const Author& to) const {
  return has(hasher_.wrote_to(writer, to.address));
}

bool Correspondents::has(uint64_t hash) const {
  return std::ranges::binary_search(*newer_, hash) || std::ranges::binary_search(*older_, hash);
}

}  // namespace nbmilter
