#include "core/mail/entity.h"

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

}  // namespace

void Entity::reset(size_t new_depth, bool new_in_message) {
  for (std::string* text : {&type_field, &disposition_field, &encoding_name, &type}) text->clear();
  encoding = TransferEncoding::none;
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
  if (type.empty() || !contains(type, "/")) type = in_digest ? "message/rfc822"sv : "text/plain"sv;
  if (encoding_name == "base64"sv) encoding = TransferEncoding::base64;
  if (encoding_name == "quoted-printable"sv) encoding = TransferEncoding::quoted_printable;
  kind = kind_of(type, encoding);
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

bool Entity::is_marked_attached() const {
  return !disposition_field.empty() && leading_token(disposition_field) == "attachment";
}

}  // namespace nbmilter
