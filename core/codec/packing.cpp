#include "core/codec/packing.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

namespace nbmilter {
namespace {

constexpr int kFastestLevel = 1;
constexpr size_t kMaxKeyBytes = 256 << 20;

}  // namespace

std::string pack(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kFastestLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

std::optional<std::string> unpack(std::string_view packed, size_t max_size) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > max_size) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, packed.data(), packed.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

std::string pack_keys(std::span<const uint64_t> keys) {
  return pack({reinterpret_cast<const char*>(keys.data()), keys.size_bytes()});
}

std::optional<std::vector<uint64_t>> unpack_keys(std::string_view packed) {
  const std::optional<std::string> bytes = unpack(packed, kMaxKeyBytes);
  if (!bytes || bytes->size() % sizeof(uint64_t) != 0) return std::nullopt;
  std::vector<uint64_t> keys(bytes->size() / sizeof(uint64_t));
  std::ranges::copy(*bytes, reinterpret_cast<char*>(keys.data()));
  return keys;
}

}  // namespace nbmilter
