// Correspondents as rows of Recent. Writes run in the caller's transaction.
#pragma once

#include "core/judge/correspondents.h"
#include "core/store/recent_rows.h"

namespace nbmilter {

class LetterWriter {
 public:
  // Draws the store's key if it has none.
  explicit LetterWriter(Database& store);

  // Leaves out what would have expired already.
  void write(const Letter& letter, Timestamp sent_at, Timestamp now);
  void write_published(std::string_view message_id, Timestamp now);

 private:
  void write_row(RecentRow::Kind kind, const std::string& user, const std::vector<uint64_t>& hashes,
                 Timestamp at);

  Database& store_;
  LetterHasher hasher_;
};

// Removes rows only once a day, however often it is called: each removal makes every host read them all
// again.
void expire_letters(Database& store, Timestamp now);

// Gathers the rows that are about letters, and passes over the rest.
class CorrespondentsBuilder {
 public:
  explicit CorrespondentsBuilder(Correspondents earlier) : earlier_(std::move(earlier)) {}

  void add(const RecentRow& row);
  Correspondents finish() { return earlier_.with(std::move(hashes_)); }

 private:
  Correspondents earlier_;
  std::vector<uint64_t> hashes_;
};

}  // namespace nbmilter
