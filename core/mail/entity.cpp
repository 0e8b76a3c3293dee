#include "core/mail/entity.h"

#include <array>
#include <span>

#include "core/mail/limits.h"
#include "core/mail/parameters.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxFilename = 128;
constexpr size_t kMaxCharset = 40;

Entity::Kind kind_of(std::string_view type, TransferEncoding encoding) {
  if (type.starts_with("text/")) return Entity::Kind::text;
  if (type.starts_with("multipart/")) return Entity::Kind::multipart;
  if (type == "message/rfc822" || type == "message/global" || type == "message/news") {
    return encoding == TransferEncoding::none ? Entity::Kind::message : Entity::Kind::encoded_message;
  }
  return type.starts_with("message/") ? Entity::Kind::text : Entity::Kind::attachment;
}

using Content = Entity::Content;

struct Lure {
  std::string_view name;
  Content content;
};

// clang-format off
constexpr auto kLureTypes = std::to_array<Lure>({
    {"application/xhtml+xml", Content::html}, {"application/html", Content::html}, {"image/svg+xml", Content::html},
    {"text/calendar", Content::calendar}, {"text/x-vcalendar", Content::calendar},
    {"application/ics", Content::calendar}});
constexpr auto kLureExtensions = std::to_array<Lure>({
    {"htm", Content::html}, {"html", Content::html}, {"shtm", Content::html}, {"shtml", Content::html},
    {"xht", Content::html}, {"xhtml", Content::html}, {"hta", Content::html}, {"svg", Content::html},
    {"ics", Content::calendar}, {"ical", Content::calendar}, {"vcs", Content::calendar},
    {"eml", Content::message}, {"mht", Content::message}, {"mhtml", Content::message}});
// clang-format on

Content find_lure(std::span<const Lure> lures, std::string_view name) {
  const auto found = std::ranges::find(lures, name, &Lure::name);
  return found == lures.end() ? Content::none : found->content;
}

// Windows drops the dots and spaces at a name's end.
std::string extension_of(std::string_view filename) {
  filename = filename.substr(0, filename.find_last_not_of(". ") + 1);
  return filename.contains('.') ? lower_case(filename.substr(filename.rfind('.') + 1)) : "";
}

Content content_of(const Entity& entity) {
  using Kind = Entity::Kind;
  const std::string_view type = entity.type;
  if (entity.kind == Kind::encoded_message && entity.depth < kMaxDepth) return Content::message;
  if (entity.kind != Kind::text && entity.kind != Kind::attachment) return Content::plain;
  if (type == "text/html") return Content::html;
  const bool is_marked = entity.is_marked_attached();
  if (type == "text/plain" && !is_marked && entity.is_first) return Content::plain;

  // SpamAssassin can attach the message that it flagged as plain text.
  if (token_parameter(entity.type_field, "x-spam-type") == "original") return Content::message;
  // A saved file is opened by its name, whatever type it was sent as.
  const std::string filename = entity.filename();
  if (const Content named = find_lure(kLureExtensions, extension_of(filename)); named != Content::none)
    return named;
  if (const Content typed = find_lure(kLureTypes, type); typed != Content::none) return typed;
  if (type == "text/plain" && entity.depth == 0) return Content::plain;
  const bool is_table = type.ends_with("csv") || type.ends_with("-separated-values");
  if (entity.kind == Kind::attachment || is_marked || !filename.empty() || is_table ||
      type.ends_with("vcard"))
    return Content::none;
  return type.ends_with("html") ? Content::html : Content::plain;  // as text/x-amp-html and text/enriched
}

bool is_own_body(const Entity& entity) {
  if (entity.in_message || entity.kind != Entity::Kind::text) return false;
  if (entity.content == Content::plain) return true;
  return entity.content == Content::html && entity.type.ends_with("html") &&
         (entity.depth == 0 || !entity.is_marked_attached());
}

}  // namespace

void Entity::reset(size_t new_depth, bool new_in_message) {
  for (std::string* text : {&type_field, &disposition_field, &encoding_name, &type}) text->clear();
  encoding = TransferEncoding::none;
  is_first = new_depth == 0 || new_depth > depth;
  depth = new_depth;
  in_message = new_in_message;
}

void Entity::note(std::string_view name, std::string_view value) {
  if (equal_ignoring_case(name, "content-type")) {
    if (type_field.empty()) type_field = value;
  } else if (equal_ignoring_case(name, "content-disposition")) {
    if (disposition_field.empty()) disposition_field = value;
  } else if (equal_ignoring_case(name, "content-transfer-encoding")) {
    if (encoding_name.empty()) encoding_name = leading_token(value);
  }
}

void Entity::settle(bool in_digest) {
  using namespace std::string_view_literals;
  if (!type_field.empty()) type = leading_token(type_field);
  if (type.empty() || !type.contains('/')) type = in_digest ? "message/rfc822"sv : "text/plain"sv;
  if (encoding_name == "base64"sv) encoding = TransferEncoding::base64;
  if (encoding_name == "quoted-printable"sv) encoding = TransferEncoding::quoted_printable;
  kind = kind_of(type, encoding);
  content = content_of(*this);
  is_lure =
      content != Content::none && kind != Kind::multipart && kind != Kind::message && !is_own_body(*this);
}

std::string Entity::boundary() const {
  return std::string(trim(token_parameter(type_field, "boundary")));
}

std::string Entity::charset() const {
  return type_field.empty() ? ""
                            : lower_case(trim(token_parameter(type_field, "charset")).substr(0, kMaxCharset));
}

std::string Entity::filename() const {
  std::string name = text_parameter(disposition_field, "filename");
  if (name.empty()) name = text_parameter(type_field, "name");
  // The end of a name says what kind of file it is.
  if (name.size() > kMaxFilename) name.erase(0, utf8_prefix(name, name.size() - kMaxFilename).size());
  return name;
}

bool Entity::deletes_flowed_spaces() const {
  return std::ranges::count(type_field, '=') >= 2 &&
         equal_ignoring_case(token_parameter(type_field, "delsp"), "yes") &&
         equal_ignoring_case(token_parameter(type_field, "format"), "flowed");
}

bool Entity::is_marked_attached() const {
  return !disposition_field.empty() && leading_token(disposition_field) == "attachment";
}

}  // namespace nbmilter
