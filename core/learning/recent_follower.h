#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/judge/recent.h"
#include "core/learning/recent_copy.h"

namespace nbmilter {

// Keeps a Recent up with the store. For one thread at a time.
class RecentFollower {
 public:
  const std::shared_ptr<const Recent>& recent() const { return recent_; }

  void start_from(const RecentCopy& copy);

  // Returns whether anything changed. What it fetches also goes into `copy`, if that is given; a failure to
  // write it is kept for `take_copy_fault`, since Recent itself is sound.
  bool catch_up(Database& store, const RecentCopy* copy = nullptr);
  std::string take_copy_fault() { return std::exchange(copy_fault_, {}); }

 private:
  std::shared_ptr<const Recent> recent_ = std::make_shared<const Recent>();
  RecentPosition position_;
  std::string copy_fault_;
};

}  // namespace nbmilter
