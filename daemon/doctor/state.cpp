// Checks on the files of an installation.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "core/model/model.h"
#include "core/os/files.h"
#include "daemon/doctor/account.h"
#include "daemon/doctor/checks.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Diagnosis::Grade;

constexpr std::chrono::days kOldModel(90);
constexpr uint64_t kMaxClassRatio = 10;

// A container's volume may be root's, and open to the group of the user that it runs as.
Account service_account(const fs::path& state_dir) {
  const uid_t owner = status_of(state_dir).st_uid;
  return Account::with_id(owner == 0 && access(state_dir.c_str(), W_OK) == 0 ? geteuid() : owner);
}

void check_state_files(const fs::path& state_dir, const Account& owner, Diagnoses& found) {
  const mode_t folder_mode = status_of(state_dir).st_mode;
  if ((folder_mode & S_IWOTH) != 0 || !owner.obstacle(state_dir, R_OK | W_OK | X_OK, state_dir).empty()) {
    found.push_back({fault,
                     fmt::format("{} has mode {:04o}; its owner alone should write there", state_dir.string(),
                                 folder_mode & 07777),
                     fmt::format("chmod 0711 {}", state_dir.string())});
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(state_dir)) {
    struct stat status{};
    if (stat(entry.path().c_str(), &status) != 0 || S_ISSOCK(status.st_mode)) continue;
    const std::string path = entry.path().string();
    if (!owner.obstacle(path, R_OK | W_OK, state_dir).empty()) {
      found.push_back({fault, fmt::format("user {} cannot read and write {}", owner.name, path),
                       fmt::format("chown -R {0} {1} && chmod -R u+rw {1}", owner.name, path)});
    }
    if (S_ISREG(status.st_mode) && (status.st_mode & S_IROTH) != 0 && (folder_mode & S_IXOTH) != 0) {
      found.push_back({fault,
                       fmt::format("every user can read {}, and this folder holds the text of mail", path),
                       fmt::format("chmod 0600 {}", path)});
    }
  }
}

void check_config_file(const fs::path& config_path, const Account& owner, Diagnoses& found) {
  const std::string path = fs::absolute(config_path).string();
  if (const fs::path obstacle = owner.obstacle(path, R_OK); !obstacle.empty()) {
    found.push_back({fault, fmt::format("user {} cannot read {}", owner.name, path),
                     fmt::format("chmod a+rX {}", obstacle.string())});
  }
  if ((status_of(path).st_mode & S_IWOTH) != 0) {
    found.push_back(
        {fault, fmt::format("every user can change {}", path), fmt::format("chmod o-w {}", path)});
  }
}

}  // namespace

Diagnoses check_permissions(const Settings& settings, const fs::path& config_path) {
  const std::string state_dir = settings.state_dir.string();
  if (!fs::exists(state_dir)) {
    return {
        {fault, fmt::format("{} does not exist", state_dir), "start the daemon or train; either makes it"}};
  }
  const Account owner = service_account(state_dir);
  Diagnoses found;
  if (owner.uid == 0 && settings.state_dir == Settings().state_dir && Account::named("nbmilter")) {
    found.push_back({fault, fmt::format("{} belongs to root, and the service runs as nbmilter", state_dir),
                     fmt::format("chown -R nbmilter {}", state_dir)});
  }
  if (const fs::path obstacle = owner.obstacle(state_dir, 0); !obstacle.empty()) {
    found.push_back({fault, fmt::format("user {} cannot reach {}", owner.name, state_dir),
                     fmt::format("chmod a+x {}", obstacle.string())});
  }
  check_state_files(state_dir, owner, found);
  if (fs::exists(config_path)) check_config_file(config_path, owner, found);
  if (found.empty()) found.push_back({ok, fmt::format("{} is private to user {}", state_dir, owner.name)});
  return found;
}

Diagnoses check_model(const Settings& settings) {
  std::shared_ptr<const Model> model;
  try {
    model = load_live_model(settings.state_dir);
  } catch (const Failure& failure) {
    if (failure.exit_status() != EX_DATAERR) throw;
    return {{fault, failure.what(), "nbmilter train"}};
  }
  if (!model)
    return {{fault, "there is none, so mail passes as untrained", "nbmilter train --ham PATH --spam PATH"}};

  const ModelInfo& info = model->info();
  const auto age = std::chrono::floor<std::chrono::days>(
      std::chrono::file_clock::now() - fs::last_write_time(live_model_path(settings.state_dir)));
  Diagnoses found = {{ok, fmt::format("{} ({}) has {} ham and {} spam, and its age in days is {}", info.id,
                                      info.classifier, info.ham, info.spam, age.count())}};
  if (info.classifier != settings.training.classifier) {
    found.push_back(
        {fault,
         fmt::format("the config names classifier {}, so it needs retraining", settings.training.classifier),
         "nbmilter train"});
  }
  if (age > kOldModel) {
    found.push_back(
        {warning, fmt::format("it has learned nothing for over {} days, and spam changes", kOldModel.count()),
         settings.train_every.count() != 0
             ? "nbmilter train --mail-root DIR"
             : "nbmilter train --mail-root DIR, and " + to_schedule_training()});
  }
  const auto [fewer, more] = std::minmax(info.ham, info.spam);
  const std::string_view scarce = name_of(info.ham < info.spam ? Label::ham : Label::spam);
  const std::string add_mail = fmt::format("nbmilter train --{} PATH", scarce);
  if (fewer < kMinMessagesToReject) {
    found.push_back({warning,
                     fmt::format("it has under {} {}, so nothing is rejected", kMinMessagesToReject, scarce),
                     add_mail});
  }
  if (more > fewer * kMaxClassRatio) {
    found.push_back(
        {warning,
         fmt::format("it is unbalanced, with under 1 {} to {} of the other class", scarce, kMaxClassRatio),
         add_mail});
  }
  return found;
}

}  // namespace nbmilter
