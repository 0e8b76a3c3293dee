// All that only Linux or glibc offers. To port the program to another system, port these.
#pragma once

#include <spawn.h>
#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <vector>

namespace nbmilter {

// The cores that this process may run on.
size_t usable_cores();

// Names the running program, even after an upgrade has replaced its file.
std::filesystem::path own_program();
// For each process, a file that holds the words of its command line, each ended by a zero byte.
std::vector<std::filesystem::path> command_line_files();
// Has the child close every descriptor from `first` up.
void close_in_child(posix_spawn_file_actions_t& actions, int first);
// Has this process killed when the thread that started it ends.
void end_with_parent();

// Sets the effective ids of the calling thread alone, in a process that root started. False on failure, with
// the cause in errno.
bool set_thread_identity(uid_t user, gid_t group);

void ask_for_huge_pages(void* start, size_t size);
// From now on, a large block goes back to the system when it is freed.
void give_back_large_blocks();

}  // namespace nbmilter
