// smtpd_milter_maps, which gives some clients other milters than smtpd_milters does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/network.h"
#include "daemon/doctor/postfix_config.h"

namespace nbmilter {

struct MilterMaps {
  struct Entry {
    PostfixTable table;
    std::string clients;             // its key; empty if it has none, or the table cannot be listed
    std::optional<Network> network;  // the same, if it is one
    std::string milters;             // or DISABLE
    bool is_for_strangers = false;   // it matches clients on the internet
  };

  std::vector<Entry> entries;
  std::vector<std::string> unlisted_tables;
  bool cover_everyone = false;  // so that smtpd_milters is not used
};

MilterMaps read_milter_maps(const PostfixConfig& postfix, const PostfixService& service);

}  // namespace nbmilter
