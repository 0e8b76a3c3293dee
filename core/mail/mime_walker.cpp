#include "core/mail/mime_walker.h"

#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxName = 200;
constexpr size_t kMaxBoundary = 1000;
// How much of a line decides what it is.
constexpr size_t kDelimiterSpan = kMaxBoundary + 24;
constexpr size_t kHeaderLineSpan = kMaxFieldBytes + 1024;

// Where the colon after a field's name is; 0 if the line is no field.
size_t find_colon(std::string_view line) {
  const auto is_name = [](char c) { return c > ' ' && c < 0x7f && c != ':'; };
  line = line.substr(0, kMaxName);
  size_t at = static_cast<size_t>(std::ranges::find_if_not(line, is_name) - line.begin());
  if (at == 0 || line.starts_with("--")) return 0;
  while (at < line.size() && (line[at] == ' ' || line[at] == '\t')) ++at;
  return at < line.size() && line[at] == ':' ? at : 0;
}

}  // namespace

MimeWalker::MimeWalker(MimeHandler& handler, size_t depth) : handler_(handler) {
  begin_entity(depth, depth > 0, false);
}

void MimeWalker::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    if (dropping_line_) {
      dropping_line_ = !bytes.contains('\n');
      take_until(bytes, '\n');
    } else if (state_ == State::header || !line_.empty() || (!mid_line_ && bytes.front() == '-')) {
      bytes.remove_prefix(gather_line(bytes));
    } else {
      bytes.remove_prefix(pass_body(bytes));
    }
  }
}

void MimeWalker::finish() {
  if (mid_line_ || !line_.empty()) feed("\n");
  while (state_ == State::header) end_header();
  if (state_ == State::body) handler_.end_body(entity_, false);
}

// Passes on all up to the next line that starts with a dash. Base64 has none, so it goes at memchr's speed.
size_t MimeWalker::pass_body(std::string_view bytes) {
  size_t dash = open_.empty() ? std::string_view::npos : bytes.find('-', 1);
  while (dash != std::string_view::npos && bytes[dash - 1] != '\n')
    dash = bytes.find('-', bytes.find('\n', dash));
  const std::string_view passed = bytes.substr(0, dash);
  emit(passed);
  return passed.size();
}

size_t MimeWalker::gather_line(std::string_view bytes) {
  const size_t span = state_ == State::header ? kHeaderLineSpan : kDelimiterSpan;
  std::string_view piece = bytes.substr(0, span - line_.size());
  const size_t line_feed = piece.front() == '\n' ? 0 : piece.find('\n');
  const bool is_whole = line_feed != std::string_view::npos;
  if (is_whole) piece = piece.substr(0, line_feed + 1);
  if (is_whole && line_.empty()) {
    take_line(piece);
  } else {
    line_ += piece;
    if (is_whole || line_.size() == span) take_line(std::exchange(line_, {}));
  }
  return piece.size();
}

// `line` ends in its line feed unless it is too long to hold.
void MimeWalker::take_line(std::string_view line) {
  const bool is_cut = !line.ends_with('\n');
  while (state_ == State::header) {
    if (take_header_line(line)) {
      if (is_cut) limits_.add(Limit::header);
      dropping_line_ = is_cut;
      return;
    }
    end_header();
  }
  const Delimiter delimiter = find_delimiter(line);
  if (delimiter.level == kNoLevel) {
    emit(line);
  } else {
    take_delimiter(delimiter);
    dropping_line_ = is_cut;
  }
}

// False if the line belongs to the body.
bool MimeWalker::take_header_line(std::string_view line) {
  const bool is_first = std::exchange(at_first_line_, false);
  if (line.front() == '\n') {
    end_header();
  } else if (line.front() == ' ' || line.front() == '\t') {
    if (name_.empty()) return false;
    append_to_field(line);
  } else if (const size_t colon = find_colon(line)) {
    flush_field();
    name_ = trim(line.substr(0, colon));
    append_to_field(line.substr(colon + 1));
  } else {
    // A message that was attached from an mbox may still have its separator line.
    return is_first && (line.starts_with("From ") || line.starts_with(">From "));
  }
  return true;
}

