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
  Findings findings;
  Decision decision;
  std::chrono::duration<double> time{};  // from the first header field to the decision
};

// One message from MAIL FROM to its decision. It takes the MTA's events and knows nothing of sockets.
// A failure while reading or scoring becomes Findings::error. For one thread at a time.
class Session {
 public:
  Session(std::shared_ptr<const Snapshot> snapshot, const Envelope& envelope);

  void recipient(std::string_view address);
  void header(std::string_view name, std::string_view value);
  void body(std::string_view bytes);
  // Gives up on scoring; the message goes the way that on_error says.
  void fail(std::string_view cause);
  // Call it once.
  SessionOutcome finish();

  const Settings& settings() const { return snapshot_->settings; }

 private:
  void feed(std::string_view bytes);

  std::shared_ptr<const Snapshot> snapshot_;
  Client client_;
  Findings findings_;
  std::optional<Excerpter> excerpter_;  // empty if the message will not be scored
  std::string field_;
  bool in_body_ = false;
  std::optional<std::chrono::steady_clock::time_point> started_;
};

}  // namespace nbmilter
