#include "core/mail/address.h"
#include "core/mail/arrival.h"
#include "core/mail/date.h"
#include "core/mail/header_text.h"
#include "core/mail/own_trace.h"
#include "core/mail/parameters.h"
#include "core/mail/redirects.h"
#include "core/mail/subject_tags.h"
#include "core/text/fold.h"
#include "core/text/words.h"
#include "tests/fuzz/target.h"

void nbmilter::fuzz(std::string_view input) {
  const std::string text = decode_header_text(input);
  require(is_utf8(text) && is_utf8(text_parameter(input, "name")), "decoded text is UTF-8");
  require(text.find_first_of("\r\n") == std::string::npos, "decoded text is one line");
  leading_token(input);
  token_parameter(input, "boundary");
  parse_date(input);
  registered_domain(mail_domain(input));
  for (const WebAddress& address : destinations_of(bounded_address(input))) readable_host(address.host);
  resolved_address(std::string(input.substr(input.size() / 2)), input.substr(0, input.size() / 2));
  Arrival arrival = Arrival::parse(input);
  arrival.results.read("mx; " + std::string(input), std::array<std::string, 1>{"mx"});
  require(arrival.text().find('\r') == std::string::npos && is_utf8(arrival.text()),
          "an arrival fits a header");
  OwnTrace trace;
  for (const char* name : {"received", "date", "message-id"}) trace.includes(name, input);
  without_spam_tags(input, {{}, "[junk]"});
  const Words words(fold(input));
  for (size_t index = 0; index < words.size(); ++index) {
    require(!words[index].empty() && is_utf8(words[index]), "a word is whole characters");
  }
}
