// Tells which of an MTA's milters write Authentication-Results, by their config files. It talks to none.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace nbmilter {

struct Verifier {
  enum class Program : uint8_t { opendkim, opendmarc, rspamd };

  std::string_view name() const;

  Program program;
  std::filesystem::path config;
  std::string server;               // its authserv-id, in lower case
  std::string to_make_it_verify;    // empty if it does
  std::string to_remove_forgeries;  // of results under its name; empty if it does, or cannot
  bool removes_forgeries = false;
};

// `socket` is as the MTA names it, and `mta_name` is the host name that the MTA gives its milters.
std::optional<Verifier> verifier_at(const std::string& socket, const std::string& mta_name);

}  // namespace nbmilter
