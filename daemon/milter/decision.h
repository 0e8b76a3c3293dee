#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "core/judge/judge.h"
#include "daemon/milter/envelope.h"
#include "daemon/site/removed_verdicts.h"

namespace nbmilter {

// What was found out about one message.
struct Findings {
  std::string_view exemption;
  std::string error;  // the first internal error
  // Has no score after an error, while there is no model, or if it is exempt and its client has not logged
  // in.
  Judgement judgement;
  size_t login_spam = 0;         // if it is spam from a login, that login's count in the last hour
  std::optional<Letter> letter;  // if it is from a login, and makes correspondents
  std::string published_id;      // if it is a user's letter that has come back through a list
  Recipients recipients;
  bool local_submission = false;
  std::optional<std::string> subject;
  std::optional<Arrival> arrival;                            // of a message that was read
  std::array<int, 4> incoming_copies{};                      // of each of HeaderNames::all()
  IncomingVerdict incoming_verdict = IncomingVerdict::none;  // what those say
};

enum class Verdict : uint8_t { ham, spam, untrained, exempt, error };
// From mild to harsh.
enum class Disposition : uint8_t { accept, tag, quarantine, reject, tempfail };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Disposition disposition);
std::string_view name_of(IncomingVerdict verdict);

struct HeaderEdit {
  enum class Kind : uint8_t { remove, replace, add };

  Kind kind;
  std::string name;
  int index;  // which field of that name, from 1; unused by `add`
  std::string value;

  bool operator==(const HeaderEdit&) const = default;
};

struct Decision {
  Verdict verdict = Verdict::ham;
  Disposition disposition = Disposition::accept;
  std::vector<HeaderEdit> edits;  // to be made in this order
  IncomingVerdict removed_verdict = IncomingVerdict::none;

  // Set if something kept the message from the harsher disposition that it had earned.
  struct Reprieve {
    Disposition from;
    std::string_view reason;
  };
  std::optional<Reprieve> reprieve;
};

// Whether the message is to be reported as spam.
bool is_trapped(const Findings& findings);

Decision decide(const Settings& settings, const Findings& findings);

// Why it went so, in one word for the log and the history; empty if the model alone decided.
std::string_view reason_for(const Findings& findings, const Decision& decision);

// The text after 550 5.7.1. It names the queue id, so that the sender's bounce leads to the history.
std::string refusal_text(const Settings& settings, std::string_view queue_id);

}  // namespace nbmilter
