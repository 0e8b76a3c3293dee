// The learned mail. Each user's word on a message is kept apart, so that taking one back restores the rest.
// Functions that write run inside the caller's transaction.
#pragma once

#include <limits>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/store/store.h"

namespace nbmilter {

// A user's name as the store keeps it: printable, and in lower case.
std::string user_name(std::string_view name);

// One user's word on one message.
struct Entry {
  std::string id;
  int64_t sent_at = 0;  // the Date field in seconds, or 0
  Label label = Label::ham;
  std::string user;          // empty for the postmaster
  bool reported = false;     // by `learn`, as against found in a folder
  Timestamp learned_at = 0;  // when this user first gave it this label
  Timestamp seen_at = 0;     // and when last
  bool vouched_for = false;  // from list_messages: the postmaster gives it this label too
};

struct Lesson {
  // Compresses, so it is best called on the thread that read the mail.
  static Lesson of(const Record& record, Label label, std::string user, bool reported, Timestamp at);

  Entry entry;
  std::string packed_record;
};

// What became of some lessons.
struct Intake {
  size_t new_ham = 0;
  size_t new_spam = 0;
  size_t known = 0;
  size_t relabelled = 0;  // of the known: the same source gave the other label before
  size_t forgotten = 0;   // refused: only a later report brings a forgotten message back
};

// Recording the same lesson again, or an older one, changes nothing.
void record(Database& store, const Lesson& lesson, Intake& intake);
// In a transaction of their own.
void record_reports(Database& store, std::span<const Lesson> reports);

// One entry a message, in the order of a Corpus. A report beats a folder, then the newer word the older,
// then ham beats spam.
std::vector<Entry> list_messages(Database& store);

// Removes these messages, except for what was said of them since they were listed.
void expire(Database& store, std::span<const Entry> entries);

struct Forgetting {
  size_t labels = 0;    // taken back
  size_t messages = 0;  // that left the store
};
struct LabelFilter {
  std::optional<std::string> user;
  Timestamp since = 0;
  Timestamp until = std::numeric_limits<Timestamp>::max();
};
// Also bars those that are not in the store, since a report may still be on its way.
Forgetting forget_messages(Database& store, std::span<const std::string> ids, Timestamp now);
Forgetting forget_labels(Database& store, const LabelFilter& filter, Timestamp now);

// Adds all of `from`'s mail, with its users and times, and what it has forgotten.
Intake copy_messages(Database& from, Database& to);

// Fetches and checks each record when it is asked for. The messages must stay in the store meanwhile: hold
// the training lock or a read transaction.
class StoreCorpus : public Corpus {
 public:
  StoreCorpus(Database& store, std::vector<Entry> entries) : store_(store), entries_(std::move(entries)) {}

  size_t size() const override { return entries_.size(); }
  Label label(size_t index) const override { return entries_[index].label; }
  Record record(size_t index) const override;
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  Database& store_;
  mutable std::mutex store_mutex_;
  std::vector<Entry> entries_;
};

}  // namespace nbmilter
