#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/mail/arrival.h"
#include "core/mail/excerpt.h"
#include "core/mail/limits.h"

namespace nbmilter {

// All that nbmilter keeps of a message, and all that it judges it by.
struct Record {
  Excerpt excerpt;
  Limits limits;                        // that were passed while the excerpt was made
  std::optional<Arrival> arrival = {};  // old mail may have none, which is no evidence

  // 32 hexadecimal digits that are the same for every copy of the message, under any settings and in any
  // release.
  std::string id() const;

  bool operator==(const Record&) const = default;
};

// Versioned, compressed and checksummed (docs/formats.md).
std::string pack_record(const Record& record);
// Nothing if it is damaged, too large for a record, or of an unknown version.
std::optional<Record> unpack_record(std::string_view packed);

}  // namespace nbmilter
