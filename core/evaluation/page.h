#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// A dated HTML page that loads and runs nothing, with the style sheet for tables and charts. `body` is HTML.
std::string html_page(std::string_view title, std::string_view date, std::string_view body);

// What a page opens with, a line for each sentence.
std::string summary_paragraph(const std::vector<std::string>& sentences);

}  // namespace nbmilter
