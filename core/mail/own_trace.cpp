#include "core/mail/own_trace.h"

#include "core/mail/date.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Sendmail dates a message when it begins, and its Received field when it ends.
constexpr int64_t kLongestTransferSeconds = 3600;

// Postfix and Sendmail put their name or version, which a site may change, in a comment after "by HOST".
// Returns from HOST on. The client chooses its HELO and its certificate's names, which come earlier and may
// hold "by" too, so the search is from the end.
std::string_view by_clause(std::string_view received) {
  for (size_t by = received.rfind("by "); by != std::string_view::npos;
       by = received.substr(0, by).rfind("by ")) {
    if (by > 0 && received[by - 1] != ' ') continue;
    const size_t gap = received.substr(0, by + 300).find(' ', by + 3);
    if (gap != std::string_view::npos && received.substr(gap).starts_with(" ("))
      return received.substr(by + 3);
  }
  return {};
}

std::string_view queue_id_in(std::string_view received) {
  const size_t id = received.find(" id ");
  if (id == std::string_view::npos) return {};
  received.remove_prefix(id + 4);
  return {received.begin(), std::ranges::find_if_not(received, is_alphanumeric)};
}

// "Mon, 4 Jan 2027 10:00:00 +0100" gives " +0100".
std::string_view zone_of(std::string_view date) {
  return date.substr(std::min(date.size(), date.rfind(':') + 3));
}

}  // namespace

std::string_view receiving_host(std::string_view received) {
  std::string_view clause = by_clause(received);
  return take_until(clause, ' ');
}

bool is_delivery_or_filter_hop(std::string_view received) {
  return received.contains(" with LMTP") || received.contains("amavis");
}

bool OwnTrace::includes(std::string_view name, std::string_view value) {
  if (has_ended_) return false;
  if (name != "received") {
    if (is_filled_in_by_sendmail(name, value)) return true;
    sendmail_received_.clear();
    return false;
  }
  std::string_view comment = by_clause(value);
  take_until(comment, ' ');
  has_ended_ = comment.empty() && !is_delivery_or_filter_hop(value);
  const bool is_sendmail_over_smtp = value.starts_with("from ") && comment.size() > 1 && is_digit(comment[1]);
  sendmail_received_ = is_sendmail_over_smtp ? comment : "";
  return !has_ended_;
}

// Sendmail puts a missing Date and Message-Id straight under its Received field.
bool OwnTrace::is_filled_in_by_sendmail(std::string_view name, std::string_view value) const {
  const std::string_view received = sendmail_received_;
  if (received.empty()) return false;
  if (name == "message-id") return value.contains("." + std::string(queue_id_in(received)) + "@");
  if (name != "date") return false;
  const std::string_view stamp = received.substr(received.rfind(';') + 1);
  const auto ended = parse_date(stamp);
  const auto began = parse_date(value);
  return ended && began && *began <= *ended && *ended - *began <= kLongestTransferSeconds &&
         zone_of(value) == zone_of(stamp);
}

}  // namespace nbmilter
