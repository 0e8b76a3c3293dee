#include "core/judge/forgery.h"

#include <array>
#include <deque>

#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Both are set, not learned: a site has seen too few forgeries to learn them from.
constexpr double kFailsWherePassingIsNormal = 5;
constexpr double kFailsAsListsDo = 1;
// Less is rounding.
constexpr double kLeastShown = 0.0005;

// The same shape, in letters that no model has seen together. It differs from sender to sender, so that no
// run of spam can turn the model against it.
std::string scrambled(std::string text) {
  for (char& c : text) {
    if (is_letter(c)) c = static_cast<char>(to_lower(c) < 'n' ? c + 13 : c - 13);
  }
  return text;
}

bool is_in_domain_of(const Author& author, std::string_view host) {
  return !host.empty() && registered_domain(host) == registered_domain(author.domain);
}

// From, and the fields in which a forger repeats it.
bool names_author(const Field& field, const Author& author) {
  const auto is_named = [&](std::string_view name) { return equal_ignoring_case(field.name, name); };
  return is_named("from") || (std::ranges::any_of(std::array{"reply-to", "sender", "message-id"}, is_named) &&
                              is_in_domain_of(author, mail_domain(field.value)));
}

}  // namespace

double credit_for_from(const Message& message, const Author& author, const Classifier& classifier,
                       double evidence) {
  Message altered = message;
  std::deque<std::string> lines;  // a field's name and value must lie in one
  for (Field& field : altered.fields) {
    if (!names_author(field, author)) continue;
    const std::string_view line =
        lines.emplace_back(std::string(field.name) + ": " + scrambled(std::string(field.value)));
    field = {line.substr(0, field.name.size()), line.substr(line.size() - field.value.size())};
  }
  // A client's name is confirmed, but it may say anything in HELO and MAIL FROM.
  if (altered.arrival && !is_in_domain_of(author, altered.arrival->client_name)) {
    for (std::string* claim : {&altered.arrival->helo, &altered.arrival->sender_domain}) {
      if (is_in_domain_of(author, *claim)) *claim = scrambled(*claim);
    }
  }
  const double credit = sum_of(classifier.weigh(altered)) - evidence;
  return credit < kLeastShown ? 0 : credit;
}

double evidence_of_forgery(const Message& message, const Author& author, const SenderHabits& habits) {
  if (!message.arrival || habits.knows_route_of(message)) return 0;
  if (message.arrival->claims_own_domain || habits.normally_passes(author.domain))
    return habits.knows_list_of(message) ? kFailsAsListsDo : kFailsWherePassingIsNormal;
  return message.arrival->has_result("dmarc", "fail") ? kFailsAsListsDo : 0;
}

}  // namespace nbmilter
