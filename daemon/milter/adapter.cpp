#include "daemon/milter/adapter.h"

#include <libmilter/mfapi.h>
#include <netinet/in.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>

// libmilter starts a thread that calls sigwait and stops the filter on SIGHUP, SIGTERM and SIGINT, stranding
// messages. The dynamic linker gives it this one, which parks that thread; the daemon uses sigtimedwait.
extern "C" [[gnu::used]] int sigwait(const sigset_t* /*signals*/, int* /*taken*/) {
  for (;;) pause();
}

namespace nbmilter {
namespace {

constexpr unsigned long kActions = SMFIF_ADDHDRS | SMFIF_CHGHDRS | SMFIF_QUARANTINE | SMFIF_SETSYMLIST;
// MAIL does get a reply. Otherwise Postfix would hold the event back, and a stop would miss the message.
constexpr unsigned long kSavedSteps = SMFIP_NOUNKNOWN | SMFIP_NOEOH | SMFIP_NR_CONN | SMFIP_NR_HELO |
                                      SMFIP_NR_RCPT | SMFIP_NR_HDR | SMFIP_NR_BODY;
// Postfix passes header fields of up to 100 KB, and libmilter's own limit is 64 KB.
constexpr size_t kMaxPacketBytes = size_t{1024} * 1024;

MilterHost* host = nullptr;
// Over TCP, DATA gets a reply. It carries the ACK for which the MTA's next write would wait 40 ms.
bool answers_data = false;
std::atomic<bool> stopping = false;
std::atomic<size_t> in_flight = 0;

// Counts itself as a message in flight.
struct Flight {
  Flight() { ++in_flight; }
  Flight(const Flight&) = delete;
  ~Flight() { --in_flight; }

