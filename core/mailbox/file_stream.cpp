#include "core/mailbox/file_stream.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/mailbox/file_start.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

std::string_view as_text(std::span<const char> bytes) {
  return {bytes.data(), bytes.size()};
}

bool may_be_compressed(std::string_view first_bytes) {
  const FileStart::Form form = recognise(first_bytes).form;
  return !first_bytes.empty() && (form == FileStart::Form::other || form == FileStart::Form::some_fields);
}

}  // namespace

FileStream::FileStream(const std::string& path, bool is_standard_input)
    : path_(path),
      fd_(is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(gzdopen(fd_, "r"), gzclose_r) {
  if (!file_) fail(std::generic_category().message(errno));
}

std::string_view FileStream::next_block() {
  std::span<char> block = unpacker_ ? read_unpacked() : read_stored();
  if (std::exchange(at_start_, false)) {
    if (may_be_compressed(as_text(block))) {
      unpacker_ = std::make_unique<Unpacker>(as_text(block), [this] { return as_text(read_stored()); });
      block = read_unpacked();
    }
    lines_end_in_cr_ = !as_text(block).contains('\n') && std::ranges::count(block, '\r') > 1;
  }
  if (lines_end_in_cr_) std::ranges::replace(block, '\r', '\n');
  return as_text(block);
}

std::span<char> FileStream::read_stored() {
  if (ended_) return {};
  const int count = gzread(file_.get(), block_.data(), kBlockSize);
  if (count != kBlockSize) note_end();
  return {block_.data(), count > 0 ? static_cast<size_t>(count) : 0};
}

std::span<char> FileStream::read_unpacked() {
  unpacked_.resize(kBlockSize);
  unpacked_.resize(unpacker_->read(unpacked_));
  if (unpacker_->is_damaged() && error_.empty()) fail("its compressed data is truncated or damaged");
  return unpacked_;
}

void FileStream::note_end() {
  ended_ = true;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    fail(std::generic_category().message(errno));
  } else if (status != Z_OK) {
    fail(status == Z_BUF_ERROR ? "its gzip data is truncated" : "its gzip data is damaged");
  }
}

bool FileStream::may_exceed(size_t size) const {
  if (unpacker_) return unpacked_.size() == kBlockSize;
  if (ended_) return false;
  struct stat status{};
  return gzdirect(file_.get()) == 0 || fstat(fd_, &status) != 0 || static_cast<size_t>(status.st_size) > size;
}

void FileStream::fail(std::string_view cause) {
  ended_ = true;
  error_ = fmt::format("cannot read {}: {}", name_for_users(path_), cause);
}

}  // namespace nbmilter
