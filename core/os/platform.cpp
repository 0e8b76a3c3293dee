#include "core/os/platform.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace nbmilter {

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores)) : 1;
}

std::filesystem::path own_program() {
  return "/proc/self/exe";
}

std::vector<std::filesystem::path> command_line_files() {
  std::vector<std::filesystem::path> files;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    files.push_back(process.path() / "cmdline");
  }
  return files;
}

void close_in_child(posix_spawn_file_actions_t& actions, int first) {
  posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// The system calls change one thread, where the C library's functions would change all.
bool set_thread_identity(uid_t user, gid_t group) {
  return syscall(SYS_setresuid, -1, 0, -1) == 0 && syscall(SYS_setresgid, -1, group, -1) == 0 &&
         syscall(SYS_setresuid, -1, user, -1) == 0;
}

void ask_for_huge_pages(void* start, size_t size) {
  madvise(start, size, MADV_HUGEPAGE);
}

// Left to itself, malloc would raise this limit to the largest block that was freed.
void give_back_large_blocks() {
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
}

}  // namespace nbmilter
