#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/install_paths.h"
#include "config/network.h"
#include "config/socket_address.h"
#include "core/classifiers/score.h"
#include "core/classifiers/training_settings.h"
#include "core/judge/judge.h"
#include "core/learning/learning_settings.h"
#include "core/mail/arrival.h"
#include "core/mail/site_marks.h"
#include "core/mailbox/folder_roles.h"

namespace nbmilter {

// A threshold that is off: no probability reaches it, and it is more lenient than any other.
inline constexpr double kNever = 2;

// What is left out is the site's.
struct RecipientThresholds {
  std::optional<double> tag;
  std::optional<double> quarantine;
  std::optional<double> reject;
};

struct HeaderNames {
  std::string verdict = "X-Spam";
  std::string flag = "X-Spam-Flag";
  std::string status = "X-Spam-Status";

  std::array<std::string_view, 4> all() const { return {verdict, flag, status, kArrivalField}; }
};

// The defaults. Each member has one row in setting_table.cpp.
// Address patterns are in lower case, as "ann@example.org", "ann@" or "@example.org".
struct Settings {
  SocketAddress listen{.host = "127.0.0.1", .port = 8897, .path = {}};
  mode_t socket_mode = 0660;
  std::string socket_group;
  size_t metrics_port = 0;  // 0 is off

  std::filesystem::path state_dir = kDefaultStateDir;
  std::string store;  // empty for SQLite in state_dir, or a postgresql:// URI
  TrainingSettings training;
  LearningSettings learning;
  FolderNames folders;
  std::chrono::seconds train_every{};  // 0 is off

  double prior = kDefaultPrior;
  double threshold = kDefaultThreshold;
  double quarantine_threshold = kNever;
  double reject_threshold = kNever;
  std::map<std::string, RecipientThresholds, std::less<>> recipient_thresholds;
  std::vector<std::string> never_reject = {"postmaster@", "abuse@"};
  Aliases aliases;
  std::vector<Network> trusted_networks;
  std::vector<std::string> allowed_senders;
  std::vector<std::string> authentication_servers;
  FromLists from_lists;
  std::vector<std::string> spam_traps;
  size_t outgoing_spam_limit = 0;  // 0 is off
  std::string reject_text = "Message refused as spam";
  std::string subject_tag;
  HeaderNames headers;
  std::string on_error = "accept";
  bool dry_run = false;
  size_t history_days = 30;  // 0 is off
  size_t history_megabytes = 2048;

  bool defers_on_error() const { return on_error == "tempfail" && !dry_run; }
  // With what the settings add to it.
  Knowledge applied_to(Knowledge learned) const {
    learned.prior = prior;
    learned.from_lists = std::make_shared<const FromLists>(from_lists);
    learned.aliases = std::make_shared<const Aliases>(aliases);
    return learned;
  }
  SiteMarks site_marks() const {
    return {{headers.verdict, headers.flag, headers.status}, subject_tag, authentication_servers};
  }
};

}  // namespace nbmilter
