// The types that settings have. Each reads a Value, throwing BadValue, and shows the result as YAML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "config/value.h"

namespace nbmilter::types {

struct Flag {
  static bool read(const Value& value);
  static std::string show(bool flag) { return flag ? "true" : "false"; }
};

struct Count {
  size_t least;
  size_t most;
  bool may_be_off = false;  // which is 0

  size_t read(const Value& value) const;
  std::string show(size_t count) const { return may_be_off && count == 0 ? "off" : std::to_string(count); }
};

// Such as 30s, 15m or 1h; or off, which is 0.
struct Interval {
  std::chrono::seconds most;

  std::chrono::seconds read(const Value& value) const;
  static std::string show(std::chrono::seconds interval);
};

// Above 0 and below `limit`.
struct Real {
  double limit;

  double read(const Value& value) const;
  static std::string show(double number);
};

struct Threshold {
  bool may_be_off = true;

  double read(const Value& value) const;
  static std::string show(double threshold) { return threshold == kNever ? "off" : Real::show(threshold); }
};

struct Choice {
  std::vector<std::string> choices;

  std::string read(const Value& value) const;
  static std::string show(const std::string& choice) { return choice; }
};

struct Text {
  static std::string read(const Value& value);
  static std::string show(const std::string& text);
};

// Fit for an SMTP reply or a header.
struct AsciiLine : Text {
  size_t least;
  size_t most;

  AsciiLine(size_t least_bytes, size_t most_bytes) : least(least_bytes), most(most_bytes) {}
  std::string read(const Value& value) const;
};

struct HeaderName : Text {
  static std::string read(const Value& value);
};

struct StoreUri : Text {
  static std::string read(const Value& value);
};

struct AddressPattern : Text {
  static std::string read(const Value& value);
};

// An authserv-id of RFC 8601.
struct ServerName : Text {
  static std::string read(const Value& value);
};

struct Folder : Text {
  static std::filesystem::path read(const Value& value);
};

struct FileMode {
  static mode_t read(const Value& value);
  static std::string show(mode_t mode);
};

struct Socket {
  static SocketAddress read(const Value& value);
  static std::string show(const SocketAddress& address) { return Text::show(address.text()); }
};

struct IpNetwork {
  static Network read(const Value& value);
  static std::string show(const Network& network) { return Text::show(network.text()); }
};

struct LoginsByRecipient {
  static Aliases read(const Value& value);
  static std::string show(const Aliases& aliases);
};

struct ThresholdsByRecipient {
  using Map = decltype(Settings::recipient_thresholds);

  static Map read(const Value& value);
  static std::string show(const Map& thresholds);
};

// A map from address patterns to what `read_one` makes of each one's value.
template <class Map>
Map read_by_recipient(const Value& value, const std::string& example, const auto& read_one) {
  if (value.shape != Value::Shape::map && value.shape != Value::Shape::blank)
    value.refuse("expected indented lines such as `" + example + "`");
  Map map;
  for (const Value& recipient : value.children) {
    const auto pattern =
        AddressPattern::read({Value::Shape::text, recipient.line, value.key, recipient.key, {}});
    if (!map.emplace(pattern, read_one(recipient)).second)
      recipient.refuse("it is already listed in another spelling");
  }
  return map;
}

// The items of a YAML list, or of one text that is split at `separators`, as Postfix's lists are.
std::vector<Value> list_items(const Value& value, std::string_view separators);

template <class Item>
struct List {
  using Items = std::vector<decltype(Item::read({}))>;

  std::string_view separators = ", \n";

  Items read(const Value& value) const {
    Items items;
    for (const Value& item : list_items(value, separators)) items.push_back(Item::read(item));
    return items;
  }
  static std::string show(const Items& items) {
    std::string shown;
    for (const auto& item : items) shown += (shown.empty() ? "" : ", ") + Item::show(item);
    return "[" + shown + "]";
  }
};

}  // namespace nbmilter::types
