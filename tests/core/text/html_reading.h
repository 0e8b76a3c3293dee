#pragma once

#include <string>

#include "core/text/html_reader.h"

namespace nbmilter {

struct Reading {
  std::string text;
  HtmlFindings findings;
};

inline Reading read(std::string_view html, size_t piece = SIZE_MAX / 2) {
  VisibleText text(100000);
  HtmlReader reader(text);
  for (size_t at = 0; at < html.size(); at += piece) reader.feed(html.substr(at, piece));
  HtmlFindings findings = reader.finish();
  return {text.take(), std::move(findings)};
}

}  // namespace nbmilter
