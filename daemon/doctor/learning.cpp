// Checks that the store goes on learning.
#include <fmt/format.h>

#include "config/interval.h"
#include "daemon/console/set_aside.h"
#include "daemon/console/times.h"
#include "daemon/doctor/checks.h"
#include "daemon/site/service_manager.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

constexpr size_t kUsersNamed = 5;

Diagnosis diagnose_training(const Settings& settings, Database& store, const Health& health, Timestamp now) {
  const bool is_by_daemon = settings.train_every.count() != 0;
  if (!health.has_training_stopped(now)) {
    if (is_by_daemon) return {ok, "the daemon trains every " + interval_text(settings.train_every)};
    if (has_systemd() || health.is_training_scheduled) return {ok, "training keeps up"};
    return {advice, "no systemd timer trains on users' reports", to_schedule_training()};
  }
  const std::string text =
      fmt::format("no training has finished for {}", format_age(health.training_delay(now)));
  if (read_generations(store).on_hold()) return {fault, text + ", because of a rollback", "nbmilter train"};
  if (is_by_daemon) return {fault, text, to_read_daemons_log() + ", where the lines on training say why"};
  return {fault, text,
          to_schedule_training() +
              (has_systemd() ? "; if it runs, journalctl -u nbmilter-train says why it fails" : "")};
}

}  // namespace

Diagnoses check_learning(const Settings& settings) {
  const auto store = open_store_to_inspect(settings);
  if (!store) return {};
  const Timestamp now = current_time();
  const Health health = read_health(*store, now);
  Diagnoses found = {diagnose_training(settings, *store, health, now)};
  for (size_t index = 0; index < std::min(health.set_aside.size(), kUsersNamed); ++index) {
    const SetAside& source = health.set_aside[index];
    found.push_back({warning, "set aside: " + describe_set_aside(source),
                     fmt::format("`{}` uses them, and `{}` drops them", command_to_accept(source),
                                 command_to_drop(source))});
  }
  if (health.set_aside.size() > kUsersNamed) {
    found.push_back(
        {warning, fmt::format("set aside: labels from {} more users", health.set_aside.size() - kUsersNamed),
         "nbmilter forget --set-aside --dry-run lists them all"});
  }
  return found;
}

}  // namespace nbmilter
