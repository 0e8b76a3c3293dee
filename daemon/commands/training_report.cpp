#include "daemon/commands/training_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/mail/header_text.h"
#include "core/text/escape.h"
#include "daemon/console/output.h"
#include "daemon/console/times.h"

namespace nbmilter {
namespace {

using Outcome = Retraining::Outcome;

constexpr size_t kUsersNamed = 10;
constexpr size_t kMessagesNamed = 5;  // for each user

// The user with the most comes first.
std::vector<std::vector<Entry>> by_user(const std::vector<Entry>& entries) {
  std::map<std::string_view, std::vector<Entry>> groups;
  for (const Entry& entry : entries) groups[entry.user].push_back(entry);
  std::vector<std::vector<Entry>> users;
  users.reserve(groups.size());
  for (auto& [user, group] : groups) users.push_back(std::move(group));
  std::ranges::stable_sort(users, std::greater(), &std::vector<Entry>::size);
  users.resize(std::min(users.size(), kUsersNamed));
  return users;
}

std::string describe_refusal(const Harm& harm, const std::vector<Entry>& suspects, Database& store) {
  std::string text = fmt::format(
      "kept the current model: with the new mail, {} more of the {} trusted {} tested {}\n"
      "Behind the change:\n",
      harm.worse, harm.tested, name_of(harm.label),
      harm.label == Label::ham ? "look like spam" : "would pass");
  for (std::vector<Entry>& entries : by_user(suspects)) {
    const auto [first, last] = std::ranges::minmax(entries, {}, &Entry::learned_at);
    text += fmt::format("{} from {}, learned {} to {}\n", entries.size(),
                        first.user.empty() ? "the postmaster (no --user)" : first.user,
                        format_time(first.learned_at), format_time(last.learned_at));
    entries.resize(std::min(entries.size(), kMessagesNamed));
    const StoreCorpus named(store, entries);
    for (size_t index = 0; index < named.size(); ++index) {
      text += fmt::format("  {}  as {}", entries[index].id, name_of(entries[index].label));
      if (isatty(STDERR_FILENO) != 0) {
        text += ": " +
                printable(utf8_prefix(decode_header_text(named.record(index).excerpt.field("subject")), 60));
      }
      text += '\n';
    }
  }
  return text +
         "Take them back with `nbmilter forget --user NAME --since TIME` (either option is enough), or "
         "accept\n"
         "them with `nbmilter train --force`.";
}

void print_model(const ModelInfo& info, std::string_view state) {
  fmt::print("Model {} {}: {}, from {} ham and {} spam; held-out error {}.\n", info.id, state,
             info.classifier, info.ham, info.spam, describe_error(info.held_out));
  if (std::min(info.ham, info.spam) < kMinMessagesToReject) {
    fmt::print("It will tag mail but not reject any until it has {} of each.\n", kMinMessagesToReject);
  }
}

}  // namespace

void print_retraining(const Retraining& retraining, Database& store) {
  for (const std::vector<Entry>& entries : by_user(retraining.over_share)) {
    fmt::print("Left out {} messages from {}, over one user's share.\n", entries.size(),
               entries.front().user);
  }
  if (retraining.expired > 0) {
    fmt::print("Removed the {} oldest messages from the store, as retain_days and retain_messages ask.\n",
               retraining.expired);
  }
  const auto& [ham, spam, objection, suspects] = retraining.review;
  if (ham.messages + spam.messages > 0) {
    fmt::print(
        "Verdicts changed on trusted mail: {}. Of {} ham, {} now flagged and {} no longer; "
        "of {} spam, {} now flagged and {} no longer.\n",
        ham.newly_flagged + ham.newly_passed + spam.newly_flagged + spam.newly_passed, ham.messages,
        ham.newly_flagged, ham.newly_passed, spam.messages, spam.newly_flagged, spam.newly_passed);
  }
  switch (retraining.outcome) {
    case Outcome::too_little_mail:
      fmt::print("No model built: it takes {} messages of each class.\n", kMinMessagesToTrain);
      break;
    case Outcome::nothing_new:
      fmt::print("Nothing new to learn.\n");
      break;
    case Outcome::on_hold:
      fmt::print("Not training, because of a rollback. `nbmilter train` without --if-new ends that.\n");
      break;
    case Outcome::unchanged:
      print_model(retraining.model->info(), "is unchanged");
      break;
    case Outcome::published:
      print_model(retraining.model->info(), objection ? "is live, against the guard's advice" : "is live");
      break;
    case Outcome::refused:
      std::fflush(stdout);
      complain(describe_refusal(objection.value_or(Harm()), suspects, store));
      break;
  }
}

std::string describe_error(const HeldOut& held_out) {
  if (held_out.messages == 0) return "not measured";
  return fmt::format("{:.2f}% of {} messages", 100.0 * held_out.mistakes / held_out.messages,
                     held_out.messages);
}

}  // namespace nbmilter
