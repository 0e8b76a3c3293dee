#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nbmilter {

// A system user, and what files' modes let it do. ACLs are not read.
struct Account {
  std::string name;
  uid_t uid = 0;
  std::vector<gid_t> groups;

  static Account with_id(uid_t uid);
  static std::optional<Account> named(const std::string& name);

  // The first folder from `root` down that it may not enter, or else `path` if it lacks `access` (R_OK,
  // W_OK) to that. Empty if nothing is in its way.
  std::filesystem::path obstacle(const std::filesystem::path& path, unsigned access,
                                 const std::filesystem::path& root = "/") const;
};

// Whether `path` is `folder` or below it. Both are canonical.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace nbmilter
