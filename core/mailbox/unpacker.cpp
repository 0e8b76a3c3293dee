#include "core/mailbox/unpacker.h"

#include <archive.h>

#include <utility>

#include "core/os/late_library.h"

#define LIBARCHIVE(name) FROM_LIBRARY("libarchive.so.13", name)

namespace nbmilter {

Unpacker::Unpacker(std::string_view first_block, Source more)
    : first_block_(first_block),
      more_(std::move(more)),
      archive_(LIBARCHIVE(archive_read_new)(), LIBARCHIVE(archive_read_free)) {
  if (DovecotLz4::starts(first_block)) dovecot_lz4_.emplace();
  // Not archive_read_support_filter_all, some of whose filters run other programs.
  for (const auto support :
       {LIBARCHIVE(archive_read_support_filter_zstd), LIBARCHIVE(archive_read_support_filter_lz4),
        LIBARCHIVE(archive_read_support_filter_bzip2), LIBARCHIVE(archive_read_support_filter_xz),
        LIBARCHIVE(archive_read_support_format_raw), LIBARCHIVE(archive_read_support_format_empty)}) {
    support(archive_.get());
  }
  const auto supply = [](archive*, void* self, const void** bytes) {
    const std::string_view block = static_cast<Unpacker*>(self)->next_packed();
    *bytes = block.data();
    return static_cast<la_ssize_t>(block.size());
  };
  archive_entry* entry = nullptr;
  int status = LIBARCHIVE(archive_read_open)(archive_.get(), this, nullptr, supply, nullptr);
  if (status == ARCHIVE_OK) status = LIBARCHIVE(archive_read_next_header)(archive_.get(), &entry);
  has_ended_ = status != ARCHIVE_OK;
  is_damaged_ = status < ARCHIVE_OK;
}

size_t Unpacker::read(std::span<char> buffer) {
  size_t filled = 0;
  while (!has_ended_ && filled < buffer.size()) {
    const la_ssize_t count =
        LIBARCHIVE(archive_read_data)(archive_.get(), &buffer[filled], buffer.size() - filled);
    has_ended_ = count <= 0;
    is_damaged_ = count < 0;
    if (count > 0) filled += static_cast<size_t>(count);
  }
  return filled;
}

std::string_view Unpacker::next_packed() {
  const std::string_view block = first_block_ ? *first_block_ : more_();
  first_block_.reset();
  return dovecot_lz4_ ? dovecot_lz4_->as_standard_frame(block) : block;
}

}  // namespace nbmilter
