#include "core/os/page_buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>
#include <utility>

#include "core/os/platform.h"

namespace nbmilter {
namespace {

constexpr size_t kHugePage = 2 << 20;

}  // namespace

PageBuffer::PageBuffer(size_t size)
    : size_(size),
      mapping_(mmap(nullptr, mapped_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<char*>(mapping_) + -reinterpret_cast<uintptr_t>(mapping_) % kHugePage;
  ask_for_huge_pages(data_, size_);
}

PageBuffer::PageBuffer(PageBuffer&& other) noexcept
    : size_(other.size_), mapping_(std::exchange(other.mapping_, nullptr)), data_(other.data_) {}

PageBuffer::~PageBuffer() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_size());
}

size_t PageBuffer::mapped_size() const {
  return size_ + kHugePage;
}

}  // namespace nbmilter
