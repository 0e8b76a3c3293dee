#include "core/judge/letter.h"

#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMostIds = 20;
constexpr size_t kMaxIdBytes = 998;

bool has_any_of(const Message& message, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return !message.field(name).empty(); });
}

bool is_automatic(const Message& message) {
  const std::string_view submitted = message.field("auto-submitted");
  const std::string precedence = lower_case(message.field("precedence"));
  // Old vacation programs say only "bulk". So does a circular, but that has more of a list's fields.
  const bool is_circular =
      is_list_mail(message) || has_any_of(message, {"list-unsubscribe", "mailing-list", "sender"});
  return (!submitted.empty() && !starts_ignoring_case(submitted, "no")) ||
         ((precedence == "bulk" || precedence == "junk" || precedence == "auto_reply") && !is_circular) ||
         has_any_of(message, {"x-autoreply", "x-autorespond"}) ||
         starts_ignoring_case(message.field("content-type"), "multipart/report");
}

}  // namespace

std::optional<Letter> Letter::of(const Message& message, std::string user) {
  if (is_automatic(message)) return std::nullopt;
  Letter letter{std::move(user), mail_address(message.field("from")), {}, {}};
  for (const std::string_view name : {"to", "cc"}) {
    for (std::string_view rest = message.field(name); !rest.empty();) {
      if (std::string address = take_mail_address(rest); !address.empty())
        letter.recipients.push_back(std::move(address));
    }
  }
  if (const auto ids = message_ids_in(message.field("message-id")); !ids.empty()) letter.message_id = ids[0];
  return letter;
}

std::vector<std::string_view> message_ids_in(std::string_view field) {
  std::vector<std::string_view> ids;
  for (size_t start = 0; ids.size() < kMostIds && (start = field.rfind('<')) != std::string_view::npos;) {
    std::string_view rest = field.substr(start + 1);
    field = field.substr(0, start);
    if (const std::string_view id = take_until(rest, '>'); !id.empty() && id.size() <= kMaxIdBytes)
      ids.push_back(id);
  }
  return ids;
}

bool is_list_mail(const Message& message) {
  return has_any_of(message, {"list-id", "list-post"});
}

bool is_from_its_list(const Message& message, const Author& author) {
  const std::string list = lower_case(message.field("list-id")) + lower_case(message.field("list-post"));
  return list.contains(registered_domain(author.domain));
}

}  // namespace nbmilter
