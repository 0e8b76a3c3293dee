#include "core/mail/part_list.h"

#include "core/mail/alternatives.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/html_findings.h"

namespace nbmilter {
namespace {

// Parts that come after a very long one still have their start read.
size_t room_after(size_t used) {
  constexpr size_t kStartBytes = 2048;
  constexpr size_t kLateParts = 16;
  if (used + kStartBytes <= kMaxTextBytes) return kMaxTextBytes - used;
  return used < kMaxTextBytes + kLateParts * kStartBytes ? kStartBytes : 0;
}

// False if it was short enough.
bool cut_to_size(std::string& text, size_t size) {
  if (text.size() <= size) return false;
  std::string(trim(utf8_prefix(text, size))).swap(text);
  return true;
}

// What one kind of part has left.
struct Room {
  // False if some of the text had to go.
  bool fit(Part& part) {
    const bool was_cut = cut_to_size(part.text, room_after(text_used));
    if (!part.text.empty()) text_used += part.text.size() + 1;
    cut_to_size(part.occasional_text, html.occasional_text);
    html.occasional_text -= part.occasional_text.size();
    if (part.markup.size() > html.markup)
      part.markup = part.markup.substr(0, part.markup.substr(0, html.markup).rfind('\n') + 1);
    html.markup -= part.markup.size();
    if (std::erase_if(part.links, [&](const Link& link) { return !html.take(link); }) > 0)
      part.links.shrink_to_fit();
    return !was_cut;
  }

  size_t text_used = 0;
  HtmlRoom html;
};

void append_line(std::string& text, std::string_view line) {
  if (!line.empty()) text.append(text.empty() ? "" : "\n").append(line);
}

}  // namespace

size_t PartList::room_for_next_text() const {
  return room_after(rest_.text.size());
}

void PartList::add(Part&& part) {
  if (is_full()) {
    add_to_rest(part);
    return;
  }
  bytes_added_ += part.text.size() + part.occasional_text.size() + part.markup.size();
  for (const Link& link : part.links) bytes_added_ += sizeof link + link.address.size();
  parts_.push_back(std::move(part));
  if (bytes_added_ > 2 * kMaxTextBytes) share_room();
}

void PartList::add_to_rest(const Part& part) {
  constexpr size_t kMaxLinks = 40;
  limits_.add(Limit::parts);
  append_line(rest_.text, part.text);
  if (rest_.occasional_text.size() + part.occasional_text.size() < HtmlRoom().occasional_text)
    append_line(rest_.occasional_text, part.occasional_text);
  rest_.hidden_bytes += part.hidden_bytes;
  for (const Link& link : part.links) {
    if (rest_.links.size() < kMaxLinks) rest_.links.push_back(link);
  }
}

void PartList::share_room() {
  bytes_added_ = 0;
  mark_outranked(parts_);
  Room outranked;
  Room attached;
  Room html;
  Room plain;
  for (Part& part : parts_) {
    Room& body = part.type == "text/html" ? html : plain;
    if (!(part.is_outranked ? outranked : part.is_attached ? attached : body).fit(part))
      limits_.add(Limit::text);
  }
}

void PartList::finish(Message& message) {
  share_room();
  if (limits_.has(Limit::parts)) {
    rest_.type = "text/plain";
    parts_.push_back(std::move(rest_));
  }
  message.parts = std::move(parts_);
  message.limits.add(limits_);
}

}  // namespace nbmilter
