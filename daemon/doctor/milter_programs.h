// Tells which program is behind a milter's socket, without talking to it. A `socket` is as the MTA names it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// None if the file cannot be read, as when its process has just ended.
std::vector<std::string> pieces_of(const std::filesystem::path& path, char separator);

struct CommandLine {
  // The word after an option such as -p.
  std::string argument(std::string_view option, const std::string& otherwise = {}) const;

  std::vector<std::string> words;
};

// Of every process that has this name.
std::vector<CommandLine> command_lines_of(std::string_view program);

// `own` is the socket as the program's config or command line names it.
bool is_same_socket(const std::string& own, const std::string& socket);
// By its usual port, or the name of its socket.
bool is_rspamd(const std::string& socket);
// Whether a process of this name was told with -p to listen there.
bool runs_at(std::string_view program, const std::string& socket);

}  // namespace nbmilter
