#include "config/value.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// The deepest setting is a map of maps of lists. The limit also ends an alias that holds itself.
constexpr int kMaxNesting = 4;
constexpr const char* kLineForm = "write each setting as `name: value`, with a space after the colon";

Value convert(const YAML::Node& node, const std::string& key, int line, int depth) {
  Value value{Value::Shape::blank, line, key, {}, {}};
  if (depth > kMaxNesting) value.refuse("it is nested too deeply");
  if (node.IsScalar()) {
    value.shape = Value::Shape::text;
    value.text = trim(node.Scalar());
  } else if (node.IsSequence()) {
    value.shape = Value::Shape::list;
    for (const YAML::Node& item : node) {
      value.children.push_back(convert(item, key, item.IsNull() ? line : item.Mark().line + 1, depth + 1));
    }
  } else if (node.IsMap()) {
    value.shape = Value::Shape::map;
    std::map<std::string, int> lines;
    for (const auto& entry : node) {
      Value child = convert(entry.second, entry.first.Scalar(), entry.first.Mark().line + 1, depth + 1);
      // The parser takes a last line with no ": " in it for a key.
      if (child.key.find_first_of(":=") != std::string::npos) throw BadValue(child.line, kLineForm);
      if (const auto [first, is_new] = lines.emplace(child.key, child.line); !is_new) {
        child.refuse(fmt::format("it is already set on line {}", first->second));
      }
      value.children.push_back(std::move(child));
    }
  }
  return value;
}

// The parser's own words seldom name the slip. The line is not quoted, since it may hold a password.
std::string advice_on(std::string_view text, int line_number) {
  for (int skipped = 1; skipped < line_number; ++skipped) take_until(text, '\n');
  const std::string_view line = take_until(text, '\n');
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "indent with spaces, not tabs";
  }
  if (line.starts_with("```")) return "remove the ``` lines that came with the pasted text";
  if (line.find_first_of("*@[") != std::string_view::npos) {
    return "put quotes around a value that starts with *, @ or [, and close each bracket";
  }
  return fmt::format("on this line and the one before, {} and no indent", kLineForm);
}

// yaml-cpp would read a file of CR line ends as one long comment. No-break spaces come with pasted text.
std::string with_plain_white_space(std::string text) {
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  for (size_t at = 0; (at = text.find("\u00a0", at)) != std::string::npos;) text.replace(at, 2, " ");
  return text;
}

}  // namespace

void Value::refuse(std::string_view cause) const {
  throw BadValue(line, fmt::format("{}: {}", key, cause));
}

void Value::refuse_text(std::string_view cause) const {
  // A misindented `store` line runs into the value above it, and may hold a password.
  const size_t uri = text.find("://");
  refuse(fmt::format("\"{}{}\" {}", text.substr(0, uri), uri == std::string::npos ? "" : "...", cause));
}

const std::string& Value::single() const {
  if (shape == Shape::list || shape == Shape::map) {
    refuse("expected one value; put quotes around text that holds [ ], { } or a colon");
  }
  return text;
}

Value parse_yaml(const std::string& file_text) {
  const std::string text = with_plain_white_space(file_text);
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    const int line = error.mark.line + 1;
    throw BadValue(line, fmt::format("not valid YAML ({}); {}", error.msg, advice_on(text, line)));
  }
  Value settings;
  for (const YAML::Node& document : documents) {
    if (document.IsNull()) continue;
    const int line = document.Mark().line + 1;
    if (!document.IsMap()) throw BadValue(line, kLineForm);
    if (settings.shape == Value::Shape::map) {
      throw BadValue(line, "a second YAML document starts here; remove the `---` or `...` above it");
    }
    settings = convert(document, "", line, 0);
  }
  return settings;
}

}  // namespace nbmilter
