#include <utility>

#include "core/features/channels.h"
#include "core/features/shapes.h"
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

}  // namespace

std::vector<Field> bare_fields(const Message& message) {
  std::vector<std::string_view> wanted = {"received", "from", "to", "subject", "date", "message-id"};
  std::vector<Field> fields;
  for (const Field& field : message.fields) {
    if (std::erase_if(wanted, [&](auto name) { return equal_ignoring_case(field.name, name); }) > 0)
      fields.push_back(field);
  }
  return fields;
}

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

void add_header_form(Collector& collector, const Message& message) {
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
}

}  // namespace nbmilter
