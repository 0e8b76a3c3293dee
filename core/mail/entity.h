#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/mail/transfer_decoder.h"

namespace nbmilter {

// What the header of a message or of a MIME part says about its body.
struct Entity {
  enum class Kind : uint8_t {
    text,
    attachment,
    multipart,        // its own body is the preamble
    message,          // has no body of its own
    encoded_message,  // a message in base64 or quoted-printable, which the walk does not enter
  };

  // How the body is read.
  enum class Content : uint8_t {
    none,  // it is neither read nor kept
    plain,
    html,  // or SVG
    calendar,
    message,
  };

  // Starts over, keeping the strings' memory.
  void reset(size_t new_depth, bool new_in_message);
  // Takes in one field. Of two with the same name the first counts, as in Dovecot.
  void note(std::string_view name, std::string_view value);
  // Works out the members below from the fields noted.
  void settle(bool in_digest);

  std::string boundary() const;
  std::string charset() const;
  std::string filename() const;
  bool is_marked_attached() const;
  // format=flowed with delsp=yes.
  bool deletes_flowed_spaces() const;

  std::string type_field;
  std::string disposition_field;
  std::string encoding_name;

  size_t depth = 0;
  bool in_message = false;  // inside an attached message
  bool is_first = true;     // the message itself, or the first part of its container
  Kind kind = Kind::text;
  std::string type;
  TransferEncoding encoding = TransferEncoding::none;
  Content content = Content::plain;
  // It is read though it is not the message's own body: a web page, an SVG image, an invitation, or an
  // attached message or the text of one.
  bool is_lure = false;
};

}  // namespace nbmilter
