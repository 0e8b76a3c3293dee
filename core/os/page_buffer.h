#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace nbmilter {

// Zeroed memory for a large table. It asks for huge pages, which make random look-ups cheaper, and goes
// straight back to the system when freed, so that reloads leave the heap as it was.
class PageBuffer {
 public:
  explicit PageBuffer(size_t size);
  PageBuffer(PageBuffer&& other) noexcept;
  ~PageBuffer();

  std::string_view view() const { return {data_, size_}; }
  template <class T = char>
  std::span<T> span() {
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

 private:
  size_t mapped_size() const;

  size_t size_;
  void* mapping_;
  char* data_;
};

}  // namespace nbmilter
