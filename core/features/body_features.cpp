

#include "core/features/address.h"
#include "core/features/channels.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kSampleBytes = 9000;
constexpr size_t kMaxLinks = 40;
constexpr size_t kMaxLinkWords = 9;
constexpr size_t kMaxSampledParts = 16;

// An mbox may have put a '>' before any "From ", and not every kind of mbox takes it off again.
void append_without_mbox_quotes(std::string& sample, std::string_view text, size_t size) {
  const size_t end = sample.size() + size;
  while (sample.size() < end && !text.empty()) {
    const std::string_view ahead = text.substr(0, end - sample.size() + 64);
    const size_t quote = find_text(ahead, ">From ");
    if (quote == std::string_view::npos) {
      sample += ahead;
      break;
    }
    sample += ahead.substr(0, ahead.find_last_not_of('>', quote) + 1);
    text.remove_prefix(quote + 1);
  }
  sample.resize(utf8_prefix(sample, end).size());
}

void add_link(Collector& collector, const Link& link, std::string_view sender) {
  const WebAddress address(link.address);
  const std::string_view domain = registered_domain(address.host);
  const bool is_numeric = !address.host.empty() && is_digit(address.host.back());
  collector.add(link.is_image ? Scope("image scheme") : Scope("scheme"), address.scheme);
  if (address.scheme == "cid" || address.scheme == "data") return;
  collector.add("host", address.host);
  collector.add("domain", is_numeric ? "a number" : domain);
  if (!is_numeric) collector.add("top domain", domain.substr(domain.rfind('.') + 1));
  collector.add(link.is_image ? Scope("image from") : Scope("link to"),
                domain == sender ? "the sender" : "another domain");
  if (address.has_port) collector.add("link has a port", "");
  if (address.has_user && address.scheme != "mailto") collector.add("link has a user name", "");
  collector.add_words("word", collector.split_name(address.host.substr(0, 80) + address.path.substr(0, 80)),
                      kMaxLinkWords);

  const std::string_view label = link.label;
  if (!contains(label, ".") || contains(label, " ")) return;
  const WebAddress shown(label);
  if (!contains(shown.host, ".") || !is_letter(shown.host.back())) return;
  collector.add("shown address",
                registered_domain(shown.host) == domain ? "is the real one" : "differs from the real one");
}

// Calls `visit` with each address that a mail client would make clickable.
template <class Visit>
void for_each_written_address(std::string_view text, Visit visit) {
  const auto ends_address = [](char c) {
    return is_space(c) || c == '<' || c == '>' || c == '"' || c == ')' || c == ']';
  };
  for (const std::string_view sign : {"://", "www."}) {
    size_t count = 0;
    for (size_t at = find_text(text, sign); at != std::string_view::npos && count < kMaxLinks; ++count) {
      size_t start = at;
      while (start > 0 && at - start < 5 && is_letter(text[start - 1])) --start;
      const auto* end = std::find_if(text.begin() + at, text.end(), ends_address);
      if (at == 0 || text[at - 1] != '/') visit(std::string_view(text.begin() + start, end).substr(0, 256));
      at = find_text(text, sign, static_cast<size_t>(end - text.begin()));
    }
  }
}

}  // namespace

std::string sample_text(const Message& message) {
  // What the reader sees first comes first: HTML, then plain text, then attachments.
  std::vector<const Part*> parts;
  for (const Part& part : message.parts) {
    if (!part.text.empty()) parts.push_back(&part);
  }
  std::ranges::stable_sort(
      parts, {}, [](const Part* part) { return std::pair(part->is_attached, part->type != "text/html"); });
  parts.resize(std::min(parts.size(), kMaxSampledParts));

  const auto due_to = [&](const Part* part) {
    return std::min(part->text.size() + 1, kSampleBytes / (parts.size() + 1));
  };
  size_t due_later = 0;
  for (const Part* part : parts) due_later += due_to(part);
  std::string sample;
  for (const Part* part : parts) {
    due_later -= due_to(part);
    if (!sample.empty()) sample += ' ';
    append_without_mbox_quotes(sample, part->text, kSampleBytes - due_later - sample.size());
  }
  for (size_t at = sample.find('\n'); at != std::string::npos; at = sample.find('\n', at)) sample[at] = ' ';
  return sample;
}

void add_links(Collector& collector, const Message& message, std::string_view text) {
  const std::string sender_host = mail_domain(message.field("from"));
  const std::string_view sender = registered_domain(sender_host);
  size_t count = 0;
  for (const Part& part : message.parts) {
    for (const Link& link : part.links) {
      if (count++ < kMaxLinks) add_link(collector, link, sender);
    }
  }
  for_each_written_address(text, [&](std::string_view address) {
    if (count++ < kMaxLinks * 2) add_link(collector, {std::string(address), "", false}, sender);
  });
  collector.add_count("links", count);
}

void add_markup(Collector& collector, const Message& message) {
  for (const Part& part : message.parts) {
    const std::string markup = lower_case(part.markup);
    for (std::string_view rest = markup; !rest.empty();) collector.add("", take_until(rest, '\n'));
  }
}

}  // namespace nbmilter
