#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/store/store.h"

namespace nbmilter {

// What the daemon decided about one message. It holds none of the message's text.
struct HistoryRow {
  Timestamp time = 0;
  std::string queue_id;  // an MTA may use it again once the message has left its queue
  std::string client;    // its IP address
  std::string client_name;
  std::string helo;
  std::string login;
  std::string sender;  // of the envelope
  std::string from;    // the address in the header
  std::vector<std::string> recipients;

  std::string verdict;  // these five as in the log
  std::string action;
  std::string would;
  std::string reason;
  std::string limits;
  std::string model;
  std::vector<std::pair<std::string, double>> shares;  // none if it was not scored

  int64_t number = 0;  // its place in the history that it was read from

  std::optional<double> score() const;
  bool is_held() const { return action == "quarantine"; }
  bool is_refused() const { return action == "reject"; }
  bool is_outgoing() const { return !login.empty() || reason == "trusted_networks"; }

  bool operator==(const HistoryRow&) const = default;
};

// Cuts what is longer than SMTP allows, so that no client can choose the size of its row.
void cut_to_size(HistoryRow& row);

// All but the time and the number.
std::string pack_row(const HistoryRow& row);
// Throws Failure if it is cut short.
HistoryRow unpack_row(std::string_view packed);

}  // namespace nbmilter
