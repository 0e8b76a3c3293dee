#include "core/history/row.h"

#include <array>

#include "core/codec/bytes.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxValueBytes = 256;   // RFC 5321's limit for a path
constexpr size_t kMaxRecipients = 1000;  // Postfix's default limit

constexpr std::array kTexts = {&HistoryRow::queue_id, &HistoryRow::client,  &HistoryRow::client_name,
                               &HistoryRow::helo,     &HistoryRow::login,   &HistoryRow::sender,
                               &HistoryRow::from,     &HistoryRow::verdict, &HistoryRow::action,
                               &HistoryRow::would,    &HistoryRow::reason,  &HistoryRow::limits,
                               &HistoryRow::model};

// The end is kept, since the domain says the most.
void cut(std::string& value) {
  if (value.size() > kMaxValueBytes) value.replace(0, value.size() - kMaxValueBytes + 3, "...");
}

}  // namespace

std::optional<double> HistoryRow::score() const {
  if (shares.empty()) return std::nullopt;
  double sum = 0;
  for (const auto& [name, log_odds] : shares) sum += log_odds;
  return sum;
}

void cut_to_size(HistoryRow& row) {
  for (const auto text : kTexts) cut(row.*text);
  if (row.recipients.size() > kMaxRecipients) row.recipients.resize(kMaxRecipients);
  for (std::string& recipient : row.recipients) cut(recipient);
}

std::string pack_row(const HistoryRow& row) {
  ByteWriter writer;
  for (const auto text : kTexts) writer.put_text(row.*text);
  writer.put(static_cast<uint16_t>(row.recipients.size()));
  for (const std::string& recipient : row.recipients) writer.put_text(recipient);
  writer.put(static_cast<uint16_t>(row.shares.size()));
  for (const auto& [name, log_odds] : row.shares) {
    writer.put_text(name);
    writer.put(log_odds);
  }
  return writer.take();
}

HistoryRow unpack_row(std::string_view packed) {
  ByteReader reader(packed);
  HistoryRow row;
  for (const auto text : kTexts) row.*text = reader.get_text();
  row.recipients.resize(reader.get<uint16_t>());
  for (std::string& recipient : row.recipients) recipient = reader.get_text();
  row.shares.resize(reader.get<uint16_t>());
  for (auto& [name, log_odds] : row.shares) {
    name = reader.get_text();
    log_odds = reader.get<double>();
  }
  return row;
}

}  // namespace nbmilter
