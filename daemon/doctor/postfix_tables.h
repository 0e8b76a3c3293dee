// Postfix's lists and lookup tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// The words that run a program such as postconf. `config_folder` is empty for Postfix's default.
std::vector<std::string> postfix_command(std::string_view program, const std::string& config_folder,
                                         std::vector<std::string> arguments);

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
  // Empty if it cannot be listed, as a database cannot. Throws Failure if a file cannot be read.
  std::optional<std::vector<Entry>> entries() const;

 private:
  std::string name_;
  std::string config_folder_;
  std::string type_;
  std::string source_;
};

}  // namespace nbmilter
