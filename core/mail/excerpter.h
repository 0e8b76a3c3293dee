#pragma once

#include <memory>
#include <string_view>

#include "core/mail/record.h"
#include "core/mail/site_marks.h"

namespace nbmilter {

// Makes one record from a message that arrives in pieces of any size, with LF or CRLF line ends.
// Takes any bytes, in linear time and a few MB. `marks` must outlive it. For one thread at a time.
class Excerpter {
 public:
  // `nesting` is how many messages this one is attached in.
  explicit Excerpter(const SiteMarks& marks, size_t nesting = 0);
  Excerpter(Excerpter&& other) noexcept;
  Excerpter& operator=(Excerpter&& other) noexcept;
  ~Excerpter();

  void feed(std::string_view bytes);
  // Ends the message. Call it once.
  Record finish();

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

Record make_record(std::string_view message, const SiteMarks& marks = {});

}  // namespace nbmilter
