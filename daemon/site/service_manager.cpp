#include "daemon/site/service_manager.h"

#include <fmt/format.h>

#include <filesystem>

namespace nbmilter {

// The test that sd_booted(3) documents, which needs no libsystemd.
bool has_systemd() {
  std::error_code ignored;
  return std::filesystem::is_directory("/run/systemd/system", ignored);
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

std::string to_schedule_training() {
  return has_systemd() ? "systemctl enable --now nbmilter-train.timer"
                       : "set train_every: 1h in nbmilter.yaml, then " + to_reload_daemon();
}

}  // namespace nbmilter
