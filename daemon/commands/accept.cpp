#include <fmt/format.h>

#include "daemon/commands/command.h"
#include "daemon/commands/label_arguments.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

int accept_labels(LabelFilter filter, const Settings& settings) {
  filter.only_set_aside = true;
  SiteStore store(settings);
  store.await_training_lock();
  Transaction transaction(store.database(), Access::exclusive);
  size_t count = 0;
  for (const Entry& entry : list_labels(store.database())) {
    if (!filter.matches(entry)) continue;
    write_review(store.database(), entry, Review::accepted);
    ++count;
  }
  transaction.commit();
  fmt::print("Accepted {} label{}.\n", count, count == 1 ? "" : "s");
  if (count > 0) fmt::print("The model changes at the next `nbmilter train`.\n");
  return EX_OK;
}

}  // namespace

Action accept_command(Arguments& arguments) {
  auto labels = std::make_shared<LabelArguments>();
  labels->declare(arguments);
  arguments.examples(
      "With no option it accepts them all. `nbmilter forget --set-aside --dry-run` shows them.");
  return [labels](const Invocation& invocation) {
    return accept_labels(labels->filter(), invocation.settings());
  };
}

}  // namespace nbmilter
