#pragma once

#include <string>
#include <vector>

namespace nbmilter {

// Cells may hold any text from mail; each rendering escapes it.
struct Table {
  struct Column {
    std::string name;
    bool is_number = true;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;

  std::string text() const;
  std::string html() const;
  // Text that a spreadsheet would run as a formula gets a leading apostrophe.
  std::string csv() const;
  // One object a row.
  std::string json() const;
};

}  // namespace nbmilter
