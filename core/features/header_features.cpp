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

struct NamedField {
  std::string name;  // in lower case
  Field sent;
};
using Fields = std::vector<NamedField>;

struct Header {
  explicit Header(const Message& message) {
    std::vector<std::string_view> wanted = {"received", "from", "to", "subject", "date", "message-id"};
    for (const Field& field : message.fields) {
      std::string name = lower_case(field.name);
      if (std::erase(wanted, name) > 0) {
        bare.push_back({std::move(name), field});
      } else if (extras.size() < kMaxExtras) {
        extras.push_back({std::move(name), field});
      }
    }
  }

  Fields bare;  // the first of each field that nearly all mail has
  Fields extras;
};

// When a message was sent says which class was collected then, not what the message is.
std::string_view without_time(std::string_view name, std::string_view value) {
  if (name.ends_with("date") || name.ends_with("time")) return value.substr(0, 0);
  return name.ends_with("received") ? value.substr(0, value.rfind(';')) : value;
}

bool names_the_parties(std::string_view name) {
  return name == "from" || name == "to" || name == "cc" || name == "reply-to" || name == "sender" ||
         name == "message-id";
}

void add_words(Collector& collector, const Fields& fields) {
  // Splitting all the values at once, a line each, costs less than splitting each.
  std::string lines;
  lines.reserve(fields.size() * kValueBytes);
  for (const auto& [name, field] : fields) {
    const std::string_view value =
        name == "subject" ? "" : without_time(name, field.value).substr(0, kValueBytes);
    if (contains(value, "=?")) {
      std::ranges::replace_copy(decode_header_text(value), std::back_inserter(lines), '\n', ' ');
    } else {
      lines += value;
    }
    lines += '\n';
  }
  const Collector::Wording wording = collector.split(lines);
  const Words& words = wording.folded;
  std::string_view rest = words.text();
  size_t next = 0;
  for (const auto& [name, field] : fields) {
    const std::string_view line = take_until(rest, '\n');
    const size_t first = next;
    while (next < words.size() && words[next].begin() < line.end()) ++next;
    const Scope scope(name);
    collector.add_words(scope, wording, std::min(next - first, kValueWords), first);
    if (!names_the_parties(name)) continue;
    const std::string host = mail_domain(field.value.substr(0, kValueBytes));
    if (host.empty()) continue;
    const std::string_view domain = registered_domain(host);
    collector.add(scope, domain);
    collector.add(scope, domain.substr(std::min(domain.size(), domain.rfind('.'))));
  }
}

void add_grams(Collector& collector, const Fields& fields) {
  size_t left = kGramBytes;
  for (const auto& [name, field] : fields) {
    const std::string_view value = without_time(name, field.value);
    const std::string_view line(field.name.data(), value.data() + value.size());
    const std::string_view taken = line.substr(0, std::min(left, kFieldGramBytes));
    collector.add_grams(taken);
    left -= taken.size();
  }
}

void add_shapes(Collector& collector, const Fields& fields) {
  for (const auto& [name, field] : fields) {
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
  const std::string from_host = mail_domain(message.field("from"));
  const std::string_view from = registered_domain(from_host);
  const auto add_relation = [&](const Scope& name) {
    const std::string other = mail_domain(message.field(name.name));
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
  for (const auto& [name, field] : header.bare)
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
