#include "daemon/learning/state_owner.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr const char* kServiceUser = "nbmilter";
// Dovecot's user passes through on the way to the spool.
constexpr mode_t kStateDirMode = 0711;

// The system calls change one thread, where the C library's functions would change all.
bool switch_thread_to(const Identity& identity) {
  const Identity now = ActingAs::current();
  if (getuid() != 0 || (now.user == identity.user && now.group == identity.group)) return true;
  return syscall(SYS_setresuid, -1, 0, -1) == 0 && syscall(SYS_setresgid, -1, identity.group, -1) == 0 &&
         syscall(SYS_setresuid, -1, identity.user, -1) == 0;
}

// Whoever owns a link on the way chooses where the path leads, so counts as its owner.
Identity owner_of(const std::filesystem::path& folder) {
  struct stat status {};
  std::filesystem::path start;
  for (const auto& part : folder) {
    start /= part;
    if (lstat(start.c_str(), &status) == 0 && S_ISLNK(status.st_mode) && status.st_uid != 0) {
      return {status.st_uid, status.st_gid};
    }
  }
  return stat(folder.c_str(), &status) == 0 ? Identity{status.st_uid, status.st_gid} : Identity{};
}

bool can_enter(const Identity& identity, const std::filesystem::path& folder) {
  const ActingAs acting(identity);
  return faccessat(AT_FDCWD, folder.c_str(), X_OK, AT_EACCESS) == 0;
}

}  // namespace

ActingAs::ActingAs(const Identity& identity) {
  if (!switch_thread_to(identity)) fail_on_file("act as the owner of", "state_dir");
}

ActingAs::~ActingAs() {
  if (!switch_thread_to(before_)) std::abort();
}

Identity ActingAs::current() {
  return {geteuid(), getegid()};
}

void make_state_dir(const std::filesystem::path& state_dir) {
  if (access(state_dir.c_str(), F_OK) == 0) return;
  const ActingAs acting(owner_of(state_dir));
  std::error_code error;
  const bool is_ours = std::filesystem::create_directories(state_dir, error);
  errno = error.value();
  if (error) fail_on_file("create", state_dir);
  if (!is_ours) return;
  const Descriptor folder = open_file(state_dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (fchmod(folder.get(), kStateDirMode) != 0) fail_on_file("create", state_dir);
  const passwd* service = geteuid() == 0 ? getpwnam(kServiceUser) : nullptr;
  if (service == nullptr || !can_enter({service->pw_uid, service->pw_gid}, state_dir)) return;
  if (fchown(folder.get(), service->pw_uid, service->pw_gid) != 0) fail_on_file("give away", state_dir);
}

Identity prepare_to_act_in(const std::filesystem::path& state_dir) {
  Identity owner = owner_of(state_dir);
  if (geteuid() != 0 || owner.user == 0) return ActingAs::current();
  const passwd* account = getpwuid(owner.user);
  if (account != nullptr) owner.group = account->pw_gid;
  // libpq looks for its files in the home folder, and fails on one that it may not enter.
  setenv("HOME", account != nullptr ? account->pw_dir : "/", 1);
  if ((account != nullptr ? initgroups(account->pw_name, owner.group) : setgroups(0, nullptr)) != 0) {
    fail_on_file("act as the owner of", state_dir);
  }
  return owner;
}

}  // namespace nbmilter
