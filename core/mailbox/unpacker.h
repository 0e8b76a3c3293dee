#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/mailbox/dovecot_lz4.h"

struct archive;

namespace nbmilter {

// Undoes zstd, lz4, bzip2 or xz, and passes other bytes on as they are. The first one loads libarchive, so
// that plain mail never pays for that library and the many that it needs.
class Unpacker {
 public:
  // Gives a block that is valid until the next call; an empty one at the end.
  using Source = std::function<std::string_view()>;

  // Throws Failure if the library is missing.
  Unpacker(std::string_view first_block, Source more);
  Unpacker(const Unpacker&) = delete;

  // Fills `buffer` unless the data ends first, or turns out to be damaged. Returns the count of bytes.
  size_t read(std::span<char> buffer);
  bool is_damaged() const { return is_damaged_; }

 private:
  std::string_view next_packed();

  std::optional<std::string_view> first_block_;
  Source more_;
  std::optional<DovecotLz4> dovecot_lz4_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool has_ended_ = false;
  bool is_damaged_ = false;
};

}  // namespace nbmilter
