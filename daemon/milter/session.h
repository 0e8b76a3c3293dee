#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/mail/excerpter.h"
#include "daemon/milter/decision.h"
#include "daemon/milter/envelope.h"
#include "daemon/milter/snapshot.h"

namespace nbmilter {

struct SessionOutcome {
  Envelope envelope;
  std::string from_field;        // the value of the first From, as it came; exempt mail has it too
  std::optional<Record> record;  // none if the message was not read
  Findings findings;
  Decision decision;
  std::chrono::duration<double> time{};  // from the first header field to the decision
};

// One message from MAIL FROM to its decision. It takes the MTA's events and knows nothing of sockets.
// A failure while reading or scoring becomes Findings::error. For one thread at a time.
class Session {
 public:
  Session(std::shared_ptr<const Snapshot> snapshot, Envelope envelope);

  // `path` is as in RCPT TO.
  void recipient(std::string_view path);
  void header(std::string_view name, std::string_view value);
  void body(std::string_view bytes);
  // Gives up on scoring; the message goes the way that on_error says.
  void fail(std::string_view cause);
  // Call it once.
  SessionOutcome finish(std::string queue_id);

  const Settings& settings() const { return snapshot_->settings; }

 private:
  void feed(std::string_view bytes);
  void judge_incoming(Record& record);
  void judge_login(Record& record);
  Arrival arrival_of(const Record& record) const;

  std::shared_ptr<const Snapshot> snapshot_;
  Envelope envelope_;
  std::optional<std::string> from_field_;
  AuthenticationResults results_;
  bool verifier_spoke_ = false;
  Findings findings_;
  std::optional<Excerpter> excerpter_;  // empty if the message will not be scored
  std::string field_;
  bool in_body_ = false;
  std::optional<std::chrono::steady_clock::time_point> started_;
};

}  // namespace nbmilter
