#include "daemon/site/running_daemon.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <tuple>

#include "core/failure.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// The record has a fixed size, so that one write replaces it.
constexpr size_t kRecordSize = 16;

// Closing any descriptor of a file drops the process's lock on it, so the daemon must not open it again.
std::atomic<int> own_lock = -1;

std::filesystem::path lock_path(const std::filesystem::path& state_dir) {
  return state_dir / "daemon.lock";
}

struct flock whole_file() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  return lock;
}

std::string read_model_id(int fd) {
  std::array<char, kRecordSize> record{};
  if (pread(fd, record.data(), record.size(), 0) != kRecordSize) return {};
  return std::string(trim({record.data(), record.size()}));
}

}  // namespace

bool RunningDaemon::ask_to_reload() const {
  return pid > 0 && kill(pid, SIGUSR1) == 0;
}

std::optional<RunningDaemon> find_running_daemon(const std::filesystem::path& state_dir) {
  if (const int fd = own_lock; fd >= 0) return RunningDaemon{getpid(), read_model_id(fd)};
  const std::filesystem::path path = lock_path(state_dir);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (!file && errno == ENOENT) return std::nullopt;
  struct flock lock = whole_file();
  if (!file || fcntl(file.get(), F_GETLK, &lock) != 0) fail_on_file("read", path);
  if (lock.l_type == F_UNLCK) return std::nullopt;
  return RunningDaemon{std::max(lock.l_pid, 0), read_model_id(file.get())};
}

DaemonLock::DaemonLock(const std::filesystem::path& state_dir)
    : file_(open_file(lock_path(state_dir), O_RDWR | O_CREAT | O_NOFOLLOW)) {
  struct flock lock = whole_file();
  if (fcntl(file_.get(), F_SETLK, &lock) != 0) {
    if (errno != EAGAIN && errno != EACCES) fail_on_file("lock", lock_path(state_dir));
    fcntl(file_.get(), F_GETLK, &lock);
    throw Failure(EX_UNAVAILABLE, fmt::format("nbmilter is already running on {}, as pid {}",
                                              state_dir.string(), lock.l_pid));
  }
  own_lock = file_.get();
  announce({});
}

DaemonLock::~DaemonLock() {
  own_lock = -1;
}

void DaemonLock::announce(const std::string& model_id) {
  const std::string record = fmt::format("{:{}}\n", model_id, kRecordSize - 1);
  // A full disk must not stop the mail.
  std::ignore = pwrite(file_.get(), record.data(), record.size(), 0);
}

}  // namespace nbmilter
