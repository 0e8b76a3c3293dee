#include "daemon/site/privileges.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/os/files.h"
#include "core/os/platform.h"

namespace nbmilter {
namespace {

constexpr const char* kServiceUser = "nbmilter";
// Dovecot's user passes through on the way to the spool.
constexpr mode_t kStateDirMode = 0711;

struct Identity {
  uid_t user = 0;
  gid_t group = 0;

  bool operator==(const Identity&) const = default;
};

constexpr Identity kRoot;

Identity current_identity() {
  return {geteuid(), getegid()};
}

void switch_thread_to(const Identity& identity) {
  if (getuid() != 0 || current_identity() == identity) return;
  if (!set_thread_identity(identity.user, identity.group)) fail_on_file("act as the owner of", "state_dir");
}

void run_as(const Identity& identity, const std::function<void()>& work) {
  const Identity before = current_identity();
  switch_thread_to(identity);
  try {
    work();
  } catch (...) {
    switch_thread_to(before);
    throw;
  }
  switch_thread_to(before);
}

// Whoever owns a link on the way chooses where the path leads, so counts as its owner.
Identity owner_of(const std::filesystem::path& folder) {
  struct stat status{};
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
  bool can = false;
  run_as(identity, [&] { can = faccessat(AT_FDCWD, folder.c_str(), X_OK, AT_EACCESS) == 0; });
  return can;
}

void create_state_dir(const std::filesystem::path& state_dir) {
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

// Gives up root's groups and home, which belong to the whole process. Returns who to act as.
Identity prepare_to_act_in(const std::filesystem::path& state_dir) {
  // SQLite's scratch files hold mail too, and in a container no other folder may be writable.
  setenv("SQLITE_TMPDIR", state_dir.c_str(), 0);
  Identity owner = owner_of(state_dir);
  if (geteuid() != 0 || owner.user == 0) return current_identity();
  const passwd* account = getpwuid(owner.user);
  if (account != nullptr) owner.group = account->pw_gid;
  // libpq looks for its files in the home folder, and fails on one that it may not enter.
  setenv("HOME", account != nullptr ? account->pw_dir : "/", 1);
  if ((account != nullptr ? initgroups(account->pw_name, owner.group) : setgroups(0, nullptr)) != 0) {
    fail_on_file("act as the owner of", state_dir);
  }
  return owner;
}

}  // namespace

void make_state_dir(const std::filesystem::path& state_dir) {
  if (access(state_dir.c_str(), F_OK) != 0) run_as(owner_of(state_dir), [&] { create_state_dir(state_dir); });
}

void work_as_owner_of(const std::filesystem::path& state_dir) {
  switch_thread_to(prepare_to_act_in(state_dir));
}

void stop_working_as_owner() {
  switch_thread_to(kRoot);
}

void become_owner_of(const std::filesystem::path& state_dir) {
  const Identity owner = prepare_to_act_in(state_dir);
  if (owner.user != geteuid() && (setgid(owner.group) != 0 || setuid(owner.user) != 0)) {
    fail_on_file("become the owner of", state_dir);
  }
}

void as_caller(const std::function<void()>& work) {
  run_as(kRoot, work);
}

ReadSummary read_mail_as_caller(std::span<const MailInput> inputs, const SiteMarks& marks,
                                const MailWork& work) {
  const Identity owner = current_identity();
  if (getuid() != 0 || owner == kRoot) return read_mail(inputs, marks, work);
  const auto work_then_switch = [&](Mail mail) -> std::function<void()> {
    std::function<void()> step = work(std::move(mail));
    if (!step) return {};
    return [&owner, step = std::move(step)] { run_as(owner, step); };
  };
  ReadSummary summary;
  as_caller([&] { summary = read_mail(inputs, marks, work_then_switch); });
  return summary;
}

}  // namespace nbmilter
