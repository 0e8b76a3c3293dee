#include "core/learning/recent_copy.h"

#include <fcntl.h>

#include <fstream>

#include "core/codec/bytes.h"
#include "core/codec/packing.h"
#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxBatchBytes = 16 << 20;
constexpr RecentPosition kOfNoStore{-1, 0};

}  // namespace

RecentPosition RecentCopy::read(const std::function<void(const RecentRow&)>& visit) const try {
  RecentPosition position;
  std::ifstream file(path_, std::ios::binary);
  for (uint32_t size = 0; file.read(reinterpret_cast<char*>(&size), sizeof size);) {
    std::string packed(std::min<size_t>(size, kMaxBatchBytes), '\0');
    file.read(packed.data(), static_cast<std::streamsize>(packed.size()));
    const std::string bytes = unpack(packed, kMaxBatchBytes).value_or("");
    ByteReader reader(bytes);
    // Each batch says which one it follows, so a copy that lost its start is not taken for a whole one.
    if (reader.get<int64_t>() != position.serial) return kOfNoStore;
    position = reader.get<RecentPosition>();
    for (auto count = reader.get<uint32_t>(); count > 0; --count) {
      visit({reader.get<RecentRow::Kind>(), std::string(reader.get_text()), std::string(reader.get_text()),
             reader.get<Timestamp>(), std::string(reader.get_text()), reader.get<int64_t>()});
    }
  }
  return file.gcount() == 0 ? position : kOfNoStore;
} catch (const Failure&) {
  return kOfNoStore;
}

void RecentCopy::append(int64_t serial_before, std::span<const RecentRow> rows,
                        RecentPosition position) const {
  ByteWriter batch;
  batch.put(serial_before);
  batch.put(position);
  batch.put(static_cast<uint32_t>(rows.size()));
  for (const RecentRow& row : rows) {
    batch.put(row.kind);
    batch.put_text(row.user);
    batch.put_text(row.key);
    batch.put(row.learned_at);
    batch.put_text(row.value);
    batch.put(row.serial);
  }
  ByteWriter framed;
  framed.put_text(pack(batch.take()));
  write_all(open_file(path_, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW).get(), framed.take(), path_);
}

void RecentCopy::remove() const {
  std::filesystem::remove(path_);
}

}  // namespace nbmilter
