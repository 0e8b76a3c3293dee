#include <fmt/format.h>

#include <algorithm>

#include "config/interval.h"
#include "core/classifiers/origins.h"
#include "core/learning/selection.h"
#include "core/store/hosts.h"
#include "core/text/escape.h"
#include "core/text/json.h"
#include "daemon/commands/command.h"
#include "daemon/commands/correction_report.h"
#include "daemon/commands/training_report.h"
#include "daemon/console/set_aside.h"
#include "daemon/console/times.h"
#include "daemon/site/removed_verdicts.h"
#include "daemon/site/running_daemon.h"
#include "daemon/site/service_manager.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct Status {
  Timestamp now = current_time();
  std::string store;
  size_t ham = 0;
  size_t spam = 0;
  size_t unlearned = 0;
  size_t over_share = 0;
  Health health;
  Generations generations;
  std::optional<ModelInfo> model;
  std::optional<Timestamp> model_age;
  bool is_model_outdated = false;
  std::string model_fault;
  std::optional<RunningDaemon> daemon;
  std::vector<Host> hosts;

  bool daemon_has_model() const { return daemon && model && daemon->model_id == model->id; }
};

Status look(const Settings& settings) {
  SiteStore site(settings, kCheckTimeouts);
  Database& store = site.database();
  const Transaction snapshot(store, Access::read);
  store.verify();
  Status status;
  status.store = store.name();
  status.generations = read_generations(store);
  status.health = read_health(store, status.now);
  status.hosts = list_hosts(store, status.now);
  status.daemon = find_running_daemon(settings.state_dir);

  std::vector<Entry> labels = list_labels(store);
  const Selection selection = select_messages(one_label_each(labels));
  // The counts go by what was said last, whether or not it is set aside.
  for (Entry& entry : labels) entry.review = Review::none;
  const std::vector<Entry> messages = one_label_each(std::move(labels));
  status.spam = std::ranges::count(messages, Label::spam, &Entry::label);
  status.ham = messages.size() - status.spam;
  const Generation* live = status.generations.live();
  const Members learned = live != nullptr ? read_members(store, *live) : Members();
  status.unlearned =
      std::ranges::count_if(selection.chosen, [&](const Entry& entry) { return !learned.has(entry); });
  status.over_share = selection.over_share.size();

  try {
    // A host that only reports has no copy of a shared store's model.
    const bool is_shared = !settings.store.empty() && live != nullptr;
    const auto model = is_shared ? read_model(store, live->id) : load_live_model(settings.state_dir);
    if (model) status.model = model->info();
  } catch (const OutdatedModel&) {
    status.is_model_outdated = true;
  } catch (const Failure& failure) {
    status.model_fault = failure.what();
  }
  for (const Generation& generation : status.generations.kept) {
    if (status.model && generation.id == status.model->id)
      status.model_age = status.now - generation.built_at;
  }
  return status;
}

std::string describe_daemon(const Status& status) {
  if (!status.daemon) return "not running on this host";
  if (status.daemon_has_model()) return "running, with this model loaded";
  const std::string& id = status.daemon->model_id;
  return fmt::format("running, with {}{}", id.empty() ? "no model" : "model " + printable(id),
                     status.model ? "; to load this one, " + to_reload_daemon(status.daemon->pid) : "");
}

