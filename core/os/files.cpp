#include "core/os/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/failure.h"

namespace nbmilter {

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

void fail_on_file(std::string_view action, const std::filesystem::path& path) {
  const int cause = errno;
  int status = EX_IOERR;
  if (cause == ENOENT) status = EX_NOINPUT;
  if (cause == EACCES || cause == EPERM) status = EX_NOPERM;
  throw Failure(
      status, fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(cause)));
}

struct stat status_of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_on_file("read", path);
  return status;
}

Descriptor open_file(const std::filesystem::path& path, int flags, mode_t mode) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) fail_on_file("open", path);
  return file;
}

size_t read_some(int fd, std::span<char> buffer, const std::filesystem::path& path) {
  while (true) {
    const ssize_t count = read(fd, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) fail_on_file("read", path);
  }
}

size_t read_up_to(int fd, std::span<char> buffer, const std::filesystem::path& path) {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const size_t count = read_some(fd, buffer.subspan(filled), path);
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void write_all(int fd, std::string_view bytes, const std::filesystem::path& path) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_on_file("write", path);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

std::string read_all(int fd, const std::filesystem::path& path) {
  std::string bytes;
  std::array<char, 65536> block;
  while (const size_t count = read_up_to(fd, block, path)) bytes.append(block.data(), count);
  return bytes;
}

std::string read_file(const std::filesystem::path& path) {
  return read_all(open_file(path, O_RDONLY).get(), path);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes, mode_t mode) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::string temporary = folder / ("." + path.filename().string() + ".tmp-XXXXXX");
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) fail_on_file("write", path);
  try {
    write_all(file.get(), bytes, path);
    if (fchmod(file.get(), mode) != 0 || fsync(file.get()) != 0) fail_on_file("write", path);
    if (rename(temporary.c_str(), path.c_str()) != 0) fail_on_file("replace", path);
  } catch (const Failure&) {
    unlink(temporary.c_str());
    throw;
  }
  if (fsync(open_file(folder, O_RDONLY | O_DIRECTORY).get()) != 0) fail_on_file("sync", folder);
}

}  // namespace nbmilter
