#include "core/store/migration.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/codec/packing.h"
#include "core/mail/excerpter.h"
#include "core/mail/identity.h"
#include "core/mail/unwrapping.h"
#include "core/mail/version1/former_id.h"
#include "core/os/ordered_pool.h"
#include "core/store/forgetting.h"
#include "core/store/generations.h"

namespace nbmilter {
namespace {

constexpr size_t kBatchSize = 64;

struct Renamed {
  std::string id;
  int64_t sent_at = 0;
};

using NewIds = std::unordered_map<std::string, Renamed>;

void note_former_id(Database& store, std::string_view former_id, std::string_view id) {
  store.execute("INSERT INTO former_ids VALUES ($1, $2) ON CONFLICT DO NOTHING", {former_id, id});
}

// Its label comes later.
Lesson converted(const Database& store, std::string_view id, std::string_view packed) {
  const Excerpt excerpt{unpack(packed, kMaxRecordBytes).value_or("")};
  if (digest_of(excerpt.bytes) != id)
    store.fail_as_damaged(fmt::format("the text of message {} is corrupt", id));
  Lesson lesson = Lesson::of(record_from_version1(excerpt), Label::ham, {}, false, 0);
  lesson.former_id = version1::former_id(excerpt);
  return lesson;
}

// Each text is deleted as it is read, so that its record can take its place in the file.
NewIds convert_texts(Database& store) {
  std::vector<std::string> ids;
  store.query("SELECT id FROM texts", {}, [&](const Row& row) { ids.push_back(row.text(0)); });
  NewIds new_ids;
  OrderedPool pool;
  for (size_t first = 0; first < ids.size(); first += kBatchSize) {
    std::vector<std::pair<std::string, std::string>> texts;
    for (size_t at = first; at < std::min(ids.size(), first + kBatchSize); ++at) {
      store.query("DELETE FROM texts WHERE id = $1 RETURNING excerpt", {ids[at]},
                  [&](const Row& row) { texts.emplace_back(ids[at], row.bytes(0)); });
    }
    pool.add([&, texts = std::move(texts)] {
      OrderedPool::Steps steps;
      for (const auto& text : texts) {
        steps.emplace_back([&, id = text.first, lesson = converted(store, text.first, text.second)] {
          write_record(store, lesson.entry.id, lesson.packed_record);
          note_former_id(store, lesson.former_id, lesson.entry.id);
          new_ids[id] = {lesson.entry.id, lesson.entry.sent_at};
        });
      }
      return steps;
    });
  }
  pool.finish();
  return new_ids;
}

// Copies of one message that had two ids become one, and its labels merge as they would have.
void convert_labels(Database& store, std::vector<Entry> labels, const NewIds& new_ids) {
  std::ranges::sort(labels, {}, &Entry::seen_at);
  for (Entry& entry : labels) {
    const auto found = new_ids.find(entry.id);
    if (found == new_ids.end())
      store.fail_as_damaged(fmt::format("the text of message {} is missing", entry.id));
    entry.id = found->second.id;
    entry.sent_at = found->second.sent_at;
    write_label(store, entry);
  }
}

// A forgotten message keeps its former id. One that was reported again since has its new one as well.
void convert_forgotten(Database& store, const NewIds& new_ids) {
  std::vector<std::pair<std::string, Timestamp>> forgotten;
  store.query("SELECT id, forgotten_at FROM forgotten", {},
              [&](const Row& row) { forgotten.emplace_back(row.text(0), row.integer(1)); });
  for (const auto& [id, at] : forgotten) {
    note_former_id(store, id, id);
    if (const auto found = new_ids.find(id); found != new_ids.end()) bar(store, found->second.id, at);
  }
}

void convert_members(Database& store, const NewIds& new_ids) {
  for (const Generation& generation : read_generations(store).kept) {
    const Members before = read_members(store, generation);
    std::vector<Entry> members;
    for (const auto& [former_id, renamed] : new_ids) {
      if (const auto label = before.label_of(former_id))
        members.push_back({.id = renamed.id, .label = *label, .user = {}});
    }
    store.execute("UPDATE generations SET members = $2 WHERE id = $1",
                  {generation.id, Blob{pack_keys(Members(members).keys())}});
  }
}

}  // namespace

Record record_from_version1(const Excerpt& excerpt) {
  Record record = unwrapped(make_record(version1::without_sizes(excerpt.bytes)), {});
  record.limits.add(Limits::from_names(excerpt.field("X-Nbmilter-Limits")));
  return record;
}

void migrate_from_version1(Database& store, const std::function<void()>& create_tables) {
  store.execute("ALTER TABLE labels ADD COLUMN review BIGINT NOT NULL DEFAULT 0");
  std::vector<Entry> labels = list_labels(store);
  store.execute("DROP TABLE labels");
  create_tables();
  const NewIds new_ids = convert_texts(store);
  store.execute("DROP TABLE texts");
  convert_labels(store, std::move(labels), new_ids);
  convert_forgotten(store, new_ids);
  convert_members(store, new_ids);
}

}  // namespace nbmilter
