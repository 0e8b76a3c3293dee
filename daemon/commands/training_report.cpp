#include "daemon/commands/training_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/classifiers/origins.h"
#include "daemon/console/output.h"
#include "daemon/console/set_aside.h"

namespace nbmilter {
namespace {

void print_over_share(const std::vector<Entry>& entries) {
  std::map<std::string_view, size_t> counts;
  for (const Entry& entry : entries) ++counts[entry.user];
  for (const auto& [user, count] : counts)
    fmt::print("Left out {} messages from {}, over one user's share.\n", count, user);
}

std::string describe_harm(const Harm& harm) {
  return fmt::format("{} more of the {} trusted {} tested {}", harm.worse, harm.tested, name_of(harm.label),
                     harm.label == Label::ham ? "would look like spam" : "would pass");
}

void print_model(const ModelInfo& info, std::string_view state) {
  fmt::print("Model {} {}: {}, from {} ham and {} spam; held-out error {}.\n", info.id, state,
             info.classifier, info.ham, info.spam, describe_error(info.held_out));
  if (info.from_different_places) fmt::print("{}\n", kDifferentPlacesNotice);
  if (std::min(info.ham, info.spam) < kMinMessagesToReject) {
    fmt::print("It will tag mail but not reject any until it has {} of each.\n", kMinMessagesToReject);
  }
}

}  // namespace

void print_retraining(const Retraining& retraining, Database& store) {
  if (retraining.harm_averted) {
    std::fflush(stdout);
    complain(fmt::format("set {} new labels aside: with them, {}", retraining.refused.size(),
                         describe_harm(*retraining.harm_averted)));
  }
  print_over_share(retraining.over_share);
  if (retraining.expired > 0) {
    fmt::print("Removed the {} oldest messages from the store, as retain_days and retain_messages ask.\n",
               retraining.expired);
  }
  const auto& [ham, spam, objection, suspects] = retraining.findings;
  if (ham.messages + spam.messages > 0) {
    fmt::print(
        "Verdicts changed on mail that was learned before: {}. Of {} ham, {} now flagged and {} no longer; "
        "of {} spam, {} now flagged and {} no longer.\n",
        ham.newly_flagged + ham.newly_passed + spam.newly_flagged + spam.newly_passed, ham.messages,
        ham.newly_flagged, ham.newly_passed, spam.messages, spam.newly_flagged, spam.newly_passed);
  }
  switch (retraining.outcome) {
    case Retraining::Outcome::too_little_mail:
      fmt::print("No model built: it takes {} messages of each class.\n", kMinMessagesToTrain);
      break;
    case Retraining::Outcome::nothing_new:
      fmt::print("Nothing new to learn.\n");
      break;
    case Retraining::Outcome::on_hold:
      fmt::print("Not training, because of a rollback. `nbmilter train` without --if-new ends that.\n");
      break;
    case Retraining::Outcome::unchanged:
      print_model(retraining.model->info(), "is unchanged");
      break;
    case Retraining::Outcome::published:
      print_model(retraining.model->info(), objection ? "is live, against the guard's advice" : "is live");
      break;
  }
  if (retraining.model || retraining.set_more_aside)
    fmt::print("{}", set_aside_lines(read_health(store, current_time())));
}

std::string describe_error(const HeldOut& held_out) {
  if (held_out.messages == 0) return "not measured";
  return fmt::format("{:.2f}% of {} messages", 100.0 * held_out.mistakes / held_out.messages,
                     held_out.messages);
}

}  // namespace nbmilter
