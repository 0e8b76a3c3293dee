#include "config/types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>

#include "config/interval.h"
#include "config/nearest_name.h"
#include "config/number.h"
#include "core/failure.h"
#include "core/store/postgresql.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter::types {
namespace {

constexpr std::array<std::pair<std::string_view, std::optional<double> RecipientThresholds::*>, 3>
    kRecipientKeys = {{{"threshold", &RecipientThresholds::tag},
                       {"quarantine_threshold", &RecipientThresholds::quarantine},
                       {"reject_threshold", &RecipientThresholds::reject}}};

bool is_off(const Value& value) {
  const std::string word = lower_case(value.single());
  return word == "off" || word == "no" || word == "false";
}

// Takes 0,9 and 90% for 0.9 too. What is no number gives 0, which no range includes.
double real_number(const Value& value) {
  std::string text = value.single();
  const bool percent = text.ends_with('%');
  if (percent || text.starts_with("0,")) std::ranges::replace(text, ',', '.');
  if (percent) text = std::string(trim(std::string_view(text).substr(0, text.size() - 1))) + "e-2";
  return parse_number<double>(text).value_or(0);
}

// Takes 100,000 and 100_000 too.
std::optional<size_t> whole_number(std::string text) {
  for (size_t at = text.size(); at > 4 && (text[at - 4] == ',' || text[at - 4] == '_'); at -= 4) {
    text.erase(at - 4, 1);
  }
  return parse_number<size_t>(text);
}

template <class T>
T parsed(const Value& value) {
  try {
    return T::parse(value.single());
  } catch (const std::invalid_argument& error) {
    value.refuse_text(error.what());
  }
}

bool is_name_character(char c) {
  return is_alphanumeric(c) || c == '-' || c == '_';
}

// libpq would take a password with a slash in it for a port, so that form is looked for first.
bool holds_password(std::string_view uri, const ConnectionOptions& options) {
  uri = uri.substr(0, uri.find('?')).substr(uri.find("//"));
  if (const size_t at = uri.rfind('@'); at != std::string_view::npos && uri.find(':') < at) return true;
  return std::ranges::any_of(options, [](const auto& option) { return option.first.ends_with("password"); });
}

RecipientThresholds read_recipient_thresholds(const Value& recipient) {
  if (recipient.shape != Value::Shape::map) {
    recipient.refuse("expected thresholds, such as {threshold: 0.99, reject_threshold: off}");
  }
  std::vector<std::string_view> names;
  names.reserve(kRecipientKeys.size());
  for (const auto& [name, member] : kRecipientKeys) names.push_back(name);
  RecipientThresholds thresholds;
  for (const Value& entry : recipient.children) {
    thresholds.*kRecipientKeys[index_of_key(entry, names)].second = Threshold{}.read(entry);
  }
  if (std::min(thresholds.quarantine.value_or(kNever), thresholds.reject.value_or(kNever)) <
      thresholds.tag.value_or(0)) {
    recipient.refuse("its quarantine_threshold and reject_threshold must not be below its threshold");
  }
  return thresholds;
}

}  // namespace

bool Flag::read(const Value& value) {
  const std::string word = lower_case(value.single());
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (is_off(value) || word == "0") return false;
  value.refuse_text("is not true or false");
}

size_t Count::read(const Value& value) const {
  if (may_be_off && is_off(value)) return 0;
  const auto count = whole_number(value.single());
  if (count && *count >= least && *count <= most) return *count;
  value.refuse_text(
      fmt::format("is not {}a whole number from {} to {}", may_be_off ? "off or " : "", least, most));
}

std::chrono::seconds Interval::read(const Value& value) const {
  if (is_off(value)) return {};
  const std::chrono::seconds interval = parse_interval(lower_case(value.single()));
  if (interval.count() > 0 && interval <= most) return interval;
  value.refuse_text(fmt::format("is not off or a time from 1s to {}, such as 15m or 1h", show(most)));
}

