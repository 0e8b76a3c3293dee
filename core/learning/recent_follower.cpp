#include "core/learning/recent_follower.h"

#include "core/store/correction_rows.h"
#include "core/store/letter_rows.h"

namespace nbmilter {
namespace {

class RecentBuilder {
 public:
  explicit RecentBuilder(const Recent& earlier)
      : corrections_(earlier.corrections), correspondents_(earlier.correspondents) {}

  void add(const RecentRow& row) {
    if (const auto correction = correction_in(row)) corrections_.add(*correction);
    correspondents_.add(row);
  }

  std::shared_ptr<const Recent> finish() {
    return std::make_shared<const Recent>(Recent{corrections_.finish(), correspondents_.finish()});
  }

 private:
  Corrections::Builder corrections_;
  CorrespondentsBuilder correspondents_;
};

}  // namespace

void RecentFollower::start_from(const RecentCopy& copy) {
  RecentBuilder builder({});
  position_ = copy.read([&](const RecentRow& row) { builder.add(row); });
  recent_ = builder.finish();
}

bool RecentFollower::catch_up(Database& store, const RecentCopy* copy) {
  const Transaction snapshot(store, Access::read);
  const RecentPosition latest = read_recent_position(store);
  if (latest == position_) return false;
  // A lower serial number means that the store was restored from a backup.
  const bool begins_again = latest.epoch != position_.epoch || latest.serial < position_.serial;
  RecentBuilder builder(begins_again ? Recent() : *recent_);
  if (begins_again && copy != nullptr) copy->remove();
  for (int64_t serial = begins_again ? 0 : position_.serial; serial < latest.serial;) {
    const std::vector<RecentRow> rows = read_recent_after(store, serial);
    for (const RecentRow& row : rows) builder.add(row);
    const int64_t before = std::exchange(serial, rows.empty() ? latest.serial : rows.back().serial);
    try {
      if (copy != nullptr) copy->append(before, rows, {latest.epoch, serial});
    } catch (const Failure& failure) {
      copy_fault_ = failure.what();
    }
  }
  recent_ = builder.finish();
  position_ = latest;
  return true;
}

}  // namespace nbmilter
