// Checks on the running daemon.
#include <arpa/inet.h>
#include <fmt/format.h>

#include <cerrno>
#include <initializer_list>
#include <map>
#include <system_error>

#include "core/judge/gtube.h"
#include "core/learning/live_model.h"
#include "core/text/ascii.h"
#include "daemon/doctor/checks.h"
#include "daemon/service/sockets.h"
#include "daemon/site/running_daemon.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

constexpr int kTimeoutSeconds = 3;

std::string big_endian(size_t number) {
  const uint32_t bytes = htonl(static_cast<uint32_t>(number));
  return {reinterpret_cast<const char*>(&bytes), sizeof bytes};
}

std::string strings(std::initializer_list<std::string_view> texts) {
  std::string data;
  for (const std::string_view text : texts) data.append(text).push_back('\0');
  return data;
}

// Plays an MTA that offers no shortcuts, so that every command has a reply.
class Exchange {
 public:
  explicit Exchange(Descriptor connection) : connection_(std::move(connection)) {}

  // Empty if the other side does not answer as a milter.
  std::optional<std::map<std::string, std::string>> headers_added_to_gtube() {
    constexpr size_t kVersion = 6;
    constexpr size_t kAllActions = 0x1ff;
    // A client of unknown kind and the null sender are exempt under no policy, and never rejected.
    const bool answered = command('O', big_endian(kVersion) + big_endian(kAllActions) + big_endian(0), 'O') &&
                          command('C', strings({"localhost", "U"})) && command('M', strings({"<>"})) &&
                          command('R', strings({"<postmaster>"})) &&
                          command('L', strings({"Subject", "nbmilter doctor"})) && command('N', {}) &&
                          command('B', kGtube) && send_packet('D', "E" + strings({"i", kDoctorQueueId})) &&
                          command('E', {}) && send_packet('Q', {});
    return answered ? std::optional(headers_) : std::nullopt;
  }

 private:
  bool send_packet(char code, std::string_view data) {
    const std::string packet = big_endian(1 + data.size()) + code + std::string(data);
    return send(connection_.get(), packet.data(), packet.size(), MSG_NOSIGNAL) == std::ssize(packet);
  }

  std::string receive_packet() {
    constexpr uint32_t kMaxSize = 65536;
    uint32_t size = 0;
    if (recv(connection_.get(), &size, sizeof size, MSG_WAITALL) != sizeof size || ntohl(size) > kMaxSize)
      return {};
    std::string packet(ntohl(size), '\0');
    return recv(connection_.get(), packet.data(), packet.size(), MSG_WAITALL) == std::ssize(packet) ? packet
                                                                                                    : "";
  }

  bool command(char code, std::string_view data, char expected_reply = 'c') {
    if (!send_packet(code, data)) return false;
    for (std::string packet = receive_packet(); !packet.empty(); packet = receive_packet()) {
      if (!std::string_view("hmq").contains(packet[0])) return packet[0] == expected_reply;
      std::string_view rest = std::string_view(packet).substr(1);
      const std::string name(take_until(rest, '\0'));
      if (packet[0] == 'h') headers_[name] = take_until(rest, '\0');
    }
    return false;
  }

  Descriptor connection_;
  std::map<std::string, std::string> headers_;
};

Diagnosis send_test_message(const Settings& settings, const std::optional<RunningDaemon>& daemon) {
  const std::string address = settings.listen.text();
  Descriptor connection = connect_to(settings.listen, kTimeoutSeconds);
  if (!connection) {
    if (errno == EACCES) fail_on_file("connect to", address);
    const std::string cause =
        fmt::format("nothing answers on {} ({})", address, std::generic_category().message(errno));
    if (!daemon) return {fault, "it is not running: " + cause, to_start_daemon()};
    return {fault,
            fmt::format("it runs as pid {}, but {}; a change of listen needs a restart", daemon->pid, cause),
            to_restart_daemon()};
  }
  auto headers = Exchange(std::move(connection)).headers_added_to_gtube();
  if (!daemon) {
    return {fault,
            fmt::format("what listens on {} is not the daemon of {}", address, settings.state_dir.string()),
            "stop that program or change listen, then " + to_restart_daemon()};
  }
  if (!headers) {
    return {fault, fmt::format("{} does not answer as a milter within {} s", address, kTimeoutSeconds),
            to_restart_daemon()};
  }
  if (!(*headers)[settings.headers.status].starts_with("Yes")) {
    return {fault, fmt::format("the test spam did not get the header {}: Yes", settings.headers.status),
            to_reload_and_read_log(daemon->pid)};
  }
  return {ok, fmt::format("pid {} flagged the test spam on {}", daemon->pid, address)};
}

}  // namespace

Diagnoses check_daemon(const Settings& settings) {
  const auto daemon = find_running_daemon(settings.state_dir);
  Diagnoses found = {send_test_message(settings, daemon)};
  // A model that cannot be read is the model check's to report.
  const std::string id = installed_model_id(settings.state_dir);
  if (daemon && !id.empty() && id != daemon->model_id) {
    found.push_back(
        {fault, fmt::format("it has not loaded model {}", id), to_reload_and_read_log(daemon->pid)});
  }
  return found;
}

}  // namespace nbmilter
