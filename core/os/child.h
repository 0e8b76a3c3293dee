// Other programs run with no signal blocked and only the three standard descriptors.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/files.h"

namespace nbmilter {

// A running program, whose standard output is read as it comes.
class ChildOutput {
 public:
  // Looks for the first word on the PATH. Throws Failure if it cannot start.
  explicit ChildOutput(const std::vector<std::string>& words) : ChildOutput(words.front(), words) {}
  // `words` starts with the name that the program goes by.
  ChildOutput(const std::filesystem::path& program, const std::vector<std::string>& words);
  ChildOutput(const ChildOutput&) = delete;
  ~ChildOutput() { has_succeeded(); }

  // Valid until the next call; empty at the end.
  std::string_view bytes(size_t at_most);
  // Without its line feed; nothing at the end.
  std::optional<std::string> line();
  // Stops reading, and waits for the program to end.
  bool has_succeeded();
  // After that: "exited with status 78", or "was killed by signal 9".
  std::string ending() const;

 private:
  std::string_view unread();

  std::string name_;
  Descriptor output_;
  pid_t child_ = 0;
  int status_ = -1;
  std::string buffer_;
  std::string_view unread_;
};

}  // namespace nbmilter
