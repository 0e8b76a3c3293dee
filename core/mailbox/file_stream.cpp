#include "core/mailbox/file_stream.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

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
  if (count == kBlockSize) return {block_.data(), kBlockSize};

  ended_ = true;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    fail(std::generic_category().message(errno));
  } else if (status != Z_OK) {
    fail(status == Z_BUF_ERROR ? "its gzip data is truncated" : "its gzip data is damaged");
  }
  return {block_.data(), count > 0 ? static_cast<size_t>(count) : 0};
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
