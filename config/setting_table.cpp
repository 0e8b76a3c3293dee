#include "config/setting_table.h"

#include "config/author_types.h"
#include "config/types.h"
#include "core/classifiers/classifier.h"

namespace nbmilter {
namespace {

template <class Type, class Member>
Setting row(std::string_view name, Applies applies, Member member, const Type& type) {
  return {name, applies, [=](const Value& value, Settings& settings) { member(settings) = type.read(value); },
          [=](const Settings& settings) { return type.show(member(settings)); },
          [=](const Settings& from, Settings& to) { member(to) = member(from); }};
}

// A pointer to member cannot reach into a nested struct.
#define AT(path) ([](auto& settings) -> auto& { return settings.path; })

std::vector<Setting> make_table() {
  using namespace types;
  using enum Applies;
  return {
      row("listen", restart, AT(listen), Socket{}),
      row("socket_mode", restart, AT(socket_mode), FileMode{}),
      row("socket_group", restart, AT(socket_group), Text{}),
      row("metrics_port", restart, AT(metrics_port), Count{1, 65535, true}),
      row("state_dir", restart, AT(state_dir), Folder{}),
      row("store", reload, AT(store), StoreUri{}),

      row("prior", reload, AT(prior), Real{1}),
      row("threshold", reload, AT(threshold), Threshold{false}),
      row("quarantine_threshold", reload, AT(quarantine_threshold), Threshold{}),
      row("reject_threshold", reload, AT(reject_threshold), Threshold{}),
      row("recipient_thresholds", reload, AT(recipient_thresholds), ThresholdsByRecipient{}),
      row("aliases", reload, AT(aliases), LoginsByRecipient{}),
      row("never_reject", reload, AT(never_reject), List<AddressPattern>{}),
      row("trusted_networks", reload, AT(trusted_networks), List<IpNetwork>{}),
      row("allowed_senders", reload, AT(allowed_senders), List<AddressPattern>{}),
      row("authentication_servers", reload, AT(authentication_servers), List<ServerName>{}),
      row("allowed_from", reload, AT(from_lists.site.allowed), Authors{}),
      row("blocked_from", reload, AT(from_lists.site.blocked), Authors{}),
      row("recipient_senders", reload, AT(from_lists.by_recipient), AuthorsByRecipient{}),
      row("spam_traps", reload, AT(spam_traps), List<AddressPattern>{}),
      row("outgoing_spam_limit", reload, AT(outgoing_spam_limit), Count{1, 1'000'000, true}),
      row("dry_run", reload, AT(dry_run), Flag{}),
      row("on_error", reload, AT(on_error), Choice{{"accept", "tempfail"}}),
      row("reject_text", reload, AT(reject_text), AsciiLine(1, 400)),
      row("subject_tag", reload, AT(subject_tag), AsciiLine(0, 60)),
      row("verdict_header", reload, AT(headers.verdict), HeaderName{}),
      row("flag_header", reload, AT(headers.flag), HeaderName{}),
      row("status_header", reload, AT(headers.status), HeaderName{}),
      row("history_days", reload, AT(history_days), Count{1, 3650, true}),
      row("history_megabytes", reload, AT(history_megabytes), Count{16, 1'000'000}),

      row("train_every", reload, AT(train_every), Interval{std::chrono::hours(6)}),
      row("junk_folders", training, AT(folders.junk), List<Text>{","}),
      row("trash_folders", training, AT(folders.trash), List<Text>{","}),
      row("retain_days", training, AT(learning.retain_days), Count{1, 36'500}),
      row("retain_messages", training, AT(learning.retain_messages), Count{100, 10'000'000}),
      row("keep_models", training, AT(learning.keep_models), Count{2, 100}),

      row("classifier", training, AT(training.classifier), Choice{engine_names()}),
      row("occurrence_unseen", training, AT(training.occurrence_unseen), Real{1}),
      row("subject_smoothing", training, AT(training.subject_smoothing), Real{1000}),
      row("logistic_strip_headers", training, AT(training.logistic.strip_headers), Flag{}),
      row("logistic_lower_case", training, AT(training.logistic.lower_case), Flag{}),
      row("logistic_replace_urls", training, AT(training.logistic.replace_urls), Flag{}),
      row("logistic_replace_numbers", training, AT(training.logistic.replace_numbers), Flag{}),
      row("logistic_remove_punctuation", training, AT(training.logistic.remove_punctuation), Flag{}),
      row("logistic_stem", training, AT(training.logistic.stem), Flag{}),
      row("logistic_vocabulary", training, AT(training.logistic.vocabulary), Count{1, 1'000'000}),
  };
}

#undef AT

}  // namespace

std::span<const Setting> setting_table() {
  static const std::vector<Setting> table = make_table();
  return table;
}

}  // namespace nbmilter
