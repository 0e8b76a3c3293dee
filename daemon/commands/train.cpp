#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>

#include "core/os/platform.h"
#include "core/store/scans.h"
#include "daemon/commands/command.h"
#include "daemon/commands/import.h"
#include "daemon/commands/import_report.h"
#include "daemon/commands/training_report.h"
#include "daemon/console/output.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct TrainOptions {
  Import import;
  std::string from_store;
  bool force = false;
  bool if_new = false;
  size_t child_of = 0;
};

void work_for_daemon(size_t daemon) {
  constexpr int kLowestPriority = 19;
  end_with_parent();
  // It may have ended before that call.
  if (static_cast<size_t>(getppid()) != daemon)
    throw Failure(EX_USAGE, fmt::format("--child-of: process {} is not the parent", daemon));
  // A sandbox may refuse this, and the training is still wanted.
  setpriority(PRIO_PROCESS, 0, kLowestPriority);
  // The daemon logs each line as it comes.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  dup2(STDOUT_FILENO, STDERR_FILENO);
}

// The models come too if the store has none yet, and then there is no need to train.
bool adopt_store(const std::filesystem::path& file, Database& store) {
  auto source = std::filesystem::exists(file) ? open_sqlite(file, kLongTimeouts) : nullptr;
  if (!source || source->schema_version() == 0) {
    throw Failure(EX_NOINPUT, fmt::format("there is no nbmilter store at {}", file.string()));
  }
  source = as_store(std::move(source));
  const Transaction snapshot(*source, Access::read);
  source->verify();
  Transaction transaction(store, Access::exclusive);
  const Intake intake = copy_messages(*source, store);
  copy_scans(*source, store);
  const bool takes_models = read_generations(store).kept.empty();
  if (takes_models) copy_generations(*source, store);
  transaction.commit();
  print_intake(intake, false);
  const Generations generations = read_generations(store);
  if (!takes_models || generations.live() == nullptr) return false;
  fmt::print("Model {} is live, as it was in {}.\n", generations.live()->id, file.string());
  return true;
}

int build_model(const TrainOptions& options, const Settings& settings, SiteStore& store) {
  Progress progress;
  progress.show("Building the model");
  const Retraining retraining = retrain(store.database(),
                                        {settings.training, settings.learning, settings.prior,
                                         settings.threshold, options.force, options.if_new},
                                        current_time());
  progress.clear();
  const std::string news = store.put_model_in_force(retraining.model);
  print_retraining(retraining, store.database());
  fmt::print("{}", news);
  // Users' mistakes are routine. The postmaster should know that their own command did not take effect.
  const bool refused_own = std::ranges::any_of(retraining.refused, &std::string::empty, &Entry::user);
  return refused_own && !options.if_new ? EX_DATAERR : EX_OK;
}

int train(const TrainOptions& options, const Settings& settings) {
  if (options.import.is_dry_run() && (!options.import.names_mail() || !options.from_store.empty())) {
    throw Failure(EX_USAGE,
                  "--dry-run needs --mail-root, --dovecot, --ham, --spam or --index, and not --from-store");
  }
  SiteStore store(settings);
  const int import_status =
      options.import.names_mail() ? options.import.run(settings, store.database(), options.if_new) : EX_OK;
  if (options.import.is_dry_run()) return import_status;

  if (options.if_new && !store.database().try_training_lock()) {
    fmt::print("Another training is under way.\n");
    return import_status;
  }
  store.await_training_lock();
  const bool has_adopted_models =
      !options.from_store.empty() && adopt_store(options.from_store, store.database());
  fmt::print("{}", store.rebuild_outdated_model(settings.training));
  if (has_adopted_models && !options.import.names_mail()) {
    fmt::print("{}", store.put_model_in_force());
    return EX_OK;
  }
  const int status = build_model(options, settings, store);
  return status != EX_OK ? status : import_status;
}

}  // namespace

Action train_command(Arguments& arguments) {
  auto options = std::make_shared<TrainOptions>();
  options->import.declare(arguments);
  arguments.flag("--force", options->force, "Accept every label that is or would be set aside");
  arguments.flag("--if-new", options->if_new,
                 "For timers: train only if something is new, no one else is training and no rollback holds");
  arguments.text("--from-store", "FILE", options->from_store, "Copy in an SQLite store, with its models");
  arguments.number("--child-of", options->child_of, 1, INT_MAX,
                   "For the daemon: run at the lowest priority, and end with this parent process");
  arguments.examples(
      "Examples:\n  nbmilter train --ham inbox.mbox --spam junk.mbox\n"
      "  nbmilter train --mail-root /var/vmail --dry-run");
  return [options](const Invocation& invocation) {
    if (options->child_of != 0) work_for_daemon(options->child_of);
    return train(*options, invocation.settings());
  };
}

}  // namespace nbmilter
