// Values and arrays as bytes, in the host's byte order.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/failure.h"

namespace nbmilter {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

// Arrays start on a cache line, so that they can be used where they lie.
inline constexpr size_t kArrayAlignment = 64;

// A T must have no padding: the same tables must give the same bytes.
class ByteWriter {
 public:
  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put_text(std::string_view text) {
    put(static_cast<uint32_t>(text.size()));
    bytes_ += text;
  }
  template <class T>
  void put_array(std::span<const T> values) {
    put(static_cast<uint64_t>(values.size()));
    bytes_.append(-bytes_.size() % kArrayAlignment, '\0');
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Reads what a ByteWriter wrote, as views of `bytes`. Throws Failure past their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  template <class T>
  T get() {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
    T value;
    std::memcpy(&value, take(1, sizeof value), sizeof value);
    return value;
  }
  std::string_view get_text() {
    const auto size = get<uint32_t>();
    return {take(size, 1), size};
  }
  template <class T>
  std::span<const T> get_array() {
    const auto count = get<uint64_t>();
    take(-at_ % kArrayAlignment, 1);
    return {reinterpret_cast<const T*>(take(count, sizeof(T))), count};
  }

 private:
  const char* take(size_t count, size_t size) {
    if (count > (bytes_.size() - at_) / size) throw Failure(EX_DATAERR, "it ends too early");
    const char* start = bytes_.data() + at_;
    at_ += count * size;
    return start;
  }

  std::string_view bytes_;
  size_t at_ = 0;
};

}  // namespace nbmilter
