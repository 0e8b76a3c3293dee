#include "core/evaluation/table.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/json.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

using Row = std::vector<std::string>;

// The column names, then the rows, all printable.
std::vector<Row> lines_of(const Table& table) {
  std::vector<Row> lines(1);
  for (const Table::Column& column : table.columns) lines.front().push_back(column.name);
  for (const Row& row : table.rows) {
    Row& line = lines.emplace_back();
    for (const std::string& cell : row) line.push_back(printable(cell));
  }
  return lines;
}

size_t terminal_width(std::string_view text) {
  size_t width = 0;
  for (size_t at = 0; at < text.size();) {
    const int32_t kind = u_getIntPropertyValue(next_character(text, at), UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

void cut_to_width(std::string& text, size_t width) {
  if (terminal_width(text) <= width) return;
  size_t at = 0;
  while (terminal_width(std::string_view(text).substr(at)) >= width) next_character(text, at);
  text.replace(0, at, "…");
}

// Takes from the widest column that may be cut, a character at a time.
void narrow(const Table& table, std::vector<size_t>& widths, size_t width) {
  constexpr size_t kLeastWidth = 8;
  const auto spare = [&](size_t at) { return table.columns[at].may_be_cut ? widths[at] : 0; };
  for (size_t total = std::accumulate(widths.begin(), widths.end(), 2 * (widths.size() - 1)); total > width;
       --total) {
    size_t widest = 0;
    for (size_t at = 1; at < widths.size(); ++at) widest = spare(at) > spare(widest) ? at : widest;
    if (spare(widest) <= kLeastWidth) return;
    --widths[widest];
  }
}

std::string csv_text(std::string_view text) {
  std::string cell = trim(text).find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of("\",; ") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string Table::text(size_t width) const {
  std::vector<Row> lines = lines_of(*this);
  std::vector<size_t> widths(columns.size());
  for (const Row& line : lines) {
    for (size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], terminal_width(line[at]));
  }
  narrow(*this, widths, width);
  std::string text;
  for (Row& line : lines) {
    for (size_t at = 0; at < widths.size(); ++at) {
      cut_to_width(line[at], widths[at]);
      const std::string padding(widths[at] - terminal_width(line[at]), ' ');
      text += columns[at].is_number ? padding + line[at] : line[at] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string Table::html() const {
  std::string html = "<div class=table><table>\n";
  std::string_view tag = "th";
  for (const Row& line : lines_of(*this)) {
    html += "<tr>";
    for (size_t at = 0; at < columns.size(); ++at) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, columns[at].is_number ? " class=number" : "",
                          html_escaped(line[at]));
    }
    html += "</tr>\n";
    tag = "td";
  }
  return html + "</table></div>\n";
}

std::string Table::csv() const {
  std::string csv;
  for (const Row& line : lines_of(*this)) {
    for (size_t at = 0; at < columns.size(); ++at) {
      csv += columns[at].is_number ? line[at] : csv_text(line[at]);
      csv += at + 1 < columns.size() ? ',' : '\n';
    }
  }
  return csv;
}

std::string Table::json() const {
  std::string lines;
  for (const auto& row : rows) {
    Json object;
    for (size_t at = 0; at < columns.size(); ++at)
      object[columns[at].name] =
          columns[at].is_number ? Json::parse(row[at].empty() ? "null" : row[at]) : Json(row[at]);
    lines += json_line(object);
  }
  return lines;
}

}  // namespace nbmilter
