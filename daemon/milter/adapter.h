// Joins libmilter to Sessions. libmilter's state is global, so a process has one milter.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "daemon/milter/session.h"

namespace nbmilter {

// What the milter needs from the daemon. Called on libmilter's threads, several at once.
class MilterHost {
 public:
  virtual ~MilterHost() = default;

  virtual std::shared_ptr<const Snapshot> snapshot() const = 0;
  virtual void report(SessionOutcome outcome) = 0;
  // An error that left no outcome to report.
  virtual void report_error(std::string_view cause) = 0;
};

// Has libmilter listen on `name`, in Sendmail's spelling. It tells only syslog why it could not.
bool open_milter_socket(const std::string& name);
// Answers the MTA on that socket and returns only if libmilter fails. libmilter's threads cannot be joined,
// so `host` must last until the process ends.
void run_milter(MilterHost& host);

// From now on, a new message is answered at once as on_error says, and is not in flight.
void stop_taking_messages();
// Those between MAIL FROM and their decision.
size_t messages_in_flight();

}  // namespace nbmilter
