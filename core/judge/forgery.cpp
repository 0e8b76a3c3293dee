#include "core/judge/forgery.h"

#include <array>
#include <deque>
#include <functional>

#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Both are set, not learned: a site has seen too few forgeries to learn them from.
constexpr double kFailsWherePassingIsNormal = 5;
constexpr double kFailsAsListsDo = 1;
// Less is rounding.
constexpr double kLeastShown = 0.0005;

// The same shape, in letters that no model has seen together.
std::string scrambled(std::string text) {
  for (char& c : text) {
    if (is_letter(c)) c = static_cast<char>(to_lower(c) < 'n' ? c + 13 : c - 13);
  }
  return text;
}

// A bare address, since a name and a form can be copied too. It differs from sender to sender, so that no
// run of spam can turn the model against it.
std::string stranger_for(const Author& author) {
  std::string letters = scrambled(author.address);
  std::erase_if(letters, std::not_fn(is_letter));
  return "x" + letters.substr(0, 6) + "@x" + letters.substr(letters.size() / 2, 8) + ".invalid";
}

bool is_in_domain_of(const Author& author, std::string_view host) {
  return !host.empty() && registered_domain(host) == registered_domain(author.domain);
}

// The fields in which a forger repeats the claim.
bool repeats_author(const Field& field, const Author& author) {
  const auto is_named = [&](std::string_view name) { return equal_ignoring_case(field.name, name); };
  return std::ranges::any_of(std::array{"reply-to", "sender", "message-id"}, is_named) &&
         is_in_domain_of(author, mail_domain(field.value));
}

// A field's name and value must lie in one line, which `lines` keeps.
void replace_value(Field& field, const std::string& value, std::deque<std::string>& lines) {
  const std::string_view line = lines.emplace_back(std::string(field.name) + ": " + value);
  field = {line.substr(0, field.name.size()), line.substr(line.size() - value.size())};
}

// False if the message does not repeat the claim.
bool scramble_repeats(Message& message, const Author& author, std::deque<std::string>& lines) {
  const size_t lines_before = lines.size();
  for (Field& field : message.fields) {
    if (repeats_author(field, author)) replace_value(field, scrambled(std::string(field.value)), lines);
  }
  bool has_changed = lines.size() > lines_before;
  // A client's name is confirmed, but it may say anything in HELO and MAIL FROM.
  if (!message.arrival || is_in_domain_of(author, message.arrival->client_name)) return has_changed;
  for (std::string* claim : {&message.arrival->helo, &message.arrival->sender_domain}) {
    if (!is_in_domain_of(author, *claim)) continue;
    *claim = scrambled(*claim);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

double credit_for_from(const Message& message, const Author& author, const Classifier& classifier,
                       double evidence) {
  Message altered = message;
  std::deque<std::string> lines;
  for (Field& field : altered.fields) {
    if (equal_ignoring_case(field.name, "from")) replace_value(field, stranger_for(author), lines);
  }
  double highest = sum_of(classifier.weigh(altered));
  // Apart, since those fields may also count against the message.
  if (scramble_repeats(altered, author, lines))
    highest = std::max(highest, sum_of(classifier.weigh(altered)));
  return highest - evidence < kLeastShown ? 0 : highest - evidence;
}

double evidence_of_forgery(const Message& message, const Author& author, const SenderHabits& habits) {
  if (!message.arrival || habits.knows_route_of(message)) return 0;
  if (message.arrival->claims_own_domain || habits.normally_passes(author.domain))
    return habits.knows_list_of(message) ? kFailsAsListsDo : kFailsWherePassingIsNormal;
  return message.arrival->has_result("dmarc", "fail") ? kFailsAsListsDo : 0;
}

}  // namespace nbmilter