void MimeWalker::append_to_field(std::string_view text) {
  text = trim(text);
  if (text.empty()) return;
  if (!value_.empty() && value_.size() < kMaxFieldBytes) value_ += ' ';
  const size_t room = kMaxFieldBytes - value_.size();
  if (text.size() > room) limits_.add(Limit::header);
  value_ += text.substr(0, room);
}

void MimeWalker::flush_field() {
  if (name_.empty()) return;
  if (value_.contains('\0')) std::erase(value_, '\0');
  const std::string_view value = trim(value_);
  entity_.note(name_, value);
  handler_.field(entity_, name_, value);
  name_.clear();
  value_.clear();
}

void MimeWalker::begin_entity(size_t depth, bool in_message, bool in_digest) {
  entity_.reset(depth, in_message);
  in_digest_ = in_digest;
  state_ = State::header;
}

void MimeWalker::end_header() {
  flush_field();
  entity_.settle(in_digest_);
  const bool is_container = entity_.kind != Entity::Kind::text && entity_.kind != Entity::Kind::attachment;
  if (is_container && entity_.depth >= kMaxDepth) {
    limits_.add(Limit::depth);
    entity_.kind = Entity::Kind::text;
  }
  state_ = State::body;
  handler_.begin_body(entity_);

  if (entity_.kind == Entity::Kind::message) {
    handler_.end_body(entity_, true);
    begin_entity(entity_.depth + 1, true, false);
    at_first_line_ = true;
  } else if (entity_.kind == Entity::Kind::multipart) {
    std::string boundary = entity_.boundary();
    if (boundary.empty() || boundary.size() > kMaxBoundary) return;
    size_t& level = level_of_.try_emplace(boundary, kNoLevel).first->second;
    const size_t shadowed = std::exchange(level, open_.size());
    open_.push_back({std::move(boundary), entity_.depth, entity_.in_message,
                     entity_.type == "multipart/digest", shadowed});
  }
}

void MimeWalker::emit(std::string_view bytes) {
  mid_line_ = bytes.back() != '\n';
  if (state_ == State::body) {
    handler_.body(entity_, bytes);
  } else {
    handler_.epilogue(bytes);
  }
}

MimeWalker::Delimiter MimeWalker::find_delimiter(std::string_view line) const {
  if (open_.empty() || !line.starts_with("--")) return {};
  line = line.substr(2, kDelimiterSpan - 2);
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  const std::string& innermost = open_.back().boundary;
  if (line == innermost) return {open_.size() - 1, false};
  if (const auto found = level_of_.find(line); found != level_of_.end()) return {found->second, false};
  if (line.ends_with("--")) {
    const auto found = level_of_.find(line.substr(0, line.size() - 2));
    if (found != level_of_.end()) return {found->second, true};
  }
  // Clients differ on a delimiter with junk after it. Take the reading that shows more text.
  const bool hides_text = state_ == State::body && entity_.kind == Entity::Kind::attachment;
  if (hides_text && line.starts_with(innermost)) return {open_.size() - 1, false};
  return {};
}

void MimeWalker::take_delimiter(Delimiter delimiter) {
  const Multipart& multipart = open_[delimiter.level];
  if (state_ == State::body)
    handler_.end_body(entity_, multipart.depth == entity_.depth && !delimiter.is_closing);
  handler_.delimiter(multipart.boundary, delimiter.is_closing);
  if (delimiter.is_closing) {
    state_ = State::epilogue;
  } else {
    begin_entity(multipart.depth + 1, multipart.in_message, multipart.is_digest);
    at_first_line_ = false;
  }
  close_multiparts_above(delimiter.level + (delimiter.is_closing ? 0 : 1));
}

void MimeWalker::close_multiparts_above(size_t count) {
  for (; open_.size() > count; open_.pop_back()) {
    const auto entry = level_of_.find(open_.back().boundary);
    entry->second = open_.back().shadowed_level;
    if (entry->second == kNoLevel) level_of_.erase(entry);
  }
}

}  // namespace nbmilter
