// Postfix's lists and lookup tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/network.h"

namespace nbmilter {

// Parted at commas and spaces. An item in braces loses them, and keeps all that is between them.
std::vector<std::string> list_items(std::string_view list);

class PostfixTable {
 public:
  struct Entry {
    std::string key;
    std::string result;
  };

  // `name` is such as "cidr:/etc/postfix/map". `config_folder` is empty for Postfix's default.
  PostfixTable(std::string name, std::string config_folder);

  const std::string& name() const { return name_; }
  // Whether a change takes a run of postmap.
  bool is_indexed() const;
  // Asks postmap.
  std::optional<std::string> find(const std::string& key) const;
  // Empty for a kind that cannot be listed, such as a database. Throws Failure if a file cannot be read.
  std::optional<std::vector<Entry>> entries() const;

 private:
  std::string name_;
  std::string config_folder_;
  std::string type_;
  std::string source_;
};

// The network in a table's key or a list's item. Empty for anything else, such as a name or a pattern.
std::optional<Network> network_in(const std::string& text);

}  // namespace nbmilter
