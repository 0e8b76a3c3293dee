#include "core/mailbox/mbox_splitter.h"

#include <algorithm>
#include <charconv>

#include "core/mailbox/file_start.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// A From_ line and the field name after it fit in this.
constexpr size_t kFromLineLookahead = 1024;
constexpr std::string_view kFrom = "From ";

bool is_one_of(std::string_view word, std::string_view names) {
  while (!names.empty()) {
    if (equal_ignoring_case(word, take_until(names, ' '))) return true;
  }
  return false;
}

// Whether the line ends as "Jan  2 10:00:00 2027" does, give or take the order, a zone and a UUCP host.
bool ends_in_date(std::string_view line) {
  bool has_month = false;
  while (!line.empty()) {
    const std::string_view word = take_until(line, ' ');
    has_month = has_month || is_one_of(word, "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
    const bool is_time = word.contains(':') && is_digit(word.front());
    if (has_month && is_time) return std::ranges::none_of(line.substr(0, line.find("remote from")), is_lower);
  }
  return false;
}

bool is_quoted_from(std::string_view ahead) {
  const size_t quotes = std::min(ahead.find_first_not_of('>'), ahead.size());
  return quotes > 0 && ahead.substr(quotes).starts_with(kFrom);
}

// The size of the whole lines at the start of `text` that need no look: those before the next "From ", less
// the last one, which says whether an empty line came first.
size_t plain_lines(std::string_view text) {
  text = text.substr(0, find_text(text, kFrom));
  const size_t last_end = text.rfind('\n');
  return last_end == std::string_view::npos ? 0 : text.substr(0, last_end).rfind('\n') + 1;
}

}  // namespace

void MboxSplitter::feed(std::string_view bytes) {
  pending_ += bytes;
  consume(kFromLineLookahead);
}

void MboxSplitter::finish() {
  consume(0);
  receiver_.end_message(is_live_, true);
}

void MboxSplitter::consume(size_t held_back) {
  const std::string_view text = pending_;
  size_t passed = 0;
  size_t at = 0;
  const auto pass_on_and_skip = [&](size_t skipped) {
    if (at > passed) receiver_.append(text.substr(passed, at - passed));
    passed = at + skipped;
  };
  while (text.size() - at > held_back) {
    if (place_ == Place::body && at_line_start_)
      at += plain_lines(text.substr(at, text.size() - at - held_back));
    const size_t line_end = text.find('\n', at);
    const size_t next = std::min(line_end, text.size() - 1) + 1;
    if (at_line_start_) {
      const std::string_view ahead = text.substr(at, kFromLineLookahead);
      const std::string_view line = ahead.substr(0, next - at);
      if (place_ == Place::file_start || is_separator(line, ahead.substr(line.size()))) {
        pass_on_and_skip(line.size());
        begin_message(line);
      } else if (is_quoted_from(line)) {
        // Some delivery agents keep an earlier From_ line, quoted, under their own.
        pass_on_and_skip(place_ == Place::after_from_line ? line.size() : 1);
        after_empty_line_ = false;
      } else {
        note_line(line);
      }
    }
    at_line_start_ = line_end != std::string_view::npos;
    at = next;
  }
  pass_on_and_skip(0);
  pending_.erase(0, at);
}

// Not every writer quotes a sentence that starts with "From ", so a separator has to look like one.
bool MboxSplitter::is_separator(std::string_view line, std::string_view following) const {
  if (messages_ == Messages::one || !line.starts_with(kFrom)) return false;
  if (line == kOwnFromLine) return true;
  if (ends_in_date(line)) return !field_name(following).empty() || is_quoted_from(following);
  const bool may_lack_date = trim(line) == "From" || (!from_lines_are_dated_ && after_empty_line_);
  return may_lack_date && starts_with_header(following);
}

void MboxSplitter::begin_message(std::string_view from_line) {
  const bool is_first = place_ == Place::file_start;
  if (is_first) {
    from_lines_are_dated_ = ends_in_date(from_line);
  } else {
    receiver_.end_message(is_live_, false);
  }
  place_ = Place::after_from_line;
  after_empty_line_ = false;
  is_live_ = true;
  writer_ = Writer::other;
  if (messages_ == Messages::one) return;
  if (from_line.starts_with("From - ") || trim(from_line) == "From") writer_ = Writer::thunderbird;
  if (is_first && from_line.starts_with("From MAILER")) writer_ = Writer::imap_server;
}

void MboxSplitter::note_line(std::string_view line) {
  after_empty_line_ = line == "\n" || line == "\r\n";
  if (place_ == Place::body) return;
  place_ = after_empty_line_ ? Place::body : Place::header;

  constexpr std::string_view kMozillaStatus = "X-Mozilla-Status: ";
  constexpr unsigned kExpunged = 0x0008;
  if (writer_ == Writer::thunderbird && line.starts_with(kMozillaStatus)) {
    unsigned flags = 0;
    std::from_chars(line.data() + kMozillaStatus.size(), line.data() + line.size(), flags, 16);
    is_live_ = (flags & kExpunged) == 0;
    writer_ = Writer::other;  // a later copy of the field is the sender's
  }
  // Dovecot and UW IMAP keep a folder's counters in a made-up first message.
  if (writer_ == Writer::imap_server && line.starts_with("X-IMAP: ")) is_live_ = false;
}

}  // namespace nbmilter
