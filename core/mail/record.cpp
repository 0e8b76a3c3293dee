#include "core/mail/record.h"

#include "core/codec/bytes.h"
#include "core/codec/packing.h"
#include "core/mail/identity.h"

namespace nbmilter {
namespace {

constexpr uint8_t kVersion = 1;

}  // namespace

std::string Record::id() const {
  return identify(excerpt);
}

std::string pack_record(const Record& record) {
  ByteWriter writer;
  writer.put(kVersion);
  writer.put_text(record.limits.names());
  writer.put_text(record.excerpt.bytes);
  writer.put_text(record.arrival ? record.arrival->text() : "");
  return pack(writer.take());
}

std::optional<Record> unpack_record(std::string_view packed) try {
  const std::string bytes = unpack(packed, kMaxRecordBytes).value_or("");
  ByteReader reader(bytes);
  if (reader.get<uint8_t>() != kVersion) return std::nullopt;
  Record record;
  record.limits = Limits::from_names(reader.get_text());
  record.excerpt.bytes = reader.get_text();
  if (const std::string_view arrival = reader.get_text(); !arrival.empty())
    record.arrival = Arrival::parse(arrival);
  return record;
} catch (const Failure&) {
  return std::nullopt;
}

}  // namespace nbmilter
