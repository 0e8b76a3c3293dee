#include "daemon/doctor/milter_programs.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include "config/socket_address.h"
#include "core/os/platform.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;

constexpr uint16_t kRspamdPort = 11332;

std::optional<SocketAddress> parsed(const std::string& socket) try {
  // These programs may leave out the host.
  const bool is_bare_port = socket.starts_with("inet") && is_digit(socket.back()) &&
                            std::ranges::count(socket, ':') == 1 && !socket.contains('@');
  return SocketAddress::parse(is_bare_port ? socket + "@localhost" : socket);
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace

std::vector<std::string> pieces_of(const fs::path& path, char separator) {
  std::ifstream file(path);
  std::vector<std::string> pieces;
  for (std::string piece; std::getline(file, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string CommandLine::argument(std::string_view option, const std::string& otherwise) const {
  const auto found = std::ranges::find(words, option);
  return words.end() - found > 1 ? found[1] : otherwise;
}

std::vector<CommandLine> command_lines_of(std::string_view program) {
  std::vector<CommandLine> found;
  for (const fs::path& file : command_line_files()) {
    std::vector<std::string> words = pieces_of(file, '\0');
    if (!words.empty() && fs::path(words[0]).filename() == program) found.push_back({std::move(words)});
  }
  return found;
}

bool is_same_socket(const std::string& own, const std::string& socket) {
  const auto theirs = parsed(own);
  const auto named = parsed(socket);
  // A chrooted MTA sees only the end of the path.
  return theirs && named && theirs->port == named->port &&
         theirs->path.string().ends_with(named->path.relative_path().string());
}

bool is_rspamd(const std::string& socket) {
  const std::optional<SocketAddress> address = parsed(socket);
  return (address && address->port == kRspamdPort) || socket.contains("rspamd");
}

bool runs_at(std::string_view program, const std::string& socket) {
  return std::ranges::any_of(command_lines_of(program), [&](const CommandLine& line) {
    return is_same_socket(line.argument("-p"), socket);
  });
}

}  // namespace nbmilter
