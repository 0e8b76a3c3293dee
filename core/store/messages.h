// The learned mail. Each user's word on a message is kept apart, so that taking one back restores the rest.
// Functions that write run inside the caller's transaction.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/store/entry.h"

namespace nbmilter {

// A label with its message, on the way into the store.
struct Lesson {
  // Compresses, so it is best called on the thread that read the mail.
  static Lesson of(const Record& record, Label label, std::string user, bool reported, Timestamp at);

  Entry entry;
  std::string packed_record;
  std::string former_id = {};  // in store version 1; empty if it was not worked out
};

// What became of some lessons.
struct Intake {
  size_t new_ham = 0;
  size_t new_spam = 0;
  size_t known = 0;
  size_t relabelled = 0;  // of the known: the same source gave the other label before
  size_t forgotten = 0;   // refused: only a later report brings a forgotten message back
};

// Whether the store was migrated from version 1, so that lessons need their former ids.
bool has_former_ids(Database& store);
// The id under which the store has, or has forgotten, the lesson's message. Otherwise the lesson's own.
std::string stored_id(Database& store, const Lesson& lesson);

// Recording the same lesson again, or an older one, changes nothing.
// Returns whether its source has now given this label and had not before.
bool record(Database& store, const Lesson& lesson, Intake& intake);
// In a transaction of their own.
void record_reports(Database& store, std::span<const Lesson> reports);
// The two halves of `record`. False if the store has the message, or a newer label from the same source.
bool write_record(Database& store, std::string_view id, std::string_view packed);
bool write_label(Database& store, const Entry& entry);
// For the label with this entry's message and source, if it still says the same.
void write_review(Database& store, const Entry& entry, Review review);

// All of them, in order of their ids.
std::vector<Entry> list_labels(Database& store);
// The same through one_label_each.
std::vector<Entry> list_messages(Database& store);

// Nothing if it has left the store.
std::optional<Record> find_record(Database& store, std::string_view id);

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
