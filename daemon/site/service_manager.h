// What to tell a postmaster to do to the daemon, on a host with systemd or without.
#pragma once

#include <sys/types.h>

#include <string>

namespace nbmilter {

// Whether systemd runs and has nbmilter's units.
bool has_systemd();

std::string to_start_daemon();
std::string to_restart_daemon();
// `pid` is 0 if it is not known.
std::string to_reload_daemon(pid_t pid = 0);
std::string to_read_daemons_log();
std::string to_reload_and_read_log(pid_t pid);
std::string to_schedule_training();

}  // namespace nbmilter
