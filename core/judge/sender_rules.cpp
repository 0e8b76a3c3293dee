#include "core/judge/sender_rules.h"

#include <algorithm>

#include "core/judge/forgery.h"
#include "core/mail/address_patterns.h"
#include "core/mail/author.h"

namespace nbmilter {
namespace {

constexpr std::string_view kForged = "forged_from";

// More than any other share can outweigh.
constexpr double kListed = 1000;
// A correction takes the score this far from even odds, which is past any usual threshold.
constexpr double kCorrected = 20;
// Set, not learned. It makes ham of all but the plainest spam, which a correspondent's stolen account may
// send.
constexpr double kFromCorrespondent = -8;

void add_rule(std::string_view name, double log_odds, Judgement& judgement) {
  if (log_odds == 0) return;
  judgement.shares.push_back({name, log_odds});
  judgement.rule = name;
}

void doubt_author(const Message& message, const Author& author, const Knowledge& knowledge,
                  Judgement& judgement) {
  const double evidence = sum_of(judgement.shares) - logit(knowledge.prior);
  add_rule("unverified_from", credit_for_from(message, author, *knowledge.classifier, evidence), judgement);
  if (author.authorship == Authorship::unverified)
    add_rule(kForged, evidence_of_forgery(message, author, knowledge.habits), judgement);
}

bool has_written_to(const Author& author, std::span<const std::string> recipients,
                    const Knowledge& knowledge) {
  const auto has_written = [&](const std::string& writer) {
    return knowledge.recent->correspondents.has_written(writer, author);
  };
  return std::ranges::any_of(recipients, [&](const std::string& recipient) {
    return has_written(AddressPatterns(recipient).mailbox()) ||
           std::ranges::any_of(logins_of(recipient, *knowledge.aliases), has_written);
  });
}

void welcome_correspondent(const Message& message, const Author& author,
                           std::span<const std::string> recipients, const Knowledge& knowledge,
                           Judgement& judgement) {
  if (judgement.rule == kForged || is_from_its_list(message, author)) return;
  if (knowledge.recent->correspondents.is_true_reply(message, author)) {
    add_rule("true_reply", kFromCorrespondent, judgement);
  } else if (author.is_verified() && has_written_to(author, recipients, knowledge)) {
    add_rule("correspondent", kFromCorrespondent, judgement);
  } else {
    return;
  }
  judgement.is_vouched_for = true;
}

void apply_corrections(const Message& message, const Author& author, std::span<const std::string> recipients,
                       const Knowledge& knowledge, Judgement& judgement) {
  // The textbook classifiers stay as published, and without a model there is no verdict to correct.
  if (knowledge.recent->corrections.empty() || knowledge.model.classifier != engines().front().name) return;
  std::vector<std::vector<std::string>> logins;
  for (const std::string& recipient : recipients) logins.push_back(logins_of(recipient, *knowledge.aliases));
  judgement.correction = knowledge.recent->corrections.verdict_on(message, author, logins);
  if (!judgement.correction) return;
  const double score = sum_of(judgement.shares);
  const double share = judgement.correction->label == Label::spam ? std::max(0.0, kCorrected - score)
                                                                  : std::min(0.0, -kCorrected - score);
  add_rule("correction", share, judgement);
  judgement.raised_by_correction = std::max(0.0, share);
}

// The lists need no model.
void apply_listing(Listing listing, Judgement& judgement) {
  if (listing == Listing::none) return;
  const bool is_allowed = listing == Listing::allowed;
  add_rule(is_allowed ? "allowed_from" : "blocked_from", is_allowed ? -kListed : kListed, judgement);
  if (judgement.model.empty()) judgement.model = "lists";
  judgement.may_reject = true;
  judgement.is_vouched_for = is_allowed;
}

}  // namespace

void apply_sender_rules(const Message& message, std::span<const std::string> recipients,
                        const Knowledge& knowledge, Judgement& judgement) {
  const Author author = Author::of(message);
  if (knowledge.classifier && author.authorship != Authorship::unchecked && !author.is_verified())
    doubt_author(message, author, knowledge, judgement);
  if (knowledge.classifier && knowledge.recent)
    welcome_correspondent(message, author, recipients, knowledge, judgement);
  if (knowledge.recent) apply_corrections(message, author, recipients, knowledge, judgement);
  if (knowledge.from_lists) apply_listing(knowledge.from_lists->look_up(author, recipients), judgement);
}

}  // namespace nbmilter
