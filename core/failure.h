#pragma once

#include <sysexits.h>

#include <stdexcept>
#include <string>

namespace nbmilter {

// An error written for the postmaster: what is wrong, where, and what would be right.
class Failure : public std::runtime_error {
 public:
  Failure(int exit_status, const std::string& message)
      : std::runtime_error(message), exit_status_(exit_status) {}

  // One of sysexits.h.
  int exit_status() const { return exit_status_; }

 private:
  int exit_status_;
};

}  // namespace nbmilter
