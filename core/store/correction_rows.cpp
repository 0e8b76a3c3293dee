#include "core/store/correction_rows.h"

#include "core/codec/bytes.h"

namespace nbmilter {
namespace {

constexpr auto kCorrection = RecentRow::Kind::correction;
// Each trim makes every host read all the rows again, so it goes well below the limit.
constexpr int64_t kMostForOneUser = 25'000;
constexpr size_t kLeftAfterTrim = 20'000;

}  // namespace

RecentRow correction_row(const Entry& report, const Record& record) {
  const Message message = read_message(record);
  Fingerprint print = Fingerprint::outline_of(message, Author::of(message));
  print.complete(message);
  ByteWriter writer;
  writer.put(report.label);
  writer.put(print);
  return {kCorrection, report.user, report.id, report.seen_at, writer.take()};
}

std::optional<Correction> correction_in(const RecentRow& row) {
  if (row.kind != kCorrection || row.value.size() != 1 + sizeof(Fingerprint)) return std::nullopt;
  ByteReader reader(row.value);
  const Label label = reader.get<uint8_t>() != 0 ? Label::spam : Label::ham;
  return make_correction(reader.get<Fingerprint>(), row.user, label, row.serial);
}

std::optional<RecentRow> find_correction(Database& store, int64_t serial) {
  std::vector<RecentRow> rows = select_recent(store, "SELECT * FROM recent WHERE serial = $1", {serial});
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

std::vector<RecentRow> list_corrections(Database& store, std::string_view user) {
  return select_recent(store, "SELECT * FROM recent WHERE kind = $1 AND reporter = $2 ORDER BY serial DESC",
                       {static_cast<int64_t>(kCorrection), user});
}

void remove_correction(Database& store, const Entry& report) {
  if (report.reported) remove_recent(store, {kCorrection, report.user, report.id, 0, {}});
}

void trim_corrections(Database& store) {
  std::vector<std::string> users;
  store.query("SELECT reporter FROM recent WHERE kind = $1 GROUP BY reporter HAVING count(*) > $2",
              {static_cast<int64_t>(kCorrection), kMostForOneUser},
              [&](const Row& row) { users.push_back(row.text(0)); });
  for (const std::string& user : users) {
    const std::vector<RecentRow> rows = list_corrections(store, user);
    for (const RecentRow& row : std::span(rows).subspan(kLeftAfterTrim)) remove_recent(store, row);
  }
}

}  // namespace nbmilter
