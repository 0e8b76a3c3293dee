#include "daemon/doctor/postfix_tables.h"

#include <algorithm>

#include "core/os/child.h"
#include "core/text/ascii.h"
#include "daemon/site/held_mail.h"

namespace nbmilter {
namespace {

constexpr std::string_view kSeparators = ", \t";

bool is_one_of(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::ranges::contains(types, type);
}

std::string_view without_braces(std::string_view item) {
  return item.starts_with('{') && item.ends_with('}') ? trim(item.substr(1, item.size() - 2)) : item;
}

// Empty if postmap fails, which is also how it says that a key is not there.
std::optional<std::vector<std::string>> postmap_lines(const std::string& config_folder,
                                                      std::vector<std::string> words) {
  ChildOutput output(postfix_command("postmap", config_folder, std::move(words)));
  std::vector<std::string> lines;
  while (std::optional<std::string> line = output.line()) lines.push_back(std::move(*line));
  return output.has_succeeded() ? std::optional(std::move(lines)) : std::nullopt;
}

// A line that starts with a space continues the one before.
std::vector<std::string> logical_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    if (lines.empty() || !is_space(line.front())) lines.emplace_back();
    lines.back() += line;
  }
  return lines;
}

// A regular expression may hold spaces.
PostfixTable::Entry entry_in(std::string_view rule) {
  const size_t pattern_end = rule.starts_with('/') ? rule.find('/', 1) : 0;
  const size_t key_end = std::min(rule.find_first_of(" \t", pattern_end), rule.size());
  return {std::string(rule.substr(0, key_end)), std::string(trim(rule.substr(key_end)))};
}

}  // namespace

std::vector<std::string> postfix_command(std::string_view program, const std::string& config_folder,
                                         std::vector<std::string> arguments) {
  if (!config_folder.empty()) arguments.insert(arguments.begin(), {"-c", config_folder});
  arguments.insert(arguments.begin(), std::filesystem::path(kPostconf).replace_filename(program));
  return arguments;
}

std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items;
  for (size_t end = 0, start = 0;
       (start = list.find_first_not_of(kSeparators, end)) != std::string_view::npos;) {
    end = start;
    for (int depth = 0; end < list.size() && (depth > 0 || !kSeparators.contains(list[end])); ++end) {
      if (list[end] == '{') ++depth;
      if (list[end] == '}') --depth;
    }
    items.emplace_back(without_braces(list.substr(start, end - start)));
  }
  return items;
}

PostfixTable::PostfixTable(std::string name, std::string config_folder)
    : name_(std::move(name)), config_folder_(std::move(config_folder)) {
  // proxymap(8) serves the same table, but only while Postfix runs.
  if (name_.starts_with("proxy:")) name_.erase(0, name_.find(':') + 1);
  std::string_view rest = name_;
  type_ = take_until(rest, ':');
  source_ = rest;
}

bool PostfixTable::is_indexed() const {
  return is_one_of(type_, {"hash", "btree", "lmdb", "cdb", "dbm", "sdbm"});
}

std::optional<std::string> PostfixTable::find(const std::string& key) const {
  const auto lines = postmap_lines(config_folder_, {"-q", key, name_});
  return !lines || lines->empty() ? std::nullopt : std::optional(lines->front());
}

std::optional<std::vector<PostfixTable::Entry>> PostfixTable::entries() const {
  if (type_ == "static") return std::vector<Entry>{{"", std::string(without_braces(source_))}};
  std::optional<std::vector<std::string>> rules;
  if (is_indexed() || type_ == "inline") {
    rules = postmap_lines(config_folder_, {"-s", name_});
  } else if (is_one_of(type_, {"cidr", "regexp", "pcre", "texthash"})) {
    rules =
        source_.starts_with('{') ? list_items(without_braces(source_)) : logical_lines(read_file(source_));
  }
  if (!rules) return std::nullopt;
  std::vector<Entry> entries;
  for (const std::string& rule : *rules) {
    Entry entry = entry_in(rule);
    if (!is_one_of(lower_case(entry.key), {"if", "endif"})) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace nbmilter
