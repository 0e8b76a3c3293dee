#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace nbmilter {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// Throws a Failure that reads "cannot ACTION PATH: CAUSE", with the cause and exit status from errno.
[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& path);

// The functions below throw such a Failure. `path` beside a descriptor only names it in the error.
struct stat status_of(const std::filesystem::path& path);
Descriptor open_file(const std::filesystem::path& path, int flags, mode_t mode = 0600);
// Fills `buffer` unless the file ends first. Returns the count of bytes read.
size_t read_up_to(int fd, std::span<char> buffer, const std::filesystem::path& path);
// Returns as soon as there is anything, and 0 only at the end.
size_t read_some(int fd, std::span<char> buffer, const std::filesystem::path& path);
std::string read_all(int fd, const std::filesystem::path& path);
void write_all(int fd, std::string_view bytes, const std::filesystem::path& path);
std::string read_file(const std::filesystem::path& path);
// Temporary file, fsync, rename: after any crash `path` holds its old bytes or the new ones.
void replace_file(const std::filesystem::path& path, std::string_view bytes, mode_t mode = 0600);

}  // namespace nbmilter
