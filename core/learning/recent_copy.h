// The file `recent` in state_dir: this host's copy of the store's recent rows, for when the store is out of
// reach.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "core/store/recent_rows.h"

namespace nbmilter {

class RecentCopy {
 public:
  explicit RecentCopy(const std::filesystem::path& state_dir) : path_(state_dir / "recent") {}

  // Calls `visit` with each row, and returns how far they go. If the file is cut or damaged, the rows before
  // that are still visited, but the position is that of no store.
  RecentPosition read(const std::function<void(const RecentRow&)>& visit) const;

  // These rows bring the copy from `serial_before` to `position`. Throws Failure.
  void append(int64_t serial_before, std::span<const RecentRow> rows, RecentPosition position) const;
  void remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace nbmilter