std::string Interval::show(std::chrono::seconds interval) {
  return interval.count() == 0 ? "off" : interval_text(interval);
}

double Real::read(const Value& value) const {
  if (const double number = real_number(value); number > 0 && number < limit) return number;
  value.refuse_text(fmt::format("is not a number above 0 and below {}", limit));
}

std::string Real::show(double number) {
  return fmt::format("{}", number);
}

double Threshold::read(const Value& value) const {
  if (may_be_off && is_off(value)) return kNever;
  if (const double number = real_number(value); number > 0 && number <= 1) return number;
  value.refuse_text(
      fmt::format("is not {}a probability above 0 and at most 1, such as 0.99", may_be_off ? "off or " : ""));
}

std::string Choice::read(const Value& value) const {
  std::string word = lower_case(value.single());
  if (std::ranges::contains(choices, word)) return word;
  value.refuse_text(fmt::format("is not one of {}", fmt::join(choices, ", ")));
}

std::string Text::read(const Value& value) {
  const std::string& text = value.single();
  if (printable(text) != text) value.refuse_text("is not one line of UTF-8 text; save the file as UTF-8");
  return text;
}

std::string Text::show(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || c == '/' || c == '.' || c == ':' || c == ' ';
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) && !text.contains(": ") ? text
                                                                                      : json_string(text);
}

std::string AsciiLine::read(const Value& value) const {
  const std::string& text = value.single();
  if (least == 0 && is_off(value)) return {};
  if (text.size() < least || text.size() > most || !std::ranges::all_of(text, is_printable_ascii)) {
    value.refuse_text(fmt::format("is not one line of {} to {} ASCII characters", least, most));
  }
  return text;
}

// Incoming fields of this name are removed, so it must not be one that mail needs.
std::string HeaderName::read(const Value& value) {
  const std::string& name = value.single();
  if (!starts_ignoring_case(name, "x-") || name.size() < 3 || name.size() > 60 ||
      !std::ranges::all_of(name, is_name_character)) {
    value.refuse_text("is not a header name of up to 60 letters, digits and hyphens that starts with X-");
  }
  return name;
}

// No error here quotes the text.
std::string StoreUri::read(const Value& value) {
  const std::string& uri = value.single();
  if (uri.empty()) return uri;
  if (!uri.starts_with("postgresql://") && !uri.starts_with("postgres://")) {
    value.refuse("expected a postgresql:// URI, or nothing for SQLite in state_dir");
  }
  std::optional<ConnectionOptions> options;
  try {
    options = connection_options(uri);
  } catch (const Failure& no_libpq) {
    value.refuse(no_libpq.what());
  }
  if (holds_password(uri, options.value_or(ConnectionOptions()))) {
    value.refuse("the URI holds a password, which any user could read here; put it in libpq's password file");
  }
  if (!options) value.refuse("libpq cannot read this URI; its form is postgresql://USER@HOST:PORT/DATABASE");
  return uri;
}

std::string AddressPattern::read(const Value& value) {
  std::string pattern = lower_case(Text::read(value));
  if (pattern.starts_with('<') && pattern.ends_with('>')) pattern = pattern.substr(1, pattern.size() - 2);
  if (pattern.starts_with("*@")) pattern.erase(0, 1);
  if (pattern.ends_with("@*")) pattern.pop_back();
  if (!pattern.contains('@')) {
    pattern = pattern.contains('.') ? '@' + pattern : pattern + '@';
  }
  if (pattern.size() < 2 || std::ranges::count(pattern, '@') != 1 || pattern.starts_with("@.") ||
      pattern.find_first_of("*<>,;: \t\n") != std::string::npos) {
    value.refuse_text("is not an address (ann@example.org), a domain (example.org) or a local part (ann@)");
  }
  return pattern;
}

