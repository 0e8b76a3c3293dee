#include <fmt/core.h>

#include "daemon/commands/command.h"
#include "daemon/site/site_store.h"

namespace nbmilter {

Action rollback_command(Arguments& arguments) {
  arguments.examples("The timer then leaves the model alone, until you run `nbmilter train` yourself.");
  return [](const Invocation& invocation) {
    SiteStore store(invocation.settings());
    store.await_training_lock();
    Transaction transaction(store.database(), Access::exclusive);
    const auto model = roll_back(store.database());
    transaction.commit();
    const std::string news = store.put_model_in_force(model);
    fmt::print(
        "Model {} is live again. The timer will not replace it: `nbmilter forget` the bad reports, then run "
        "`nbmilter train`.\n{}",
        model->info().id, news);
    return EX_OK;
  };
}

}  // namespace nbmilter
