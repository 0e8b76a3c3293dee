// How commands find the daemon that serves a state_dir. The daemon holds a lock on a file there, and the
// kernel says who holds it, so neither a stale file nor a reused pid can mislead.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "core/os/files.h"

namespace nbmilter {

// That of the test message which `doctor` sends. It gets no row in the history.
inline constexpr const char* kDoctorQueueId = "doctor";

struct RunningDaemon {
  pid_t pid = 0;         // 0 if it runs in another pid namespace
  std::string model_id;  // empty while it has no model

  // Returns at once, before the reload is done. False if this process may not signal it.
  bool ask_to_reload() const;
};

// Throws Failure if this user may not look into state_dir.
std::optional<RunningDaemon> find_running_daemon(const std::filesystem::path& state_dir);

// The daemon's side. One at a time in a process.
class DaemonLock {
 public:
  // Throws Failure if another daemon serves state_dir.
  explicit DaemonLock(const std::filesystem::path& state_dir);
  DaemonLock(const DaemonLock&) = delete;
  ~DaemonLock();

  void announce(const std::string& model_id);

 private:
  Descriptor file_;
};

}  // namespace nbmilter
