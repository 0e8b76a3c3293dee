#include "core/store/letter_rows.h"

#include <fmt/format.h>

#include <random>

#include "core/codec/bytes.h"
#include "core/mail/address_patterns.h"
#include "core/mail/identity.h"
#include "core/store/facts.h"

namespace nbmilter {
namespace {

using enum RecentRow::Kind;

constexpr Timestamp kLetterKept = 60 * kDay;
constexpr Timestamp kCorrespondentKept = 365 * kDay;
// Mail to more is a circular, and no sign of knowing each of them.
constexpr size_t kMostRecipients = 100;

std::string bytes_of(const std::vector<uint64_t>& numbers) {
  ByteWriter writer;
  for (const uint64_t number : numbers) writer.put(number);
  return writer.take();
}

// 0 if there is no such row.
Timestamp time_of_row(Database& store, const RecentRow& row) {
  return store.integer("SELECT learned_at FROM recent WHERE kind = $1 AND reporter = $2 AND name = $3",
                       {static_cast<int64_t>(row.kind), row.user, row.key});
}

uint64_t key_of(Database& store) {
  const auto rows =
      select_recent(store, "SELECT * FROM recent WHERE kind = $1", {static_cast<int64_t>(letter_key)});
  if (!rows.empty()) return ByteReader(rows.front().value).get<uint64_t>();
  // Of two hosts that draw one at once, the first to commit wins.
  std::random_device random;
  store.execute("INSERT INTO facts VALUES ('letter_key', $1) ON CONFLICT DO NOTHING",
                {int64_t{random()} << 31 ^ random()});
  const auto key = static_cast<uint64_t>(read_fact(store, "letter_key"));
  write_recent(store, {letter_key, "", "key", 0, bytes_of({key})});
  return key;
}

}  // namespace

LetterWriter::LetterWriter(Database& store) : store_(store), hasher_(key_of(store)) {}

void LetterWriter::write(const Letter& sent, Timestamp sent_at, Timestamp now) {
  if (sent.recipients.size() > kMostRecipients || sent_at < now - kCorrespondentKept) return;
  const std::string address = AddressPatterns(sent.sender).mailbox();
  std::vector<uint64_t> of_letter = {hasher_.sent(sent.message_id)};
  for (const std::string& recipient : sent.recipients) {
    write_row(correspondent, sent.user,
              {hasher_.wrote_to(address, recipient), hasher_.wrote_to(sent.user, recipient)}, sent_at);
    of_letter.push_back(hasher_.sent_to(sent.message_id, recipient));
  }
  if (!sent.message_id.empty() && sent_at >= now - kLetterKept)
    write_row(letter, sent.user, of_letter, sent_at);
}

void LetterWriter::write_published(std::string_view message_id, Timestamp now) {
  write_row(letter, "", {hasher_.published(message_id)}, now);
}

// A client may send one letter in several goes, so a row is named by all that it holds.
void LetterWriter::write_row(RecentRow::Kind kind, const std::string& user,
                             const std::vector<uint64_t>& hashes, Timestamp at) {
  const std::string value = bytes_of(hashes);
  const RecentRow row{kind, user, digest_of(value).substr(0, 16), at, value};
  if (time_of_row(store_, row) < at - kDay) write_recent(store_, row);
}

void expire_letters(Database& store, Timestamp now) {
  const Timestamp today = now - now % kDay;
  for (const auto& [kind, kept] :
       {std::pair(letter, kLetterKept), std::pair(correspondent, kCorrespondentKept)}) {
    for (const RecentRow& row :
         select_recent(store, "SELECT * FROM recent WHERE kind = $1 AND learned_at < $2",
                       {static_cast<int64_t>(kind), today - kept}))
      remove_recent(store, row);
  }
}

void CorrespondentsBuilder::add(const RecentRow& row) {
  if (row.kind != letter_key && row.kind != letter && row.kind != correspondent) return;
  ByteReader reader(row.value);
  for (size_t left = row.value.size() / sizeof(uint64_t); left > 0; --left) {
    if (row.kind == letter_key) {
      earlier_ = earlier_.with(LetterHasher(reader.get<uint64_t>()));
    } else {
      hashes_.push_back(reader.get<uint64_t>());
    }
  }
}

}  // namespace nbmilter
