#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/judge/letter.h"
#include "core/mail/author.h"

namespace nbmilter {

// Turns facts about users' letters into hashes, under a key that each store draws for itself.
class LetterHasher {
 public:
  explicit LetterHasher(uint64_t key = 0) : key_(key) {}

  // `writer` is a login or an address.
  uint64_t wrote_to(std::string_view writer, std::string_view address) const;
  uint64_t sent(std::string_view message_id) const;
  // To someone in the registered domain of `address`.
  uint64_t sent_to(std::string_view message_id, std::string_view address) const;
  // It came back through a mailing list, so anyone may know it.
  uint64_t published(std::string_view message_id) const;

 private:
  uint64_t hash(char fact, std::string_view first, std::string_view second = {}) const;

  uint64_t key_;
};

// Whom the site's users have written to, and under which Message-IDs. Immutable. Copies share their memory.
class Correspondents {
 public:
  Correspondents with(LetterHasher hasher) const;
  Correspondents with(std::vector<uint64_t> hashes) const;

  // Whether it refers to a letter that went to its author's domain, and is not public.
  bool is_true_reply(const Message& message, const Author& author) const;
  // `writer` is a login or an address.
  bool has_written(std::string_view writer, const Author& to) const;
  bool has_sent(std::string_view message_id) const { return has(hasher_.sent(message_id)); }

 private:
  using Hashes = std::shared_ptr<const std::vector<uint64_t>>;  // ascending

  bool has(uint64_t hash) const;

  LetterHasher hasher_;
  // Apart, so that to add a few does not copy them all.
  Hashes older_ = std::make_shared<const std::vector<uint64_t>>();
  Hashes newer_ = older_;
};

}  // namespace nbmilter
