#include <fmt/format.h>

#include "daemon/commands/command.h"
#include "daemon/site/site_store.h"

namespace nbmilter {

Action rollback_command(Arguments& arguments) {
  arguments.examples(
      "The timer and train_every then leave the model alone, until you run `nbmilter train` yourself.");
  return [](const Invocation& invocation) {
    const Settings settings = invocation.settings();
    SiteStore store(settings);
    store.await_training_lock();
    Transaction transaction(store.database(), Access::exclusive);
    roll_back(store.database());
    transaction.commit();
    fmt::print("{}", store.rebuild_outdated_model(settings.training));
    const std::string news = store.put_model_in_force();
    fmt::print(
        "Model {} is live again. No scheduled training will replace it: `nbmilter forget` the bad reports, "
        "then run `nbmilter train`.\n{}",
        read_generations(store.database()).live()->id, news);
    return EX_OK;
  };
}

}  // namespace nbmilter
