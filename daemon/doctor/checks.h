// The checks that `nbmilter doctor` makes. None changes anything.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "config/settings.h"
#include "daemon/site/held_mail.h"

namespace nbmilter {

struct Diagnosis {
  enum class Grade : uint8_t { ok, advice, warning, fault };

  Grade grade;
  std::string text;
  std::string fix = {};
  std::vector<std::string> lines = {};  // that the fix says to write somewhere

  bool operator==(const Diagnosis&) const = default;
};

using Diagnoses = std::vector<Diagnosis>;

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

// Each throws Failure if it cannot look.
Diagnoses check_permissions(const Settings& settings, const std::filesystem::path& config_path);
Diagnoses check_model(const Settings& settings);
Diagnoses check_daemon(const Settings& settings);
// `config_folder` is empty for Postfix's default.
Diagnoses check_postfix(const Settings& settings, const std::string& config_folder);
Diagnoses check_sendmail(const Settings& settings);
// These two give up root's rights, so call them after all the others.
Diagnoses check_dovecot(const Settings& settings, const std::filesystem::path& config_path);
Diagnoses check_learning(const Settings& settings);

}  // namespace nbmilter
