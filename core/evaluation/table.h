#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nbmilter {

// Cells may hold any text from mail; each rendering escapes it.
struct Table {
  struct Column {
    std::string name;
    bool is_number = true;
    bool may_be_cut = false;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;

  // Cells that may be cut lose their start, until a line fits `width`.
  std::string text(size_t width = SIZE_MAX) const;
  std::string html() const;
  // Text that a spreadsheet would run as a formula gets a leading apostrophe.
  std::string csv() const;
  // One object a row. An empty number is null.
  std::string json() const;
};

}  // namespace nbmilter
