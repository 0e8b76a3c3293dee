#include <utility>

#include "core/features/channels.h"
#include "core/mail/address.h"
#include "core/mail/header_text.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxFields = 80;
constexpr size_t kValueBytes = 300;
constexpr size_t kValueWords = 30;
constexpr size_t kGramBytes = 3000;
constexpr size_t kFieldGramBytes = 200;
constexpr size_t kShapedBytes = 100;
constexpr size_t kShapeLength = 12;

// The first fields, and past those the ones that a reader sees.
template <class Visit>
void for_each_field(const Message& message, Visit visit) {
  size_t count = 0;
  for (const Field& field : message.fields) {
    const std::string lower = lower_case(field.name);
    const std::string_view name = lower;
    if (count++ < kMaxFields || name == "from" || name == "to" || name == "reply-to") visit(name, field);
  }
}

// When a message was sent says which class was collected then, not what the message is.
std::string_view without_time(std::string_view name, std::string_view value) {
  if (name.ends_with("date") || name.ends_with("time")) return value.substr(0, 0);
  return name.ends_with("received") ? value.substr(0, value.rfind(';')) : value;
}

// "Mon, 4 Jan" gives "Aa, 9 Aa".
std::string shape_of(std::string_view value, bool keep_runs, size_t most = 40) {
  static constexpr auto kKinds = [] {
    std::array<char, 256> kinds{};
    for (size_t byte = 0; byte < kinds.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      kinds[byte] = is_upper(c) ? 'A' : is_lower(c) ? 'a' : is_digit(c) ? '9' : is_ascii(c) ? c : '#';
    }
    return kinds;
  }();
  std::array<char, kShapedBytes> shape;
  size_t size = 0;
  char previous = 0;
  for (const char c : value.substr(0, shape.size())) {
    shape[size] = kKinds[static_cast<uint8_t>(c)];
    const bool starts_run = std::exchange(previous, shape[size]) != shape[size];
    size += keep_runs || starts_run ? 1 : 0;
    if (size == most) break;
  }
  return {shape.data(), size};
}

// "<4f3a.77@host>" gives "<4.2@4>".
std::string run_lengths(std::string_view value) {
  std::string shape;
  size_t run = 0;
  for (const char c : value.substr(0, kShapedBytes)) {
    if (is_alphanumeric(c)) {
      ++run;
      continue;
    }
    if (run > 0) shape += std::to_string(std::exchange(run, 0));
    shape += c;
  }
  return shape + std::to_string(run);
}

void add_relations(Collector& collector, const Message& message) {
  const std::string from = mail_domain(message.field("from"));
  for (const Scope& name : {Scope("message-id"), Scope("reply-to"), Scope("to"), Scope("sender")}) {
    const std::string other = mail_domain(message.field(name.name));
    collector.add(name, other.empty()                                         ? "has no domain"
                        : registered_domain(other) == registered_domain(from) ? "in the From domain"
                                                                              : "not in the From domain");
  }
  collector.add_count("addresses in To and Cc",
                      static_cast<uint64_t>(std::ranges::count(message.field("to"), '@') +
                                            std::ranges::count(message.field("cc"), '@')));
}

void add_parts(Collector& collector, const Message& message) {
  std::string structure;
  for (const Part& part : message.parts) {
    if (structure.size() < 200) structure.append(structure.empty() ? "" : " ").append(part.type);
    collector.add("part", part.type);
    collector.add("part", part.type + " " + part.charset + " " + part.encoding);
    if (!part.charset.empty()) collector.add("charset", part.charset);
    if (part.filename.empty()) continue;
    collector.add("file type", lower_case(part.filename.substr(part.filename.rfind('.') + 1)));
    collector.add("file name shape", shape_of(part.filename, false));
    collector.add_words("file name", collector.split_name(part.filename), 8);
  }
  collector.add("structure", structure);
}

}  // namespace

void add_header_words(Collector& collector, const Message& message) {
  for_each_field(message, [&](std::string_view name, const Field& field) {
    if (name == "subject") return;
    std::string_view value = without_time(name, field.value).substr(0, kValueBytes);
    const std::string decoded = contains(value, "=?") ? decode_header_text(value) : "";
    if (!decoded.empty()) value = decoded;
    const Scope scope(name);
    collector.add_words(scope, collector.split(value), kValueWords);
    if (!contains(value, "@")) return;
    const std::string host = mail_domain(value);
    const std::string_view domain = registered_domain(host);
    collector.add(scope, domain);
    collector.add(scope, domain.substr(std::min(domain.size(), domain.rfind('.'))));
  });
}

void add_header_grams(Collector& collector, const Message& message) {
  size_t left = kGramBytes;
  for_each_field(message, [&](std::string_view name, const Field& field) {
    const std::string_view value = without_time(name, field.value);
    const std::string_view line(field.name.data(), value.data() + value.size());
    const std::string_view taken = line.substr(0, std::min(left, kFieldGramBytes));
    collector.add_grams(taken);
    left -= taken.size();
  });
}

void add_form(Collector& collector, const Message& message, std::string_view text) {
  std::string_view previous = "the start";
  for_each_field(message, [&](std::string_view name, const Field& field) {
    collector.add("field", field.name);
    collector.add(Scope(std::exchange(previous, field.name), "is followed by"), field.name);
    const Scope scope(name, "has the shape");
    collector.add(scope, shape_of(field.value, false, kShapeLength));
    if (name == "message-id") collector.add(scope, run_lengths(field.value.substr(0, field.value.find('@'))));
    if (name == "content-type") collector.add(scope, run_lengths(field.value));
    if (name == "date") {
      collector.add(scope, shape_of(field.value, true));
      const std::string_view zone =
          trim(field.value.substr(std::min(field.value.size(), field.value.rfind(':') + 3)));
      collector.add("time zone", zone.empty() ? "none" : zone);
    }
  });
  add_relations(collector, message);
  add_parts(collector, message);
  collector.add_count("bytes of text", text.size());
}

}  // namespace nbmilter
