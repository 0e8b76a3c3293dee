#include "daemon/service/trainer.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/os/child.h"
#include "core/os/platform.h"
#include "daemon/service/log.h"

namespace nbmilter {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kTrainerRound(1);

// Process 1 of a container inherits every orphan in it.
void reap_orphans() {
  while (waitpid(-1, nullptr, WNOHANG) > 0) {
  }
}

class Trainer {
 public:
  Trainer(SnapshotSource snapshot, const std::filesystem::path& config_path)
      : snapshot_(std::move(snapshot)) {
    if (!config_path.empty()) command_.insert(command_.end(), {"--config", config_path});
  }

  void request() { is_requested_ = true; }

  [[noreturn]] void work() {
    while (true) {
      if (is_requested_ || is_due()) {
        train();
        // A request that came meanwhile was for this same model.
        is_requested_ = false;
        last_ended_ = Clock::now();
      }
      reap_orphans();
      std::this_thread::sleep_for(kTrainerRound);
    }
  }

 private:
  bool is_due() const {
    const std::chrono::seconds interval = snapshot_()->settings.train_every;
    return interval.count() != 0 && (!last_ended_ || Clock::now() >= *last_ended_ + interval);
  }

  void train() const try {
    ChildOutput child(own_program(), command_);
    while (const std::optional<std::string> line = child.line()) log(Level::info, "training: " + *line);
    if (!child.has_succeeded()) log(Level::error, "training failed: it " + child.ending());
  } catch (const std::exception& error) {
    log(Level::error, fmt::format("training failed: {}", error.what()));
  }

  SnapshotSource snapshot_;
  std::vector<std::string> command_ = {"nbmilter", "train", "--if-new", "--child-of",
                                       std::to_string(getpid())};
  std::atomic<bool> is_requested_ = false;
  std::optional<Clock::time_point> last_ended_;
};

}  // namespace

TrainingRequest start_trainer(SnapshotSource snapshot, const std::filesystem::path& config_path) {
  const auto trainer = std::make_shared<Trainer>(std::move(snapshot), config_path);
  std::thread([trainer] { trainer->work(); }).detach();
  return [trainer] { trainer->request(); };
}

}  // namespace nbmilter
