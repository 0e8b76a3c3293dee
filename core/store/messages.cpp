#include "core/store/messages.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxUserBytes = 320;

int64_t as_number(bool flag) {
  return flag ? 1 : 0;
}

// Neither database notices by itself when a bit of a label has flipped.
int64_t checksum(const Entry& entry) {
  const std::string fields = fmt::format("{} {} {} {} {} {}", entry.id, entry.user, as_number(entry.reported),
                                         name_of(entry.label), entry.sent_at, entry.seen_at);
  return static_cast<int64_t>(XXH3_64bits(fields.data(), fields.size()));
}

std::vector<Entry> list_labels(Database& store) {
  std::vector<Entry> entries;
  store.query(
      "SELECT id, sent_at, spam, reporter, reported, learned_at, seen_at, checksum FROM labels", {},
      [&](const Row& row) {
        entries.push_back({row.text(0), row.integer(1), row.integer(2) != 0 ? Label::spam : Label::ham,
                           row.text(3), row.integer(4) != 0, row.integer(5), row.integer(6)});
        if (checksum(entries.back()) != row.integer(7)) {
          store.fail_as_damaged(fmt::format("the label of message {} is corrupt", row.bytes(0)));
        }
      });
  return entries;
}

std::string packed_record(Database& store, std::string_view id) {
  std::string packed;
  store.query("SELECT excerpt FROM texts WHERE id = $1", {id}, [&](const Row& row) { packed = row.text(0); });
  return packed;
}

Record checked_record(const Database& store, std::string_view id, std::string_view packed) {
  std::optional<Record> record = unpack_record(packed);
  if (!record || record->id() != id)
    store.fail_as_damaged(fmt::format("the text of message {} is corrupt", id));
  return std::move(*record);
}

bool remove_unlabelled_text(Database& store, std::string_view id) {
  return store.execute("DELETE FROM texts WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM labels WHERE id = $1)",
                       {id}) != 0;
}

void bar(Database& store, std::string_view id, Timestamp at) {
  store.execute(
      "INSERT INTO forgotten VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET forgotten_at = $2"
      " WHERE forgotten.forgotten_at < $2",
      {id, at});
}

bool is_barred(Database& store, const Entry& entry) {
  const Timestamp forgotten_at =
      store.integer("SELECT forgotten_at FROM forgotten WHERE id = $1", {entry.id});
  return forgotten_at != 0 && !(entry.reported && entry.seen_at > forgotten_at);
}

bool contradicts_its_source(Database& store, const Entry& entry) {
  return store.integer(
             "SELECT count(*) FROM labels WHERE id = $1 AND reporter = $2 AND reported = $3 AND spam <> $4",
             {entry.id, entry.user, as_number(entry.reported), as_number(entry.label == Label::spam)}) != 0;
}

}  // namespace

std::string user_name(std::string_view name) {
  return printable(lower_case(utf8_prefix(name, kMaxUserBytes)));
}

Lesson Lesson::of(const Record& record, Label label, std::string user, bool reported, Timestamp at) {
  return {{record.id(), record.excerpt.date().value_or(0), label, std::move(user), reported, at, at},
          pack_record(record)};
}

void record(Database& store, const Lesson& lesson, Intake& intake) {
  const Entry& entry = lesson.entry;
  if (is_barred(store, entry)) {
    ++intake.forgotten;
    return;
  }
  const bool is_new = store.execute("INSERT INTO texts VALUES ($1, $2) ON CONFLICT DO NOTHING",
                                    {entry.id, Blob{lesson.packed_record}}) != 0;
  const bool contradicts = !is_new && contradicts_its_source(store, entry);
  const size_t written = store.execute(
      "INSERT INTO labels VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id, reporter, reported)"
      " DO UPDATE SET spam = $4, sent_at = $5, seen_at = $7, checksum = $8,"
      " learned_at = CASE WHEN labels.spam = $4 THEN labels.learned_at ELSE $6 END"
      " WHERE labels.seen_at < $7 OR (labels.seen_at = $7 AND labels.spam > $4)",
      {entry.id, entry.user, as_number(entry.reported), as_number(entry.label == Label::spam), entry.sent_at,
       entry.learned_at, entry.seen_at, checksum(entry)});
  size_t& added = entry.label == Label::spam ? intake.new_spam : intake.new_ham;
  ++(is_new ? added : intake.known);
  if (contradicts && written != 0) ++intake.relabelled;
}

void record_reports(Database& store, std::span<const Lesson> reports) {
  Transaction transaction(store, Access::append);
  Intake intake;
  for (const Lesson& report : reports) record(store, report, intake);
  transaction.commit();
}

std::vector<Entry> list_messages(Database& store) {
  std::vector<Entry> entries = list_labels(store);
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return std::tie(a.id, b.reported, b.seen_at, a.label, a.user) <
           std::tie(b.id, a.reported, a.seen_at, b.label, b.user);
  });
  std::vector<Entry> messages;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end =
        std::find_if(first, entries.end(), [&](const Entry& other) { return other.id != first->id; });
    const auto postmasters = std::find_if(first, end, [](const Entry& entry) { return entry.user.empty(); });
    first->vouched_for = postmasters != end && postmasters->label == first->label;
    messages.push_back(std::move(*std::exchange(first, end)));
  }
  std::ranges::stable_sort(messages, {}, &Entry::sent_at);
  return messages;
}

void expire(Database& store, std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    store.execute("DELETE FROM labels WHERE id = $1 AND (seen_at <= $2 OR reported < $3)",
                  {entry.id, entry.seen_at, as_number(entry.reported)});
    remove_unlabelled_text(store, entry.id);
  }
}

Forgetting forget_messages(Database& store, std::span<const std::string> ids, Timestamp now) {
  Forgetting done;
  for (const std::string& id : ids) {
    done.labels += store.execute("DELETE FROM labels WHERE id = $1", {id});
    if (remove_unlabelled_text(store, id)) ++done.messages;
    bar(store, id, now);
  }
  return done;
}

Forgetting forget_labels(Database& store, const LabelFilter& filter, Timestamp now) {
  std::vector<std::string> touched;
  store.query(
      "DELETE FROM labels WHERE learned_at >= $1 AND learned_at < $2 AND ($3 = 0 OR reporter = $4) RETURNING "
      "id",
      {filter.since, filter.until, as_number(filter.user.has_value()), filter.user.value_or("")},
      [&](const Row& row) { touched.push_back(row.text(0)); });
  Forgetting done{touched.size(), 0};
  for (const std::string& id : touched) {
    if (!remove_unlabelled_text(store, id)) continue;
    bar(store, id, now);
    ++done.messages;
  }
  return done;
}

Intake copy_messages(Database& from, Database& to) {
  Intake intake;
  for (const Entry& entry : list_labels(from)) {
    const Lesson lesson{entry, packed_record(from, entry.id)};
    checked_record(from, entry.id, lesson.packed_record);
    record(to, lesson, intake);
  }
  from.query("SELECT id, forgotten_at FROM forgotten", {},
             [&](const Row& row) { bar(to, row.bytes(0), row.integer(1)); });
  return intake;
}

Record StoreCorpus::record(size_t index) const {
  const std::string& id = entries_[index].id;
  std::unique_lock lock(store_mutex_);
  const std::string packed = packed_record(store_, id);
  lock.unlock();
  return checked_record(store_, id, packed);
}

}  // namespace nbmilter