  std::optional<Session> session;
};

struct Connection {
  Client client;
  const char* last_login = nullptr;  // may dangle, so it is only compared
  std::optional<Flight> message;
};

// libmilter only reads the strings that it takes as char*.
char* text(const char* string) {
  return const_cast<char*>(string);
}
char* text(const std::string& string) {
  return text(string.c_str());
}

std::string macro(SMFICTX* context, const char* name) {
  const char* value = smfi_getsymval(context, text(name));
  return value == nullptr ? "" : value;
}

// If the MTA sends no macros at MAIL, libmilter keeps the last message's, and with them its login. So we also
// ask for "j", which always has a value. Without "j", the same pointer as last time means such a leftover.
std::string login_of(SMFICTX* context, Connection& connection) {
  const char* login = smfi_getsymval(context, text("{auth_authen}"));
  const bool is_repeated = std::exchange(connection.last_login, login) == login;
  return login == nullptr || (is_repeated && macro(context, "j").empty()) ? "" : login;
}

Connection& connection_of(SMFICTX* context) {
  if (smfi_getpriv(context) == nullptr) smfi_setpriv(context, new Connection);
  return *static_cast<Connection*>(smfi_getpriv(context));
}

Session* session_of(SMFICTX* context) {
  auto* connection = static_cast<Connection*>(smfi_getpriv(context));
  return connection != nullptr && connection->message && connection->message->session
             ? &*connection->message->session
             : nullptr;
}

Client client_at(const sockaddr* address) {
  if (address != nullptr && address->sa_family == AF_INET) {
    const auto* ipv4 = reinterpret_cast<const sockaddr_in*>(address);
    return {ip_address(ipv4->sin_addr), ntohs(ipv4->sin_port)};
  }
  if (address != nullptr && address->sa_family == AF_INET6) {
    const auto* ipv6 = reinterpret_cast<const sockaddr_in6*>(address);
    return {std::to_array(ipv6->sin6_addr.s6_addr), ntohs(ipv6->sin6_port)};
  }
  return {};
}

bool make_edit(SMFICTX* context, const HeaderEdit& edit) {
  if (edit.kind == HeaderEdit::Kind::add) {
    return smfi_addheader(context, text(edit.name), text(edit.value)) == MI_SUCCESS;
  }
  char* value = edit.kind == HeaderEdit::Kind::remove ? nullptr : text(edit.value);
  return smfi_chgheader(context, text(edit.name), edit.index, value) == MI_SUCCESS;
}

// Both MTAs read the text as a format.
std::string with_percents_doubled(std::string_view reply) {
  std::string doubled;
  for (const char c : reply) doubled.append(c == '%' ? 2 : 1, c);
  return doubled;
}

sfsistat carry_out(SMFICTX* context, const SessionOutcome& outcome, const Settings& settings) {
  const Decision& decision = outcome.decision;
  if (decision.disposition == Disposition::reject) {
    const std::string reply = refusal_text(settings, outcome.envelope.queue_id);
    smfi_setreply(context, text("550"), text("5.7.1"), text(with_percents_doubled(reply)));
    return SMFIS_REJECT;
  }
  if (decision.disposition == Disposition::tempfail) return SMFIS_TEMPFAIL;
  bool done = true;
  for (const HeaderEdit& edit : decision.edits) done = make_edit(context, edit) && done;
  if (decision.disposition == Disposition::quarantine) {
    done = smfi_quarantine(context, text("nbmilter: spam")) == MI_SUCCESS && done;
  }
  if (!done) host->report_error("the MTA does not let milters change headers or quarantine");
  return SMFIS_CONTINUE;
}

sfsistat give_up(SMFICTX* context, std::string_view cause) {
  if (auto* connection = static_cast<Connection*>(smfi_getpriv(context))) connection->message.reset();
  host->report_error(cause);
  return host->snapshot()->settings.defers_on_error() ? SMFIS_TEMPFAIL : SMFIS_ACCEPT;
}

// No exception may reach libmilter's C. This is for the steps that have no reply to carry an error.
template <class Step>
sfsistat silently(SMFICTX* context, const Step& step) noexcept {
  if (Session* session = session_of(context)) {
    try {
      step(*session);
    } catch (const std::exception& error) {
      session->fail(error.what());
    }
  }
  return SMFIS_NOREPLY;
}

// If an old MTA expects a reply at a step that has none, libmilter sends one itself.
sfsistat on_negotiate(SMFICTX* context, unsigned long offered_actions, unsigned long offered_steps,
                      unsigned long /*unused*/, unsigned long /*unused*/, unsigned long* actions,
                      unsigned long* steps, unsigned long* third, unsigned long* fourth) {
  *actions = kActions & offered_actions;
  *steps = (kSavedSteps | (answers_data ? 0 : SMFIP_NODATA)) & offered_steps;
  *third = *fourth = 0;
  if ((*actions & SMFIF_SETSYMLIST) != 0) {
    for (const int step : {SMFIM_CONNECT, SMFIM_HELO, SMFIM_ENVRCPT, SMFIM_DATA, SMFIM_EOH}) {
      smfi_setsymlist(context, step, text(""));
    }
    smfi_setsymlist(context, SMFIM_ENVFROM, text("j {auth_authen}"));
    smfi_setsymlist(context, SMFIM_EOM, text("i"));
  }
  return SMFIS_CONTINUE;
}

sfsistat on_connect(SMFICTX* context, char* name, sockaddr* address) try {
  Client& client = connection_of(context).client;
  client = client_at(address);
  client.name = name;
  return SMFIS_NOREPLY;
} catch (const std::exception& error) {
  host->report_error(error.what());
  return SMFIS_NOREPLY;
}

sfsistat on_helo(SMFICTX* context, char* name) try {
  connection_of(context).client.helo = name;
  return SMFIS_NOREPLY;
} catch (const std::exception& error) {
  host->report_error(error.what());
  return SMFIS_NOREPLY;
}

sfsistat on_mail(SMFICTX* context, char** words) try {
  Connection& connection = connection_of(context);
  // Counted before `stopping` is read, so that a stop either sees this message or is seen by it.
  Flight& flight = connection.message.emplace();
  if (stopping) return give_up(context, "a message began while the daemon was stopping");
  flight.session.emplace(host->snapshot(), Envelope{connection.client, std::string(address_in_path(words[0])),
                                                    login_of(context, connection)});
  return SMFIS_CONTINUE;
} catch (const std::exception& error) {
  return give_up(context, error.what());
}

sfsistat on_recipient(SMFICTX* context, char** words) {
  return silently(context, [&](Session& session) { session.recipient(words[0]); });
}

sfsistat on_data(SMFICTX* /*context*/) {
  return SMFIS_CONTINUE;
}

sfsistat on_header(SMFICTX* context, char* name, char* value) {
  return silently(context, [&](Session& session) { session.header(name, value); });
}

sfsistat on_body(SMFICTX* context, unsigned char* bytes, size_t size) {
  return silently(context, [&](Session& session) { session.body({reinterpret_cast<char*>(bytes), size}); });
}

sfsistat on_end(SMFICTX* context) try {
  Session* session = session_of(context);
  if (session == nullptr) return give_up(context, "a message ended that had not begun");
  Connection& connection = connection_of(context);
  SessionOutcome outcome = session->finish(macro(context, "i"));
  const sfsistat reply = carry_out(context, outcome, session->settings());
  host->report(std::move(outcome));
  connection.message.reset();
  return reply;
} catch (const std::exception& error) {
  return give_up(context, error.what());
}

sfsistat on_abort(SMFICTX* context) {
  if (auto* connection = static_cast<Connection*>(smfi_getpriv(context))) connection->message.reset();
  return SMFIS_CONTINUE;
}

sfsistat on_close(SMFICTX* context) {
  delete static_cast<Connection*>(smfi_getpriv(context));
  smfi_setpriv(context, nullptr);
  return SMFIS_CONTINUE;
}

}  // namespace

bool open_milter_socket(const std::string& name) {
  answers_data = !name.starts_with("unix:");
  smfiDesc filter{};
  filter.xxfi_name = text("nbmilter");
  filter.xxfi_version = SMFI_VERSION;
  filter.xxfi_flags = kActions;
  filter.xxfi_negotiate = on_negotiate;
  filter.xxfi_connect = on_connect;
  filter.xxfi_helo = on_helo;
  filter.xxfi_envfrom = on_mail;
  filter.xxfi_envrcpt = on_recipient;
  filter.xxfi_data = on_data;
  filter.xxfi_header = on_header;
  filter.xxfi_body = on_body;
  filter.xxfi_eom = on_end;
  filter.xxfi_abort = on_abort;
  filter.xxfi_close = on_close;
  smfi_setbacklog(SOMAXCONN);
  smfi_setmaxdatasize(kMaxPacketBytes);
  return smfi_register(filter) == MI_SUCCESS && smfi_setconn(text(name)) == MI_SUCCESS &&
         smfi_opensocket(false) == MI_SUCCESS;
}

void run_milter(MilterHost& milter_host) {
  host = &milter_host;
  smfi_main();
}

void stop_taking_messages() {
  stopping = true;
}

size_t messages_in_flight() {
  return in_flight;
}

}  // namespace nbmilter
