#include "daemon/milter/session.h"

#include "core/mail/address.h"
#include "core/mail/stored_arrival.h"
#include "core/store/entry.h"
#include "core/text/ascii.h"
#include "daemon/milter/outgoing_spam.h"

namespace nbmilter {

Session::Session(std::shared_ptr<const Snapshot> snapshot, Envelope envelope)
    : snapshot_(std::move(snapshot)), envelope_(std::move(envelope)) {
  findings_.exemption = exemption(settings(), envelope_);
  findings_.local_submission = envelope_.client.is_local_submission();
  if (findings_.exemption.empty() || !envelope_.login.empty()) excerpter_.emplace(snapshot_->marks);
}

void Session::recipient(std::string_view path) {
  findings_.recipients.add(settings(), envelope_.recipients.emplace_back(address_in_path(path)));
}

void Session::header(std::string_view name, std::string_view value) {
  name = trim(name);
  const auto ours = settings().headers.all();
  for (size_t which = 0; which < ours.size(); ++which) {
    if (!equal_ignoring_case(name, ours[which])) continue;
    ++findings_.incoming_copies[which];
    if (ours[which] == kArrivalField || findings_.incoming_verdict == IncomingVerdict::spam) continue;
    findings_.incoming_verdict =
        starts_ignoring_case(trim(value), "yes") ? IncomingVerdict::spam : IncomingVerdict::other;
  }
  if (!findings_.subject && equal_ignoring_case(name, "subject")) findings_.subject = value;
  if (!from_field_ && equal_ignoring_case(name, "from")) from_field_ = value;
  if (equal_ignoring_case(name, "authentication-results") &&
      results_.read(value, settings().authentication_servers))
    verifier_spoke_ = true;
  field_.assign(name).append(": ").append(value).append("\r\n");
  if (!started_) findings_.local_submission = envelope_.client.is_local_submission(field_);
  feed(field_);
}

void Session::body(std::string_view bytes) {
  if (!std::exchange(in_body_, true)) feed("\r\n");
  feed(bytes);
}

void Session::fail(std::string_view cause) {
  excerpter_.reset();
  if (findings_.error.empty()) findings_.error = cause.empty() ? "unknown" : cause;
}

SessionOutcome Session::finish(std::string queue_id) {
  body({});
  envelope_.queue_id = std::move(queue_id);
  std::optional<Record> record;
  try {
    if (excerpter_) record = excerpter_->finish();
    if (record) envelope_.login.empty() ? judge_incoming(*record) : judge_login(*record);
  } catch (const std::exception& error) {
    fail(error.what());
  }
  Decision decision = decide(settings(), findings_);
  return {std::move(envelope_), std::move(from_field_).value_or(""),
          std::move(record),    std::move(findings_),
          std::move(decision),  std::chrono::steady_clock::now() - *started_};
}

void Session::judge_incoming(Record& record) {
  // This replaces what the header claims: only a stored message may tell its own arrival.
  findings_.arrival = record.arrival = arrival_of(record);
  const Message message = read_message(record);
  const Knowledge& knowledge = snapshot_->knowledge;
  findings_.judgement = judge(message, findings_.recipients.people(), knowledge);
  if (!knowledge.recent || !is_list_mail(message)) return;
  for (const std::string_view id : message_ids_in(message.field("message-id"))) {
    if (knowledge.recent->correspondents.has_sent(id)) findings_.published_id = id;
  }
}

void Session::judge_login(Record& record) {
  record.arrival.reset();
  const Message message = read_message(record);
  const std::string user = user_name(envelope_.login);
  findings_.judgement = judge_outgoing(message, snapshot_->knowledge);
  if (findings_.judgement.is_spam(settings().threshold)) {
    findings_.login_spam = outgoing_spam().add(user, std::chrono::steady_clock::now());
    return;
  }
  // Only programs send with no envelope sender, or pass on what others have posted to a list.
  const bool is_passed_on =
      is_list_mail(message) && Author::of(message).address != mail_address(envelope_.sender);
  if (!envelope_.sender.empty() && !is_passed_on) findings_.letter = Letter::of(message, user);
  if (!findings_.letter) return;
  findings_.letter->sender = envelope_.sender;
  findings_.letter->recipients = envelope_.recipients;
}

Arrival Session::arrival_of(const Record& record) const {
  Arrival arrival;
  arrival.client = envelope_.client.address;
  arrival.set_client_name(envelope_.client.name);
  arrival.set_helo(envelope_.client.helo);
  arrival.set_sender(envelope_.sender);
  // A verifier signs local mail, or never sees it.
  arrival.is_checked = !settings().authentication_servers.empty() && !findings_.local_submission;
  if (!arrival.is_checked) return arrival;
  arrival.results = results_;
  // It may be down, and then no signed mail must look forged.
  if (!verifier_spoke_ && !record.excerpt.field("dkim-signature").empty())
    arrival.results.add("dkim", "unseen", "");
  std::vector<std::string> own_hosts = settings().authentication_servers;
  for (const std::string& recipient : envelope_.recipients) own_hosts.push_back(mail_domain(recipient));
  arrival.claims_own_domain = arrival.client && !is_internal(*arrival.client) &&
                              shares_domain(mail_domain(record.excerpt.field("from")), own_hosts);
  return arrival;
}

void Session::feed(std::string_view bytes) {
  if (!started_) started_ = std::chrono::steady_clock::now();
  try {
    if (excerpter_) excerpter_->feed(bytes);
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

}  // namespace nbmilter
