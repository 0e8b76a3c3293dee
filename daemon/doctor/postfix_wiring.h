#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "daemon/doctor/checks.h"
#include "daemon/doctor/other_filters.h"
#include "daemon/doctor/postfix_config.h"

namespace nbmilter {

// One smtpd's view of the daemon. A `list` is of milters, as smtpd_milters has them. It keeps references to
// what it is made from.
class Wiring {
 public:
  Wiring(const Settings& settings, const PostfixConfig& postfix, const PostfixService& service);

  bool is_named_in(const std::string& list) const;
  // Whether its own smtpd_milters are in force and name the daemon.
  bool passes_mail() const {
    return !service_.has_milters_off() && is_named_in(service_.value("smtpd_milters"));
  }
  // What to add to a list, such as "{ inet:127.0.0.1:8897, default_action=accept }".
  std::string entry() const;
  // A shell command that sets a parameter for this smtpd alone.
  std::string command_to_override(const std::string& key, const std::string& value) const;
  // Its smtpd_milters without the daemon.
  std::string other_milters() const;
  // receive_override_options without no_milters.
  std::string options_with_milters_on() const;

  // Why passes_mail() is false.
  Diagnosis not_passing() const;
  // For a list that names the daemon. `place` is where a postmaster finds the list.
  Diagnoses check(const std::string& list, const std::string& place) const;
  // The list's other milters. If it lacks the daemon, they are all ahead, as they will be once it is added.
  std::vector<Neighbour> neighbours_in(const std::string& list) const;

 private:
  bool leads_here(const std::string& address) const;
  bool is_our_socket(const std::filesystem::path& path) const;
  Diagnosis reach(const PostfixMilter& milter) const;
  Diagnosis when_down(const PostfixMilter& milter, const std::string& place) const;

  const Settings& settings_;
  const PostfixConfig& postfix_;
  const PostfixService& service_;
  std::filesystem::path queue_;
  std::filesystem::path socket_;
};

}  // namespace nbmilter
