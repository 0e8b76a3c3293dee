#include "core/os/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "core/os/platform.h"

namespace nbmilter {
namespace {

constexpr size_t kBufferBytes = 64 * 1024;

pid_t start(const std::filesystem::path& program, const std::vector<std::string>& words, int output) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t at = 0; at < words.size(); ++at) arguments[at] = const_cast<char*>(words[at].c_str());
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  close_in_child(files, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) fail_on_file("run", program);
  return child;
}

}  // namespace

ChildOutput::ChildOutput(const std::filesystem::path& program, const std::vector<std::string>& words)
    : name_(words.front()), buffer_(kBufferBytes, '\0') {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_on_file("run", name_);
  output_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  child_ = start(program, words, childs_end.get());
}

std::string_view ChildOutput::unread() {
  if (unread_.empty()) unread_ = {buffer_.data(), read_some(output_.get(), buffer_, name_)};
  return unread_;
}

std::string_view ChildOutput::bytes(size_t at_most) {
  const std::string_view taken = unread().substr(0, at_most);
  unread_.remove_prefix(taken.size());
  return taken;
}

std::optional<std::string> ChildOutput::line() {
  if (unread().empty()) return std::nullopt;
  std::string line;
  while (!unread().empty() && unread_.front() != '\n') line += bytes(unread_.find('\n'));
  bytes(1);
  return line;
}

bool ChildOutput::has_succeeded() {
  output_ = Descriptor();
  if (child_ != 0) waitpid(std::exchange(child_, 0), &status_, 0);
  return status_ == 0;
}

std::string ChildOutput::ending() const {
  return WIFSIGNALED(status_) ? "was killed by signal " + std::to_string(WTERMSIG(status_))
                              : "exited with status " + std::to_string(WEXITSTATUS(status_));
}

}  // namespace nbmilter
