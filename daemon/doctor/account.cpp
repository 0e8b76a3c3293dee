#include "daemon/doctor/account.h"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace nbmilter {
namespace {

Account account_of(const passwd& user) {
  int count = NGROUPS_MAX;
  std::vector<gid_t> groups(NGROUPS_MAX);
  getgrouplist(user.pw_name, user.pw_gid, groups.data(), &count);
  groups.resize(static_cast<size_t>(count));
  return {user.pw_name, user.pw_uid, std::move(groups)};
}

std::vector<gid_t> own_groups() {
  std::vector<gid_t> groups(NGROUPS_MAX);
  groups.resize(static_cast<size_t>(std::max(0, getgroups(NGROUPS_MAX, groups.data()))));
  groups.push_back(getegid());
  return groups;
}

bool allows(const Account& account, const std::filesystem::path& path, unsigned access) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return false;
  if (account.uid == 0) return true;
  mode_t granted = status.st_mode;
  if (status.st_uid == account.uid) {
    granted >>= 6;
  } else if (std::ranges::contains(account.groups, status.st_gid)) {
    granted >>= 3;
  }
  return (granted & access) == access;
}

}  // namespace

Account Account::with_id(uid_t uid) {
  const passwd* user = getpwuid(uid);
  if (user != nullptr) return account_of(*user);
  return {std::to_string(uid), uid, uid == geteuid() ? own_groups() : std::vector<gid_t>()};
}

std::optional<Account> Account::named(const std::string& name) {
  const passwd* user = getpwnam(name.c_str());
  return user == nullptr ? std::nullopt : std::optional(account_of(*user));
}

std::filesystem::path Account::obstacle(const std::filesystem::path& path, unsigned access,
                                        const std::filesystem::path& root) const {
  std::filesystem::path reached = std::filesystem::weakly_canonical(root);
  for (const auto& step : std::filesystem::weakly_canonical(path).lexically_relative(reached)) {
    if (!allows(*this, reached, X_OK)) return reached;
    if (step != ".") reached /= step;
  }
  return allows(*this, reached, access) ? std::filesystem::path() : reached;
}

bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::filesystem::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace nbmilter
