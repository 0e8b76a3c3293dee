#include "daemon/milter/decision.h"

#include <fmt/format.h>

#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using enum HeaderEdit::Kind;

Verdict verdict_on(const Findings& findings, const Thresholds& thresholds) {
  if (!findings.exemption.empty()) return Verdict::exempt;
  if (!findings.error.empty()) return Verdict::error;
  if (!findings.judgement.score) return Verdict::untrained;
  return findings.judgement.is_spam(thresholds.tag) ? Verdict::spam : Verdict::ham;
}

std::string_view reason_not_to_reject(const Findings& findings) {
  if (!findings.judgement.may_reject) return "small_model";
  if (findings.local_submission) return "local_submission";
  if (findings.recipients.forbid_reject()) return "never_reject";
  if (findings.recipients.has_trap()) return "spam_trap";
  if (findings.judgement.is_vouched_for) return "correspondent";
  return {};
}

void dispose_of_spam(const Findings& findings, const Thresholds& thresholds, Decision& decision) {
  const bool is_for_traps_alone = findings.recipients.has_trap() && findings.recipients.people().empty();
  decision.disposition = findings.judgement.is_spam_by_itself(thresholds.quarantine) && !is_for_traps_alone
                             ? Disposition::quarantine
                             : Disposition::tag;
  if (!findings.judgement.is_spam_by_itself(thresholds.reject)) return;
  if (const std::string_view reason = reason_not_to_reject(findings); !reason.empty()) {
    decision.reprieve = {Disposition::reject, reason};
  } else {
    decision.disposition = Disposition::reject;
  }
}

// Last first: in any other order Postfix or Sendmail leaves some behind.
void remove_incoming_copies(const HeaderNames& names, const Findings& findings,
                            std::vector<HeaderEdit>& edits) {
  const auto ours = names.all();
  for (size_t which = 0; which < ours.size(); ++which) {
    for (int index = findings.incoming_copies[which]; index > 0; --index) {
      edits.push_back({remove, std::string(ours[which]), index, {}});
    }
  }
}

void add_verdict(const HeaderNames& names, const Findings& findings, Decision& decision) {
  const bool spam = decision.verdict == Verdict::spam;
  const std::string detail =
      spam || decision.verdict == Verdict::ham
          ? fmt::format("score={:.3f} probability={:.4f} model={}", findings.judgement.score->log_odds,
                        findings.judgement.score->probability, findings.judgement.model)
          : std::string(name_of(decision.verdict));
  const std::string answer = spam ? "Yes" : "No";
  decision.edits.push_back({add, names.verdict, 0, answer});
  if (spam) decision.edits.push_back({add, names.flag, 0, "YES"});
  // Held mail arrives only if it was released, so the Sieve rule lets this into the inbox.
  const char* held = decision.disposition == Disposition::quarantine ? " action=quarantine" : "";
  decision.edits.push_back({add, names.status, 0, answer + ", " + detail + held});
}

void tag_subject(const std::string& tag, const std::optional<std::string>& subject,
                 std::vector<HeaderEdit>& edits) {
  if (!subject) {
    edits.push_back({add, "Subject", 0, tag});
  } else if (const std::string_view text = trim(*subject); !text.starts_with(tag)) {
    edits.push_back({replace, "Subject", 1, text.empty() ? tag : fmt::format("{} {}", tag, text)});
  }
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array kNames = {"ham", "spam", "untrained", "exempt", "error"};
  return kNames[std::to_underlying(verdict)];
}

std::string_view name_of(Disposition disposition) {
  constexpr std::array kNames = {"accept", "tag", "quarantine", "reject", "tempfail"};
  return kNames[std::to_underlying(disposition)];
}

std::string_view name_of(IncomingVerdict verdict) {
  if (verdict == IncomingVerdict::none) return "none";
  return verdict == IncomingVerdict::spam ? "spam" : "other";
}

bool is_trapped(const Findings& findings) {
  return findings.recipients.has_trap() && findings.exemption.empty() && !findings.judgement.is_vouched_for;
}

Decision decide(const Settings& settings, const Findings& findings) {
  const Thresholds thresholds = findings.recipients.thresholds(settings);
  Decision decision;
  decision.verdict = verdict_on(findings, thresholds);
  const bool spam = decision.verdict == Verdict::spam;
  if (spam) dispose_of_spam(findings, thresholds, decision);
  if (settings.outgoing_spam_limit != 0 && findings.login_spam > settings.outgoing_spam_limit)
    decision.disposition = Disposition::quarantine;
  if (decision.verdict == Verdict::error && settings.on_error == "tempfail") {
    decision.disposition = Disposition::tempfail;
  }
  if (settings.dry_run && decision.disposition > Disposition::tag) {
    decision.reprieve = {decision.disposition, "dry_run"};
    decision.disposition = spam ? Disposition::tag : Disposition::accept;
  }
  if (decision.disposition >= Disposition::reject) return decision;

  remove_incoming_copies(settings.headers, findings, decision.edits);
  decision.removed_verdict = findings.incoming_verdict;
  if (findings.arrival)
    decision.edits.push_back({add, std::string(kArrivalField), 0, findings.arrival->text()});
  if (decision.verdict != Verdict::exempt) add_verdict(settings.headers, findings, decision);
  if (spam && !settings.subject_tag.empty())
    tag_subject(settings.subject_tag, findings.subject, decision.edits);
  return decision;
}

std::string_view reason_for(const Findings& findings, const Decision& decision) {
  if (decision.reprieve) return decision.reprieve->reason;
  if (decision.verdict == Verdict::exempt)
    return decision.disposition == Disposition::quarantine ? "outgoing_spam_limit" : findings.exemption;
  return is_trapped(findings) ? "spam_trap" : findings.judgement.rule;
}

std::string refusal_text(const Settings& settings, std::string_view queue_id) {
  // libmilter drops a reply that is too long or has a line break.
  const bool fits = !queue_id.empty() && queue_id.size() <= kMaxQueueIdBytes &&
                    std::ranges::all_of(queue_id, is_alphanumeric);
  return fits ? fmt::format("{} (queue id {})", settings.reject_text, queue_id) : settings.reject_text;
}

}  // namespace nbmilter
