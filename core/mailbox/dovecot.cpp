#include "core/mailbox/dovecot.h"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "core/failure.h"
#include "core/os/child.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr std::string_view kNamePrefix = "dovecot:";
// Their list must fit in one argument, of at most 128 KB.
constexpr size_t kUidsInOneFetch = 5000;

// A message's source is this and its UID.
std::string source_prefix(const std::string& user, const std::string& folder) {
  return fmt::format("{}/{}/", user, folder);
}

std::optional<std::string_view> value_of(std::string_view line, std::string_view name) {
  return line.starts_with(name) ? std::optional(line.substr(name.size())) : std::nullopt;
}

// Each text is read by the size that comes before it, so no line in a message can pass for doveadm's own.
// A message counts only once doveadm's next line, or its end, shows that the size was right.
bool fetch(const std::vector<std::string>& command, const std::string& prefix, const MessageSink& sink) {
  ChildOutput doveadm(command);
  std::optional<std::string> line = doveadm.line();
  while (line) {
    const std::string uid(value_of(*line, "uid: ").value_or(""));
    const std::string size_line = doveadm.line().value_or("");
    const std::string_view digits = value_of(size_line, "size.physical: ").value_or("");
    size_t left = 0;
    const bool has_size =
        std::from_chars(digits.data(), digits.data() + digits.size(), left).ec == std::errc();
    if (uid.empty() || !has_size || doveadm.line() != "text:") return false;
    while (left > 0) {
      const std::string_view bytes = doveadm.bytes(left);
      if (bytes.empty()) return false;
      sink.append(bytes);
      left -= bytes.size();
    }
    do {
      line = doveadm.line();
    } while (line && trim(*line).empty());
    if (line && !line->starts_with("uid: ")) return false;
    sink.end_message(prefix + uid);
  }
  return doveadm.has_succeeded();
}

}  // namespace

std::vector<std::string> Dovecot::find(ReadSummary& /*summary*/) const {
  ChildOutput doveadm({"doveadm", "user", "*"});
  std::set<std::string> names;
  while (const std::optional<std::string> user = doveadm.line()) {
    // With the system's users comes one who has no home.
    if (!user->empty() && user != "nobody") names.insert(std::string(kNamePrefix) + *user);
  }
  if (!doveadm.has_succeeded() || names.empty()) {
    throw Failure(
        EX_UNAVAILABLE,
        "`doveadm user '*'` does not list Dovecot's users; that takes root, a running Dovecot and a "
        "userdb that can list them");
  }
  return {names.begin(), names.end()};
}

Mailbox Dovecot::list(const std::string& name, const FolderNames& names, ReadSummary& summary) const {
  Mailbox mailbox{name.substr(kNamePrefix.size()), {}};
  ChildOutput doveadm(
      {"doveadm", "-f", "tab", "fetch", "-u", mailbox.user, "mailbox-guid uid flags guid mailbox", "all"});
  doveadm.line();  // the columns' names
  while (const std::optional<std::string> line = doveadm.line()) {
    std::string_view rest = *line;
    const std::string_view folder_guid = take_until(rest, '\t');
    const std::string_view uid = take_until(rest, '\t');
    MessageFlags flags;
    for (std::string_view words = take_until(rest, '\t'); !words.empty();) flags.add(take_until(words, ' '));
    const std::string_view guid = take_until(rest, '\t');
    if (mailbox.folders.empty() || mailbox.folders.back().handle != folder_guid) {
      mailbox.folders.push_back(
          {std::string(rest), role_in_mailbox(mailbox.user, rest, names), {}, std::string(folder_guid)});
    }
    Folder& folder = mailbox.folders.back();
    folder.messages.push_back({source_prefix(mailbox.user, folder.name) += uid, std::string(guid), flags});
  }
  if (!doveadm.has_succeeded()) {
    summary.errors.push_back(fmt::format("doveadm could not list all of the mail of {}", mailbox.user));
  }
  return mailbox;
}

std::vector<MailInput> Dovecot::inputs(const Mailbox& mailbox, const Folder& folder,
                                       std::span<const FiledMessage* const> messages) const {
  const std::string prefix = source_prefix(mailbox.user, folder.name);
  std::vector<MailInput> inputs;
  for (size_t first = 0; first < messages.size(); first += kUidsInOneFetch) {
    std::string uids;
    for (const FiledMessage* message :
         messages.subspan(first, std::min(kUidsInOneFetch, messages.size() - first))) {
      uids.append(uids.empty() ? "" : ",").append(message->source, prefix.size());
    }
    const std::vector<std::string> command = {
        "doveadm",      "-f",          "pager", "fetch", "-u", mailbox.user, "uid size.physical text",
        "mailbox-guid", folder.handle, "uid",   uids};
    inputs.push_back({MailInput::Kind::fetched, prefix, std::nullopt});
    inputs.back().fetch = [command, prefix](const MessageSink& sink) {
      return fetch(command, prefix, sink) ? "" : "doveadm could not fetch all of the mail in " + prefix;
    };
  }
  return inputs;
}

}  // namespace nbmilter
