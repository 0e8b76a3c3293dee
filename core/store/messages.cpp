#include "core/store/messages.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/store/correction_rows.h"
#include "core/store/forgetting.h"
#include "core/store/report_counts.h"

namespace nbmilter {
namespace {

// Neither database notices by itself when a bit has flipped.
int64_t checksum(const Entry& entry) {
  const std::string fields = fmt::format("{} {} {} {} {} {}", entry.id, entry.user, as_number(entry.reported),
                                         name_of(entry.label), entry.sent_at, entry.seen_at);
  return static_cast<int64_t>(XXH3_64bits(fields.data(), fields.size()));
}

int64_t checksum(std::string_view id, std::string_view packed_record) {
  return static_cast<int64_t>(
      XXH3_64bits_withSeed(packed_record.data(), packed_record.size(), XXH3_64bits(id.data(), id.size())));
}

std::vector<Entry> select_labels(Database& store, const char* sql, std::initializer_list<SqlValue> values) {
  std::vector<Entry> entries;
  store.query(sql, values, [&](const Row& row) {
    entries.push_back({.id = row.text(0),
                       .sent_at = row.integer(4),
                       .label = row.integer(3) != 0 ? Label::spam : Label::ham,
                       .user = row.text(1),
                       .reported = row.integer(2) != 0,
                       .learned_at = row.integer(5),
                       .seen_at = row.integer(6),
                       .review = static_cast<Review>(row.integer(8))});
    if (checksum(entries.back()) != row.integer(7)) {
      store.fail_as_damaged(fmt::format("the label of message {} is corrupt", row.bytes(0)));
    }
  });
  return entries;
}

// Empty if it is missing or damaged.
std::string packed_record(Database& store, std::string_view id) {
  std::string packed;
  store.query("SELECT record, checksum FROM records WHERE id = $1", {id}, [&](const Row& row) {
    if (checksum(id, row.bytes(0)) == row.integer(1)) packed = row.text(0);
  });
  return packed;
}

Record checked_record(const Database& store, std::string_view id, std::string_view packed) {
  std::optional<Record> record = unpack_record(packed);
  if (!record) store.fail_as_damaged(fmt::format("the text of message {} is corrupt", id));
  return std::move(*record);
}

bool is_barred(Database& store, const Entry& entry) {
  const Timestamp forgotten_at =
      store.integer("SELECT forgotten_at FROM forgotten WHERE id = $1", {entry.id});
  const bool is_later = entry.seen_at > forgotten_at || forgotten_at > current_time();
  return forgotten_at != 0 && !(entry.reported && is_later);
}

// Looks at what was said of the message before. A label from the future was given while a clock was wrong,
// and is moved to just before this one, which it would otherwise outrank until that day came. Returns the
// label that the same source gave.
std::optional<Label> make_way_for(Database& store, const Entry& entry) {
  std::optional<Label> before;
  for (Entry& earlier : select_labels(store, "SELECT * FROM labels WHERE id = $1", {entry.id})) {
    if (earlier.user == entry.user && earlier.reported == entry.reported) before = earlier.label;
    if (earlier.seen_at <= std::max(entry.seen_at, current_time())) continue;
    earlier.seen_at = entry.seen_at - 1;
    store.execute(
        "UPDATE labels SET learned_at = $4, seen_at = $5, checksum = $6 WHERE id = $1 AND reporter = $2 AND "
        "reported = $3",
        {earlier.id, earlier.user, as_number(earlier.reported), std::min(earlier.learned_at, earlier.seen_at),
         earlier.seen_at, checksum(earlier)});
  }
  return before;
}

}  // namespace

Lesson Lesson::of(const Record& record, Label label, std::string user, bool reported, Timestamp at) {
  return {{record.id(), record.excerpt.date().value_or(0), label, std::move(user), reported, at, at},
          pack_record(record)};
}

bool has_former_ids(Database& store) {
  return store.integer("SELECT count(*) FROM (SELECT 1 FROM former_ids LIMIT 1) AS first") != 0;
}

std::string stored_id(Database& store, const Lesson& lesson) {
  std::string id = lesson.entry.id;
  if (lesson.former_id.empty() || store.integer("SELECT count(*) FROM records WHERE id = $1", {id}) != 0)
    return id;
  store.query("SELECT id FROM former_ids WHERE former_id = $1", {lesson.former_id},
              [&](const Row& row) { id = row.text(0); });
  return id;
}

bool record(Database& store, const Lesson& lesson, Intake& intake) {
  Entry entry = lesson.entry;
  entry.id = stored_id(store, lesson);
  if (is_barred(store, entry)) {
    ++intake.forgotten;
    return false;
  }
  const bool is_new = write_record(store, entry.id, lesson.packed_record);
  const std::optional<Label> before = is_new ? std::nullopt : make_way_for(store, entry);
  const bool is_written = write_label(store, entry);
  // Hosts only add to what they hold, unless a row is removed.
  if (is_written && before && before != entry.label) remove_correction(store, entry);
  if (is_written && entry.reported && entry.review != Review::refused) {
    write_recent(store, correction_row(entry, checked_record(store, entry.id, lesson.packed_record)));
  }
  const bool is_news = is_written && before != entry.label;
  size_t& added = entry.label == Label::spam ? intake.new_spam : intake.new_ham;
  ++(is_new ? added : intake.known);
  if (before && is_news) ++intake.relabelled;
  return is_news;
}

void record_reports(Database& store, std::span<const Lesson> reports) {
  Transaction transaction(store, Access::append);
  Intake intake;
  ReportCounts counts;
  for (const Lesson& report : reports) {
    const Entry& entry = report.entry;
    if (!record(store, report, intake) || entry.user.empty()) continue;
    const size_t at = entry.user.rfind('@');
    ReportCount& count =
        counts[{local_day(entry.learned_at), at == std::string::npos ? "" : entry.user.substr(at + 1)}];
    ++(entry.label == Label::spam ? count.spam : count.ham);
  }
  add_report_counts(store, counts);
  transaction.commit();
}

bool write_record(Database& store, std::string_view id, std::string_view packed) {
  return store.execute("INSERT INTO records VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                       {id, checksum(id, packed), Blob{packed}}) != 0;
}

bool write_label(Database& store, const Entry& entry) {
  return store.execute(
             "INSERT INTO labels VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id, reporter, "
             "reported)"
             " DO UPDATE SET spam = $4, sent_at = $5, seen_at = $7, checksum = $8,"
             " learned_at = CASE WHEN labels.spam = $4 THEN labels.learned_at ELSE $6 END,"
             " review = CASE WHEN labels.spam = $4 THEN labels.review ELSE $9 END"
             " WHERE labels.seen_at < $7 OR (labels.seen_at = $7 AND labels.spam > $4)",
             {entry.id, entry.user, as_number(entry.reported), as_number(entry.label == Label::spam),
              entry.sent_at, entry.learned_at, entry.seen_at, checksum(entry),
              static_cast<int64_t>(entry.review)}) != 0;
}

void write_review(Database& store, const Entry& entry, Review review) {
  const size_t changed = store.execute(
      "UPDATE labels SET review = $5 WHERE id = $1 AND reporter = $2 AND reported = $3 AND spam = $4",
      {entry.id, entry.user, as_number(entry.reported), as_number(entry.label == Label::spam),
       static_cast<int64_t>(review)});
  // The postmaster's corrections are everybody's, so they stand and fall with their labels.
  if (changed == 0 || !entry.user.empty() || !entry.reported) return;
  if (review == Review::refused) return remove_correction(store, entry);
  write_recent(store, correction_row(entry, checked_record(store, entry.id, packed_record(store, entry.id))));
}

std::vector<Entry> list_labels(Database& store) {
  std::vector<Entry> labels = select_labels(store, "SELECT * FROM labels", {});
  // Here, since each database has an order of its own for text.
  std::ranges::sort(labels, {},
                    [](const Entry& entry) { return std::tie(entry.id, entry.user, entry.reported); });
  return labels;
}

std::vector<Entry> list_messages(Database& store) {
  return one_label_each(list_labels(store));
}

std::optional<Record> find_record(Database& store, std::string_view id) {
  return unpack_record(packed_record(store, id));
}

Intake copy_messages(Database& from, Database& to) {
  // Two stores hash correspondents under different keys, so a merge takes only the corrections that its
  // labels give.
  if (read_recent_position(to).serial == 0)
    for_each_recent(from, [&](const RecentRow& row) { write_recent(to, row); });
  std::vector<Entry> labels = list_labels(from);
  std::ranges::stable_sort(labels, {}, &Entry::seen_at);
  Intake intake;
  for (const Entry& entry : labels) {
    const Lesson lesson{entry, packed_record(from, entry.id)};
    checked_record(from, entry.id, lesson.packed_record);
    record(to, lesson, intake);
  }
  from.query("SELECT id, forgotten_at FROM forgotten", {},
             [&](const Row& row) { bar(to, row.bytes(0), row.integer(1)); });
  from.query("SELECT day, domain, ham, spam FROM report_counts", {}, [&](const Row& row) {
    to.execute("INSERT INTO report_counts VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
               {row.integer(0), row.bytes(1), row.integer(2), row.integer(3)});
  });
  from.query("SELECT former_id, id FROM former_ids", {}, [&](const Row& row) {
    to.execute("INSERT INTO former_ids VALUES ($1, $2) ON CONFLICT DO NOTHING", {row.bytes(0), row.bytes(1)});
  });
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
