#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/mail/entity.h"
#include "core/mail/message.h"
#include "core/text/calendar.h"
#include "core/text/charset.h"
#include "core/text/flowed.h"
#include "core/text/html_reader.h"

namespace nbmilter {

// Reads one part after another, each from a stream of its body as sent.
class TextReader {
 public:
  // `label` is the charset, in lower case, and `room` is for the text.
  void restart(const Entity& entity, std::string_view label, size_t room);
  void feed(std::string_view bytes);
  // Fills in the part's text and what goes with it. Returns the limits that were passed.
  Limits finish(Part& part);

 private:
  void read_decoded(std::string_view bytes, bool is_last);

  TransferDecoder transfer_;
  std::optional<CalendarDecoder> calendar_;
  CharsetDecoder charset_;
  std::optional<FlowedJoiner> flowed_;
  VisibleText text_;
  HtmlReader html_{text_};
  bool is_html_ = false;
  bool is_lure_ = false;
  bool awaits_meta_ = false;  // only the HTML itself can declare its charset
  std::string html_start_;
};

}  // namespace nbmilter
