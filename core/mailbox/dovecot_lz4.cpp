#include "core/mailbox/dovecot_lz4.h"

#include <utility>

namespace nbmilter {
namespace {

constexpr size_t kSizeBytes = 4;
constexpr std::string_view kMagic = "Dovecot-LZ4\x0D\x2A\x9B\xC5";
constexpr size_t kHeaderBytes = kMagic.size() + kSizeBytes;
// Independent blocks of up to 4 MB, with no checksum but this header's own.
constexpr std::string_view kStandardHeader = "\x04\x22\x4D\x18\x60\x70\x73";

}  // namespace

bool DovecotLz4::starts(std::string_view first_bytes) {
  return first_bytes.size() >= kHeaderBytes && first_bytes.starts_with(kMagic);
}

std::string_view DovecotLz4::as_standard_frame(std::string_view bytes) {
  converted_.clear();
  // A block of size 0 ends the frame. A file that was cut short gets none, so that it is found damaged.
  const bool is_between_blocks = left_of_block_ == 0 && size_bytes_.empty();
  if (bytes.empty() && is_between_blocks && !std::exchange(has_ended_, true))
    converted_.assign(kSizeBytes, '\0');
  if (!std::exchange(has_begun_, true)) {
    converted_ = kStandardHeader;
    bytes.remove_prefix(kHeaderBytes);
  }
  while (!bytes.empty()) {
    const std::string_view piece =
        bytes.substr(0, left_of_block_ > 0 ? left_of_block_ : kSizeBytes - size_bytes_.size());
    bytes.remove_prefix(piece.size());
    if (left_of_block_ > 0) {
      converted_ += piece;
      left_of_block_ -= piece.size();
      continue;
    }
    size_bytes_ += piece;
    if (size_bytes_.size() == kSizeBytes) {
      for (const char byte : size_bytes_) left_of_block_ = left_of_block_ << 8 | static_cast<uint8_t>(byte);
      converted_.append(size_bytes_.rbegin(), size_bytes_.rend());
      size_bytes_.clear();
    }
  }
  return converted_;
}

}  // namespace nbmilter
