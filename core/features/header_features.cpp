#include <utility>

#include "core/features/channels.h"
#include "core/features/shapes.h"
#include "core/mail/address.h"
#include "core/mail/header_text.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxExtras = 80;
constexpr size_t kValueBytes = 200;
constexpr size_t kValueWords = 20;
constexpr size_t kGramBytes = 600;  // of the bare fields, and as many of the extras
constexpr size_t kFieldGramBytes = 120;
constexpr size_t kShapeLength = 12;

bool names_the_parties(std::string_view name) {
  return name == "from" || name == "to" || name == "cc" || name == "reply-to" || name == "sender" ||
         name == "message-id";
}

struct NamedField {
  explicit NamedField(const Field& field) : name(lower_case(field.name)), sent(field) {
    if (names_the_parties(name)) host = mail_domain(field.value.substr(0, kValueBytes));
  }

  std::string name;  // in lower case
  Field sent;
  std::string host;  // of the first address, in a field that names the parties
};
using Fields = std::vector<NamedField>;

struct Header {
  explicit Header(const Message& message) {
    std::vector<std::string_view> wanted = {"received", "from", "to", "subject", "date", "message-id"};
    bare.reserve(wanted.size());
    extras.reserve(std::min(message.fields.size(), kMaxExtras));
    for (const Field& field : message.fields) {
      const auto is_this = [&](std::string_view name) { return equal_ignoring_case(field.name, name); };
      if (std::erase_if(wanted, is_this) > 0) {
        bare.emplace_back(field);
      } else if (extras.size() < kMaxExtras) {
        extras.emplace_back(field);
      }
    }
  }

  // Of the first address in the first field of this name. A bare field has it ready, unless it was cut short.
  std::string host_in(const Message& message, std::string_view name) const {
    const std::string_view value = message.field(name);
    const auto kept = std::ranges::find(bare, name, &NamedField::name);
    return kept != bare.end() && value.size() <= kValueBytes ? kept->host : mail_domain(value);
  }

  Fields bare;  // the first of each field that nearly all mail has
  Fields extras;
};

// When a message was sent says which class was collected then, not what the message is.
std::string_view without_time(std::string_view name, std::string_view value) {
  if (name.ends_with("date") || name.ends_with("time")) return value.substr(0, 0);
  return name.ends_with("received") ? value.substr(0, value.rfind(';')) : value;
}

void add_words(Collector& collector, const Fields& fields) {
  // Splitting all the values at once, a line each, costs less than splitting each.
  std::string lines;
  lines.reserve(fields.size() * kValueBytes);
  for (const auto& [name, field, host] : fields) {
    const std::string_view value =
        name == "subject" ? "" : without_time(name, field.value).substr(0, kValueBytes);
    if (value.contains("=?")) {
      std::ranges::replace_copy(decode_header_text(value), std::back_inserter(lines), '\n', ' ');
    } else {
      lines += value;
    }
    lines += '\n';
  }
  const Wording wording = collector.split(lines);
  const Words& words = wording.folded;
  std::string_view rest = words.text();
  size_t next = 0;
  for (const auto& [name, field, host] : fields) {
    const std::string_view line = take_until(rest, '\n');
    const size_t first = next;
    while (next < words.size() && words[next].begin() < line.end()) ++next;
    const Scope scope(name);
    collector.add_words(scope, wording, std::min(next - first, kValueWords), first);
    if (host.empty()) continue;
    const std::string_view domain = registered_domain(host);
    collector.add(scope, domain);
    collector.add(scope, domain.substr(std::min(domain.size(), domain.rfind('.'))));
  }
}

void add_grams(Collector& collector, const Fields& fields) {
  size_t left = kGramBytes;
  for (const auto& [name, field, host] : fields) {
    const std::string_view value = without_time(name, field.value);
    const std::string_view line(field.name.data(), value.data() + value.size());
    const std::string_view taken = line.substr(0, std::min(left, kFieldGramBytes));
    collector.add_grams(taken);
    left -= taken.size();
  }
}

void add_shapes(Collector& collector, const Fields& fields) {
  for (const auto& [name, field, host] : fields) {
    collector.add("field", field.name);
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
  }
}

void add_form(Collector& collector, const Message& message, const Header& header) {
  const std::string from_host = header.host_in(message, "from");
  const std::string_view from = registered_domain(from_host);
  const auto add_relation = [&](const Scope& name) {
    const std::string other = header.host_in(message, name.name);
    const bool is_same = other == from_host || registered_domain(other) == from;
    collector.add(name, other.empty() ? "has no domain"
                        : is_same     ? "in the From domain"
                                      : "not in the From domain");
  };
  const auto addresses_in = [&](std::string_view name) {
    return static_cast<uint64_t>(std::ranges::count(message.field(name), '@'));
  };

  add_shapes(collector, header.bare);
  std::string_view previous = "the start";
  for (const auto& [name, field, host] : header.bare)
    collector.add(Scope(std::exchange(previous, field.name), "comes before"), field.name);
  add_relation("message-id");
  add_relation("to");
  collector.add_count("addresses in To", addresses_in("to"));

  collector.begin_extras();
  add_shapes(collector, header.extras);
  previous = "the start";
  for (const Field& field : std::span(message.fields).first(header.bare.size() + header.extras.size()))
    collector.add(Scope(std::exchange(previous, field.name), "is followed by"), field.name);
  add_relation("reply-to");
  add_relation("sender");
  collector.add_count("addresses in Cc", addresses_in("cc"));
}

}  // namespace

void add_header_channels(Collector& collector, const Message& message) {
  const Header header(message);
  collector.begin(Channel::header_words);
  add_words(collector, header.bare);
  collector.begin_extras();
  add_words(collector, header.extras);
  collector.begin(Channel::header_grams);
  add_grams(collector, header.bare);
  collector.begin_extras();
  add_grams(collector, header.extras);
  collector.begin(Channel::form);
  add_form(collector, message, header);
}

}  // namespace nbmilter
