#include "daemon/milter/session.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <stdexcept>

#include "config/loader.h"
#include "core/judge/gtube.h"
#include "daemon/service/log.h"

namespace nbmilter {
namespace {

using enum HeaderEdit::Kind;
using Edits = std::vector<HeaderEdit>;

constexpr const char* kStrict = "threshold: 0.6\nquarantine_threshold: 0.8\nreject_threshold: 0.9\n";

class ScriptedClassifier : public Classifier {
 public:
  explicit ScriptedClassifier(std::function<double(const Message&)> script) : script_(std::move(script)) {}

  Shares weigh(const Message& message) const override { return {{"script", script_(message)}}; }
  Explanation explain(const Message& /*message*/) const override { return {}; }

 private:
  std::function<double(const Message&)> script_;
};

// One message, with the ordinary case as the default of each member.
struct Delivery {
  std::string config = kStrict;
  double probability = 0.99;
  std::function<double(const Message&)> weigh = nullptr;
  uint32_t trained_ham = 200;  // 0 for no model
  std::string client = "192.0.2.7";
  uint16_t port = 40000;
  std::string sender = "<sender@example.org>";
  bool authenticated = false;
  std::vector<std::string> recipients = {"<user@example.net>"};
  std::vector<std::pair<std::string, std::string>> header = {{"Subject", "Hello"}};
  std::string body = "Some text.\r\n";

  SessionOutcome run() const {
    Knowledge model;
    model.model.id = "0123abcd";
    model.model.ham = trained_ham;
    model.model.spam = 200;
    if (trained_ham > 0) {
      model.classifier = std::make_shared<ScriptedClassifier>(
          [this](const Message& message) { return weigh ? weigh(message) : logit(probability); });
    }
    Session session(
        std::make_shared<const Snapshot>(parse_settings(config, "test.yaml"), model),
        {{parse_ip_address(client), port}, std::string(address_in_path(sender)), authenticated ? "ann" : ""});
    for (const std::string& recipient : recipients) session.recipient(recipient);
    for (const auto& [name, value] : header) session.header(name, value);
    if (!body.empty()) session.body(body);
    return session.finish("4F2A");
  }

  // Without the arrival, which has tests of its own.
  Edits edits() const {
    Edits edits = run().decision.edits;
    std::erase_if(edits,
                  [](const HeaderEdit& edit) { return edit.kind == add && edit.name == kArrivalField; });
    return edits;
  }

