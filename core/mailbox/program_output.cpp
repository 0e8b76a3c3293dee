#include "core/mailbox/program_output.h"

#include <array>
#include <utility>

#include "core/mailbox/file_start.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kLongestLine = 1024;
// A line, doveadm's fields after it and the start of the next header fit in this.
constexpr size_t kLookahead = 8192;
constexpr int kMostFetchedFields = 24;

constexpr std::string_view kContents = "*** MESSAGE CONTENTS ";
constexpr std::string_view kText = "text:\n";
constexpr std::string_view kPageBreak = "\f\n";

// Those with a value of one line. A name that ends in a dot starts several.
constexpr auto kFetchFields = std::to_array<std::string_view>(
    {"uid", "guid", "seq", "modseq", "user", "flags", "mailbox", "mailbox-guid", "refcount", "storageid",
     "date.", "size.", "hdr.", "pop3."});

bool starts_with_fetch_field(std::string_view text, std::string_view separator) {
  const std::string_view name = text.substr(0, text.substr(0, kLongestLine).find_first_of(":=\t \n"));
  return text.substr(name.size()).starts_with(separator) &&
         std::ranges::any_of(kFetchFields, [&](std::string_view known) {
           return known.ends_with('.') ? name.starts_with(known) : name == known;
         });
}

// What doveadm prints between two messages: other fields, a page break, with -A the user's name, and "text:".
struct Gap {
  size_t size = 0;
  bool leads_to_text = false;
};

Gap gap_at(std::string_view text, bool may_name_user) {
  std::string_view rest = text;
  for (int lines = 0; lines < kMostFetchedFields && !rest.empty(); ++lines) {
    if (rest.starts_with(kText)) return {text.size() - rest.size() + kText.size(), true};
    const bool is_break = rest.starts_with(kPageBreak);
    const bool is_field = starts_with_fetch_field(rest, ":");
    if (!is_break && !is_field && !may_name_user) return {};
    const std::string_view line = take_until(rest, '\n');
    if (!is_break && !is_field && (line.empty() || line.find_first_of(": \t") != std::string_view::npos))
      return {};
    may_name_user = is_break;
  }
  return {rest.empty() ? text.size() : 0, false};
}

// doveadm adds no line feed to a message that lacks its last. Returns where in `line` a gap may start.
size_t glued_gap_in(std::string_view line) {
  if (line.ends_with(kPageBreak)) return line.size() - kPageBreak.size();
  const bool is_glued = line.size() > kText.size() && line.ends_with(kText) && !line.ends_with(" text:\n");
  return is_glued ? line.size() - kText.size() : 0;
}

}  // namespace

bool is_postcat_output(std::string_view first_bytes) {
  return first_bytes.starts_with("*** ENVELOPE RECORDS ");
}

bool is_doveadm_output(std::string_view first_bytes) {
  return gap_at(first_bytes.substr(0, kLookahead), true).leads_to_text;
}

bool is_other_doveadm_output(std::string_view first_bytes) {
  if (first_bytes.starts_with("[{\"")) return first_bytes.substr(0, kLongestLine).contains("\"text\":\"");
  for (const std::string_view separator : {"=", "\t"}) {
    if (starts_with_fetch_field(first_bytes, separator) &&
        first_bytes.substr(0, kLongestLine).contains("text"))
      return true;
  }
  if (first_bytes.starts_with("text=") || first_bytes.starts_with("text\n")) return true;
  std::string_view rest = first_bytes.substr(0, kLookahead);
  if (field_name(rest).empty() && !rest.starts_with('\n')) take_until(rest, '\n');  // the user's name
  for (int lines = 0; lines < kMostFetchedFields && starts_with_fetch_field(rest, ":"); ++lines) {
    take_until(rest, '\n');
  }
  return rest.starts_with("text:\r\n") || rest.starts_with("hdr:\n") || rest.starts_with("body:\n") ||
         rest.starts_with("text.utf8:\n");
}

void OutputSplitter::feed(std::string_view bytes) {
  if (has_given_up_) return;
  pending_ += bytes;
  consume(kLookahead);
}

bool OutputSplitter::finish() {
  consume(0);
  if (has_message_ && may_end_here()) receiver_.end_message(true, true);
  return has_message_ && may_end_here() && !has_given_up_;
}

void OutputSplitter::begin_message() {
  if (std::exchange(has_message_, true)) receiver_.end_message(true, false);
}

void OutputSplitter::consume(size_t held_back) {
  std::string_view rest = pending_;
  while (rest.size() > held_back && !has_given_up_) {
    // A long line goes in halves, so that its last piece is never too short to be recognised.
    const size_t line_feed = rest.substr(0, kLongestLine).find('\n');
    const size_t size = line_feed == std::string_view::npos ? kLongestLine / 2 : line_feed + 1;
    const size_t taken = take(rest.substr(0, size), rest.substr(0, kLookahead), at_line_start_);
    at_line_start_ = rest[taken - 1] == '\n';
    rest.remove_prefix(taken);
  }
  pending_.erase(0, pending_.size() - rest.size());
}

// The closing line holds the queue file's name, which the sender cannot know, so no body can end early.
size_t PostcatSplitter::take(std::string_view line, std::string_view ahead, bool at_line_start) {
  if (!last_line_.empty()) {
    if (at_line_start && line == last_line_) {
      last_line_.clear();
    } else {
      receiver_.append(line);
    }
  } else if (at_line_start && line.starts_with(kContents)) {
    const std::string_view first_field = field_name(ahead.substr(line.size()));
    // With -v each line starts with its record's type, as in "regular_text:".
    if (first_field.empty() ||
        std::ranges::all_of(first_field, [](char c) { return is_lower(c) || c == '_'; })) {
      give_up();
    } else {
      begin_message();
      last_line_ = "*** HEADER EXTRACTED " + std::string(line.substr(kContents.size()));
    }
  }
  return line.size();
}

size_t DoveadmSplitter::take(std::string_view line, std::string_view ahead, bool at_line_start) {
  const bool is_first = std::exchange(at_start_, false);
  const size_t start = is_first ? 0 : glued_gap_in(line);
  const Gap gap = start > 0 || at_line_start ? gap_at(ahead.substr(start), is_first) : Gap();
  const size_t end = start + gap.size;
  const bool begins = gap.leads_to_text && (is_first || starts_with_header(ahead.substr(end)));
  const bool ends_all = !gap.leads_to_text && gap.size > 0 && ahead.size() < kLookahead;
  if (!begins && !ends_all) {
    receiver_.append(line);
    return line.size();
  }
  receiver_.append(line.substr(0, start));
  if (begins) begin_message();
  return end;
}

}  // namespace nbmilter
