#include "daemon/site/service_manager.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace nbmilter {

bool has_systemd() {
  const auto exists = [](const char* path) { return access(path, F_OK) == 0; };
  constexpr std::array kUnits = {"/usr/lib/systemd/system/nbmilter.service",
                                 "/usr/local/lib/systemd/system/nbmilter.service",
                                 "/etc/systemd/system/nbmilter.service"};
  // The folder is the test that sd_booted(3) documents.
  return exists("/run/systemd/system") && std::ranges::any_of(kUnits, exists);
}

std::string to_start_daemon() {
  return has_systemd() ? "systemctl enable --now nbmilter" : "start nbmilter serve";
}

std::string to_restart_daemon() {
  return has_systemd() ? "systemctl restart nbmilter" : "restart nbmilter serve";
}

std::string to_reload_daemon(pid_t pid) {
  if (has_systemd()) return "systemctl reload nbmilter";
  return pid > 0 ? fmt::format("kill -HUP {}", pid) : "send the daemon SIGHUP";
}

std::string to_read_daemons_log() {
  return has_systemd() ? "read journalctl -u nbmilter" : "read the daemon's log";
}

std::string to_reload_and_read_log(pid_t pid) {
  return fmt::format("{}, then {}", to_reload_daemon(pid), to_read_daemons_log());
}

std::string to_schedule_training() {
  return has_systemd() ? "systemctl enable --now nbmilter-train.timer"
                       : "set train_every: 1h in nbmilter.yaml, then " + to_reload_daemon();
}

}  // namespace nbmilter
