#include "core/mailbox/file_stream.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/mailbox/file_start.h"

namespace nbmilter {

FileStream::FileStream(const std::string& path, bool is_standard_input)
    : path_(path),
      fd_(is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(gzdopen(fd_, "r"), gzclose_r) {
  if (!file_) fail(std::generic_category().message(errno));
}

std::string_view FileStream::next_block() {
  if (ended_) return {};
  const int count = gzread(file_.get(), block_.data(), kBlockSize);
  if (count != kBlockSize) note_end();
  const std::string_view block(block_.data(), count > 0 ? static_cast<size_t>(count) : 0);
  if (std::exchange(at_start_, false)) {
    lines_end_in_cr_ = block.find('\n') == std::string_view::npos && std::ranges::count(block, '\r') > 1;
    if (is_utf16_mail(block)) fail("it is UTF-16; save it as UTF-8");
  }
  if (lines_end_in_cr_) std::replace(block_.begin(), block_.begin() + block.size(), '\r', '\n');
  return block;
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
  if (ended_) return false;
  struct stat status {};
  return gzdirect(file_.get()) == 0 || fstat(fd_, &status) != 0 || static_cast<size_t>(status.st_size) > size;
}

void FileStream::fail(std::string_view cause) {
  ended_ = true;
  error_ = fmt::format("cannot read {}: {}", path_ == kStandardInputName ? "standard input" : path_, cause);
}

}  // namespace nbmilter