std::string ServerName::read(const Value& value) {
  std::string name = lower_case(Text::read(value));
  if (name.find_first_of("*@=;(): \"") != std::string::npos)
    value.refuse_text("is not the first word of an Authentication-Results header, such as mx.example.org");
  return name;
}

std::filesystem::path Folder::read(const Value& value) {
  const std::string& path = value.single();
  if (path.empty() || path.starts_with('~')) value.refuse_text("is not a path such as /var/lib/nbmilter");
  return path;
}

mode_t FileMode::read(const Value& value) {
  std::string_view digits = value.single();
  if (digits.starts_with("0o")) digits.remove_prefix(2);
  const mode_t mode = parse_number<mode_t>(digits, 8).value_or(0);
  if (mode < 0600 || mode > 0777) value.refuse_text("is not an octal mode from 0600 to 0777");
  return mode;
}

std::string FileMode::show(mode_t mode) {
  return fmt::format("{:04o}", mode);
}

SocketAddress Socket::read(const Value& value) {
  auto address = parsed<SocketAddress>(value);
  if (address.is_unix() && address.path.is_relative()) value.refuse_text("needs the socket's full path");
  return address;
}

Network IpNetwork::read(const Value& value) {
  return parsed<Network>(value);
}

Aliases LoginsByRecipient::read(const Value& value) {
  return read_by_recipient<Aliases>(value, "sales@example.org: ann@example.org", [](const Value& login) {
    std::string name = lower_case(Text::read(login));
    if (name.empty() || name.ends_with('@') || name.find_first_of(", ") != std::string::npos) {
      login.refuse_text(R"(is not one user's name (ann@example.org) or a domain in quotes ("@example.org"))");
    }
    const bool is_for_domain =
        AddressPattern::read({Value::Shape::text, login.line, login.key, login.key, {}}).starts_with('@');
    if (is_for_domain && name.contains('.') && !name.contains('@')) {
      login.refuse_text(fmt::format(R"(could be a domain or a user; write "@{}" for the domain)", name));
    }
    return name;
  });
}

std::string LoginsByRecipient::show(const Aliases& aliases) {
  std::vector<std::string> pairs;
  for (const auto& [pattern, login] : aliases)
    pairs.push_back(Text::show(pattern) + ": " + Text::show(login));
  return fmt::format("{{{}}}", fmt::join(pairs, ", "));
}

ThresholdsByRecipient::Map ThresholdsByRecipient::read(const Value& value) {
  return read_by_recipient<Map>(value, "example.org: {threshold: 0.99}", read_recipient_thresholds);
}

std::string ThresholdsByRecipient::show(const Map& thresholds) {
  std::vector<std::string> recipients;
  for (const auto& [pattern, own] : thresholds) {
    std::vector<std::string> entries;
    for (const auto& [name, member] : kRecipientKeys) {
      if (own.*member) entries.push_back(fmt::format("{}: {}", name, Threshold::show(*(own.*member))));
    }
    recipients.push_back(fmt::format("{}: {{{}}}", Text::show(pattern), fmt::join(entries, ", ")));
  }
  return fmt::format("{{{}}}", fmt::join(recipients, ", "));
}

std::vector<Value> list_items(const Value& value, std::string_view separators) {
  if (value.shape == Value::Shape::list) {
    std::vector<Value> items = value.children;
    std::erase_if(items, [](const Value& item) { return item.single().empty(); });
    return items;
  }
  if (value.shape == Value::Shape::map) value.refuse("expected a list, such as [first, second]");
  std::vector<Value> items;
  for (std::string_view rest = is_off(value) ? std::string_view() : value.text; !rest.empty();) {
    const size_t size = std::min(rest.find_first_of(separators), rest.size());
    const std::string_view item = trim(rest.substr(0, size));
    if (!item.empty()) items.push_back({Value::Shape::text, value.line, value.key, std::string(item), {}});
    rest.remove_prefix(std::min(size + 1, rest.size()));
  }
  return items;
}

}  // namespace nbmilter::types