void print_text(const Status& status, const Settings& settings) {
  const auto line = [](std::string_view name, const std::string& value) {
    fmt::print("{:16}{}\n", name, value);
  };
  line("Store", printable(status.store));
  line("Messages", fmt::format("{} ham, {} spam", status.ham, status.spam));
  line("To learn", fmt::format("{} new or relabelled since the model was built", status.unlearned));
  if (status.over_share > 0) line("Unused", fmt::format("{} over one user's share", status.over_share));
  fmt::print("{}", set_aside_lines(status.health));
  if (const auto& model = status.model) {
    line("Model", fmt::format("{} ({}), from {} ham and {} spam", model->id, model->classifier, model->ham,
                              model->spam));
    if (status.model_age) line("Age", format_age(*status.model_age));
    line("Held-out error", describe_error(model->held_out));
    if (model->from_different_places) line("Warning", std::string(kDifferentPlacesNotice));
  } else {
    line("Model", status.is_model_outdated
                      ? "from an older release; the daemon or `nbmilter train` rebuilds it"
                      : "none; `nbmilter train` builds one");
  }
  if (settings.train_every.count() != 0)
    line("Training", "by the daemon, every " + interval_text(settings.train_every));
  if (status.generations.on_hold()) line("Training", "on hold since a rollback; `nbmilter train` ends that");
  if (status.health.has_training_stopped(status.now)) {
    line("Training", fmt::format("none has finished for {}; `nbmilter doctor` says what to do",
                                 format_age(status.health.training_delay(status.now))));
  }
  line("Daemon", describe_daemon(status));
  if (const RemovedVerdicts verdicts(settings); verdicts.removed() > 0)
    line("Removed", verdicts.text() + (verdicts.suggest_another_filter() ? "; run `nbmilter doctor`" : ""));
  for (const Generation& generation : status.generations.kept) {
    const bool is_withdrawn = generation.state == Generation::State::withdrawn;
    line("Kept model", fmt::format("{}, built {}{}", printable(generation.id),
                                   format_time(generation.built_at), is_withdrawn ? ", rolled back" : ""));
  }
  for (const Host& host : status.hosts) {
    line("Host", printable(fmt::format("{} ({}): model {}, heard from {} ago", host.name, host.state_dir,
                                       host.model.empty() ? "none" : host.model,
                                       format_age(status.now - host.seen_at))));
  }
}

void print_json(const Status& status, const Settings& settings) {
  const RemovedVerdicts verdicts(settings);
  const auto& model = status.model;
  const bool is_measured = model && model->held_out.messages > 0;
  Json json = {
      {"store", status.store},
      {"ham", status.ham},
      {"spam", status.spam},
      {"unlearned", status.unlearned},
      {"unused", status.over_share},
      {"model", model ? Json(model->id) : Json()},
      {"classifier", model ? Json(model->classifier) : Json()},
      {"model_age_seconds", status.model_age ? Json(*status.model_age / kSecond) : Json()},
      {"held_out_error",
       is_measured ? Json(1.0 * model->held_out.mistakes / model->held_out.messages) : Json()},
      {"different_places", model && model->from_different_places},
      {"on_hold", status.generations.on_hold()},
      {"training_stopped", status.health.has_training_stopped(status.now)},
      {"train_every_seconds",
       settings.train_every.count() != 0 ? Json(settings.train_every.count()) : Json()},
      {"daemon_running", status.daemon.has_value()},
      {"daemon_has_model", status.daemon_has_model()},
      {"removed_verdicts",
       {{"messages", verdicts.messages()},
        {"spam", verdicts.count(IncomingVerdict::spam)},
        {"other", verdicts.count(IncomingVerdict::other)}}},
      {"set_aside", Json::array()},
      {"generations", Json::array()},
      {"hosts", Json::array()},
  };
  for (const Generation& generation : status.generations.kept) json["generations"].push_back(generation.id);
  for (const SetAside& source : status.health.set_aside) {
    json["set_aside"].push_back({{"user", source.user.empty() ? Json() : Json(source.user)},
                                 {"ham", source.ham},
                                 {"spam", source.spam},
                                 {"accept", command_to_accept(source)},
                                 {"drop", command_to_drop(source)}});
  }
  for (const Host& host : status.hosts) {
    json["hosts"].push_back({{"name", host.name},
                             {"state_dir", host.state_dir},
                             {"model", host.model.empty() ? Json() : Json(host.model)},
                             {"silent_seconds", (status.now - host.seen_at) / kSecond}});
  }
  fmt::print("{}", json_line(json));
}

}  // namespace

Action status_command(Arguments& arguments) {
  auto format = std::make_shared<std::string>("text");
  arguments.choice("--format", *format, {"text", "json"}, "How to print it");
  auto user = std::make_shared<std::string>();
  arguments.text("--user", "NAME", *user, "List this user's corrections instead");
  return [format, user](const Invocation& invocation) {
    const Settings settings = invocation.settings();
    if (!user->empty()) {
      print_corrections(SiteStore(settings, kCheckTimeouts).database(), user_name(*user), settings.aliases,
                        *format == "json");
      return EX_OK;
    }
    const Status status = look(settings);
    *format == "json" ? print_json(status, settings) : print_text(status, settings);
    if (!status.model_fault.empty()) throw Failure(EX_DATAERR, status.model_fault);
    return EX_OK;
  };
}

}  // namespace nbmilter