  // Such as "spam tag, not reject: dry_run".
  std::string result() const {
    const Decision decision = run().decision;
    std::string text =
        std::string(name_of(decision.verdict)) + " " + std::string(name_of(decision.disposition));
    if (decision.reprieve) {
      text.append(", not ")
          .append(name_of(decision.reprieve->from))
          .append(": ")
          .append(decision.reprieve->reason);
    }
    return text;
  }
};

std::string strict_and(const std::string& more) {
  return kStrict + more;
}

double broken(const Message& /*message*/) {
  throw std::runtime_error("out of order");
}

TEST(Session, EachThresholdBringsItsAction) {
  EXPECT_EQ(Delivery{.probability = 0.59}.result(), "ham accept");
  EXPECT_EQ(Delivery{.probability = 0.61}.result(), "spam tag");
  EXPECT_EQ(Delivery{.probability = 0.81}.result(), "spam quarantine");
  EXPECT_EQ(Delivery{.probability = 0.91}.result(), "spam reject");
  EXPECT_EQ((Delivery{.config = "threshold: 0.5", .probability = 0.5}.result()), "spam tag");
}

TEST(Session, TheDefaultsOnlyTagEvenWhatIsCertain) {
  EXPECT_EQ((Delivery{.config = "", .body = std::string(kGtube)}.result()), "spam tag");
}

TEST(Session, WritesTheHeaders) {
  EXPECT_EQ(Delivery{.probability = 0.75}.edits(),
            (Edits{{add, "X-Spam", 0, "Yes"},
                   {add, "X-Spam-Flag", 0, "YES"},
                   {add, "X-Spam-Status", 0, "Yes, score=1.099 probability=0.7500 model=0123abcd"}}));
  EXPECT_EQ((Delivery{.config = "prior: 0.2", .probability = 0.5}.edits()),
            (Edits{{add, "X-Spam", 0, "No"},
                   {add, "X-Spam-Status", 0, "No, score=-1.386 probability=0.2000 model=0123abcd"}}));
  EXPECT_EQ(Delivery{.trained_ham = 0}.edits(),
            (Edits{{add, "X-Spam", 0, "No"}, {add, "X-Spam-Status", 0, "No, untrained"}}));
}

TEST(Session, GivesTheClassifierTheMessageAsItWouldBeStored) {
  std::string seen;
  const auto remember = [&](const Message& message) {
    seen = std::string(message.field("subject")).append("|").append(message.raw_body);
    return 0.0;
  };
  Delivery{.weigh = remember, .header = {{"From", "a@example.org"}, {"Subject", "one\n\ttwo"}}}.run();
  EXPECT_EQ(seen, "one two|Some text.\n");
  Delivery{.weigh = remember, .body = ""}.run();
  EXPECT_EQ(seen, "Hello|");
}

TEST(Session, ASenderCannotClaimALimit) {
  const Delivery claiming{.header = {{"X-Nbmilter-Limits", "depth,size"}}};
  EXPECT_FALSE(claiming.run().findings.judgement.limits.any());
}

TEST(Session, RemovesIncomingCopiesLastFirstEvenFromExemptMail) {
  const Delivery forged{
      .authenticated = true,
      .header = {{"x-spam", "No"}, {"X-SPAM-FLAG", "NO"}, {"X-Spam ", "No"}, {"X-Spam-Level", "*"}}};
  EXPECT_EQ(forged.edits(),
            (Edits{{remove, "X-Spam", 2, ""}, {remove, "X-Spam", 1, ""}, {remove, "X-Spam-Flag", 1, ""}}));
}

TEST(Session, UnderOtherNamesLeavesAnotherFiltersHeaders) {
  const Delivery beside{.config = "verdict_header: X-Nb\nstatus_header: X-Nb-Status",
                        .trained_ham = 0,
                        .header = {{"X-Spam", "Yes"}, {"x-nb", "No"}}};
  EXPECT_EQ(
      beside.edits(),
      (Edits{{remove, "X-Nb", 1, ""}, {add, "X-Nb", 0, "No"}, {add, "X-Nb-Status", 0, "No, untrained"}}));
}

TEST(Session, TagsTheSubjectOfSpamOnce) {
  Delivery delivery{.config = strict_and("subject_tag: '[SPAM]'"), .probability = 0.85};
  EXPECT_EQ(delivery.edits().size(), 4U);
  EXPECT_EQ(delivery.edits().back(), (HeaderEdit{replace, "Subject", 1, "[SPAM] Hello"}));
  delivery.header = {};
  EXPECT_EQ(delivery.edits().back(), (HeaderEdit{add, "Subject", 0, "[SPAM]"}));
  delivery.header = {{"subject", "[SPAM] Hello"}};
  EXPECT_EQ(delivery.edits().back().name, "X-Spam-Status");
  EXPECT_EQ((Delivery{.config = delivery.config, .probability = 0.1}.edits().back().name), "X-Spam-Status");
}

TEST(Session, ExemptsLoginsTrustedNetworksAndAllowedSenders) {
  const std::string config = strict_and(
      "trusted_networks: [10.0.0.0/8, '2001:db8::/32']\nallowed_senders: [ann@a.example, b.example]");
  EXPECT_EQ(Delivery{.authenticated = true}.result(), "exempt accept");
  for (const char* client : {"10.9.8.7", "2001:db8::25"}) {
    EXPECT_EQ((Delivery{.config = config, .client = client}.result()), "exempt accept") << client;
  }
  for (const char* sender : {"<Ann@A.example>", "<ann+news@a.example>", "bob@b.example"}) {
    EXPECT_EQ((Delivery{.config = config, .sender = sender}.result()), "exempt accept") << sender;
  }
  for (const char* sender :
       {"<>", "<bob@a.example>", "<x@notb.example>", "<x@sub.b.example>", "<\"ann@a.example\"@c.example>"}) {
    EXPECT_EQ((Delivery{.config = config, .sender = sender}.result()), "spam reject") << sender;
  }
}

TEST(Session, DoesNotRejectOnASmallModelOrWhereItWouldBounce) {
  EXPECT_EQ(Delivery{.trained_ham = 199}.result(), "spam quarantine, not reject: small_model");
  for (const char* client : {"127.0.0.1", "::1", "unknown"}) {
    EXPECT_EQ((Delivery{.client = client, .port = 0}.result()),
              "spam quarantine, not reject: local_submission")
        << client;
  }
  EXPECT_EQ(Delivery{.client = "127.0.0.1"}.result(), "spam reject");
  EXPECT_EQ(Delivery{.port = 0}.result(), "spam reject");
}

TEST(Session, DoesNotRejectForPostmasterOrAbuse) {
  for (const char* recipient : {"<Postmaster>", "<abuse@example.net>", "<ABUSE+x@example.net>",
                                "<@relay.example:\"postmaster\"@example.net>"}) {
    EXPECT_EQ((Delivery{.recipients = {recipient, "<user@example.net>"}}.result()),
              "spam quarantine, not reject: never_reject")
        << recipient;
  }
  EXPECT_EQ(Delivery{.recipients = {"<notabuse@example.net>"}}.result(), "spam reject");
}

TEST(Session, TheMostLenientRecipientWins) {
  Delivery delivery{.config = strict_and("recipient_thresholds:\n"
                                         "  a.example: {reject_threshold: off}\n"
                                         "  ann@a.example: {quarantine_threshold: off}\n"
                                         "  b.example: {threshold: 0.999}\n"
                                         "  c.example: {threshold: 0.2, reject_threshold: 0.3}\n")};
  const auto result_for = [&](std::vector<std::string> recipients) {
    delivery.recipients = std::move(recipients);
    return delivery.result();
  };
  EXPECT_EQ(result_for({"<x@a.example>"}), "spam quarantine");
  EXPECT_EQ(result_for({"<ann@a.example>"}), "spam tag");
  EXPECT_EQ(result_for({"<x@d.example>", "<x@a.example>", "<x@c.example>"}), "spam quarantine");
  EXPECT_EQ(result_for({"<x@b.example>", "<x@d.example>"}), "ham accept");
  delivery.probability = 0.4;
  EXPECT_EQ(result_for({"<x@c.example>"}), "spam reject");
  EXPECT_EQ(result_for({"<x@c.example>", "<x@d.example>"}), "ham accept");
}

TEST(Session, ADryRunRefusesNothing) {
  const std::string config = strict_and("dry_run: true\non_error: tempfail");
  EXPECT_EQ(Delivery{.config = config}.result(), "spam tag, not reject: dry_run");
  EXPECT_EQ((Delivery{.config = config, .probability = 0.85}.result()), "spam tag, not quarantine: dry_run");
  EXPECT_EQ((Delivery{.config = config, .weigh = broken}.result()), "error accept, not tempfail: dry_run");
}

TEST(Session, AnInternalErrorGoesTheWayOfOnError) {
  const Delivery failing{.weigh = broken, .header = {{"X-Spam", "No"}}};
  EXPECT_EQ(failing.result(), "error accept");
  EXPECT_EQ(
      failing.edits(),
      (Edits{{remove, "X-Spam", 1, ""}, {add, "X-Spam", 0, "No"}, {add, "X-Spam-Status", 0, "No, error"}}));
  EXPECT_EQ((Delivery{.config = "on_error: tempfail", .weigh = broken}.result()), "error tempfail");
  EXPECT_EQ(Delivery{.probability = std::nan("")}.result(), "error accept");
}

TEST(Session, GtubeIsSpamWhateverTheModel) {
  EXPECT_EQ(
      (Delivery{.probability = 0.01, .trained_ham = 20, .body = "Test: " + std::string(kGtube)}.result()),
      "spam reject");
  const Delivery encoded{.trained_ham = 0,
                         .header = {{"Content-Transfer-Encoding", "base64"}},
                         .body =
                             "WEpTKkM0SkRCUUFETjEuTlNCTjMqMklETkVOKkdUVUJFLVNUQU5EQVJELUFOVEktVUJFLVRFU1Qt\r"
                             "\nRU1BSUwqQy4zNFg=\r\n"};
  EXPECT_EQ(encoded.result(), "spam reject");
}

TEST(Session, TheOutcomeCarriesTheEnvelopeAndTheRecord) {
  Delivery delivery{.recipients = {"<Ann@example.net>", "<@relay.example:bob@example.net>"},
                    .header = {{"FROM", "Eve <eve@example.org>"}, {"From", "other@example.org"}}};
  const SessionOutcome outcome = delivery.run();
  EXPECT_EQ(outcome.envelope.sender, "sender@example.org");
  EXPECT_EQ(outcome.envelope.recipients, (std::vector<std::string>{"Ann@example.net", "bob@example.net"}));
  EXPECT_EQ(outcome.envelope.queue_id, "4F2A");
  EXPECT_EQ(outcome.record.value_or(Record()).excerpt.body(), "Some text.\n");
  delivery.authenticated = true;
  EXPECT_EQ(delivery.run().from_field, "Eve <eve@example.org>");
}

TEST(Session, WritesTheArrivalItSawAndNotTheOneClaimed) {
  const Delivery claiming{
      .config = "authentication_servers: [MX.example.net]",
      .header = {{"Authentication-Results", "mx.example.net; spf=fail smtp.mailfrom=a.example"},
                 {"x-nbmilter-arrival", "client=192.0.2.1 checked dkim=pass:a.example"}}};
  const Edits edits = claiming.run().decision.edits;
  EXPECT_EQ(edits.at(0), (HeaderEdit{remove, "X-Nbmilter-Arrival", 1, ""}));
  EXPECT_EQ(edits.at(1).value, "client=192.0.2.7 sender=example.org checked\n\tspf=fail:a.example");
}

TEST(Session, NeverRefusesMailToATrapAndGivesTheOtherRecipientsTheirOwnTerms) {
  Delivery delivery{
      .config = strict_and("spam_traps: [trap@]\nrecipient_thresholds: {trap@: {threshold: 1}}"),
      .recipients = {"<Trap@example.net>"}};
  EXPECT_EQ(delivery.result(), "spam tag, not reject: spam_trap");
  delivery.recipients.emplace_back("<user@example.net>");
  EXPECT_EQ(delivery.result(), "spam quarantine, not reject: spam_trap");
  delivery.probability = 0.1;
  EXPECT_EQ(delivery.result(), "ham accept");
  EXPECT_TRUE(is_trapped(delivery.run().findings));
  delivery.authenticated = true;
  EXPECT_FALSE(is_trapped(delivery.run().findings));
}

TEST(Session, ABlockedFromIsRefusedWithoutAModel) {
  const Delivery blocked{
      .config = strict_and("recipient_senders: {example.net: {blocked_from: [pest.example]}}"),
      .trained_ham = 0,
      .header = {{"From", "a@pest.example"}}};
  EXPECT_EQ(blocked.result(), "spam reject");
}

TEST(RefusalText, NamesTheQueueIdIfThatKeepsTheReplyValid) {
  EXPECT_EQ(refusal_text({}, "4F2A"), "Message refused as spam (queue id 4F2A)");
  for (const std::string& id : {std::string(), std::string("a\r\n250 ok"), std::string(900, 'A')})
    EXPECT_EQ(refusal_text({}, id), "Message refused as spam");
}

TEST(MessageLine, IsKeysAndValuesThatNoInputCanForge) {
  SessionOutcome outcome = Delivery{.probability = logistic(7.25),
                                    .trained_ham = 20,
                                    .header = {{"X-Long", std::string(kMaxHeaderBytes, 'a')}}}
                               .run();
  outcome.time = std::chrono::microseconds(250);
  outcome.envelope.client.address = parse_ip_address("2001:db8::1");
  EXPECT_EQ(
      message_line(outcome),
      "message queue_id=4F2A client=2001:db8::1 verdict=spam score=7.250 action=quarantine model=0123abcd "
      "time_ms=0.250 would=reject reason=small_model limits=header");
  outcome = Delivery{.weigh = broken}.run();
  outcome.time = {};
  outcome.envelope = {.client = {}, .queue_id = "a\" b=c\n\x1b"};
  EXPECT_EQ(message_line(outcome),
            R"(message queue_id="a\" b=c\n\u001b" client=- verdict=error score=- action=accept model=- )"
            R"(time_ms=0.000 error="out of order")");
}

}  // namespace
}  // namespace nbmilter
