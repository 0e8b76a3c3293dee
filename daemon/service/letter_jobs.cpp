#include "daemon/service/letter_jobs.h"

#include <deque>

#include "core/store/letter_rows.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

constexpr size_t kMostWaiting = 10'000;
constexpr size_t kMostInOneRound = 500;

struct Note {
  Timestamp time = 0;
  std::optional<Letter> letter;
  std::string published_id;
};

// The recorder adds at the back, and the store's thread removes from the front.
class Notes {
 public:
  void add(Note note) {
    const std::lock_guard lock(mutex_);
    if (waiting_.size() < kMostWaiting) waiting_.push_back(std::move(note));
  }
  std::vector<Note> oldest() {
    const std::lock_guard lock(mutex_);
    return {waiting_.begin(),
            waiting_.begin() + static_cast<ptrdiff_t>(std::min(waiting_.size(), kMostInOneRound))};
  }
  void remove_oldest(size_t count) {
    const std::lock_guard lock(mutex_);
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(count));
  }

 private:
  std::mutex mutex_;
  std::deque<Note> waiting_;
};

Notes& the_notes() {
  static Notes instance;
  return instance;
}

void write_notes(Database& store, const std::vector<Note>& notes) {
  Transaction transaction(store, Access::append);
  LetterWriter writer(store);
  for (const auto& [time, letter, published_id] : notes) {
    if (letter) writer.write(*letter, time, time);
    if (!published_id.empty()) writer.write_published(published_id, time);
  }
  transaction.commit();
}

}  // namespace

RecorderJob noting_letters() {
  return [](const RecorderRound& round) {
    for (const auto& [time, outcome] : round.deliveries) {
      const Findings& findings = outcome.findings;
      if (findings.letter || !findings.published_id.empty())
        the_notes().add({time, findings.letter, findings.published_id});
    }
  };
}

StoreJob storing_letters() {
  using Clock = std::chrono::steady_clock;
  return [next_expiry = Clock::now() + std::chrono::hours(1),
          looked_at = current_time()](const StoreRound& round) mutable {
    if (const std::vector<Note> notes = the_notes().oldest(); !notes.empty()) {
      write_notes(round.store(), notes);
      the_notes().remove_oldest(notes.size());
    }
    if (Clock::now() < next_expiry || !store_exists(round.snapshot.settings)) return;
    next_expiry = Clock::now() + std::chrono::hours(6);
    Transaction transaction(round.store(), Access::append);
    // Two readings of the clock, hours apart, must agree that a row is old.
    const Timestamp looked_before = std::exchange(looked_at, current_time());
    expire_letters(round.store(), std::min(looked_before, looked_at));
    transaction.commit();
  };
}

}  // namespace nbmilter
