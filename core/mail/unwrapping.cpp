#include "core/mail/unwrapping.h"

#include "core/mail/entity.h"
#include "core/mail/excerpter.h"
#include "core/mail/parameters.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Each SpamAssassin on a message's way adds one.
constexpr int kMostWrappers = 4;

Entity entity_of(const Excerpt& part) {
  Entity entity;
  for (const auto& [name, value] : part.fields()) entity.note(name, value);
  entity.settle(false);
  return entity;
}

// None unless there are exactly two. An excerpt writes every delimiter in the same way.
std::optional<std::pair<Excerpt, Excerpt>> two_parts_of(const Excerpt& excerpt, const std::string& boundary) {
  const std::string_view bytes = excerpt.bytes;
  const std::string delimiter = "\n--" + boundary + "\n";
  const size_t first = bytes.find(delimiter);
  if (first == std::string_view::npos) return std::nullopt;
  const std::string_view parts = bytes.substr(first + delimiter.size());
  const size_t second = parts.find(delimiter);
  if (second == std::string_view::npos) return std::nullopt;
  const std::string_view last = parts.substr(second + delimiter.size());
  if (last.contains(delimiter)) return std::nullopt;
  return std::pair(Excerpt{std::string(parts.substr(0, second))},
                   Excerpt{std::string(last.substr(0, last.find("\n--" + boundary + "--\n"))) + '\n'});
}

// The report's words are a site's to change, but its shape and the parameter x-spam-type are fixed.
std::optional<std::string> original_in(const Excerpt& excerpt) {
  if (find_text(excerpt.bytes, "x-spam-type") == std::string_view::npos) return std::nullopt;
  const Entity whole = entity_of(excerpt);
  const auto parts = whole.type == "multipart/mixed" ? two_parts_of(excerpt, whole.boundary()) : std::nullopt;
  if (!parts || entity_of(parts->first).type != "text/plain") return std::nullopt;
  const Entity original = entity_of(parts->second);
  if (token_parameter(original.type_field, "x-spam-type") != "original") return std::nullopt;
  TransferDecoder decoder;
  decoder.restart(original.encoding);
  const std::string_view message = decoder.decode(parts->second.body());
  return trim(message).empty() ? std::nullopt : std::optional<std::string>(message);
}

}  // namespace

Record unwrapped(Record record, const SiteMarks& marks) {
  for (int wrappers = 0; wrappers < kMostWrappers; ++wrappers) {
    const std::optional<std::string> original = original_in(record.excerpt);
    if (!original) break;
    Record inner = make_record(*original, marks);
    record.excerpt = std::move(inner.excerpt);
    record.limits.add(inner.limits);
    // If the daemon saw the wrapper, it did not clear the header inside.
    if (!record.arrival) record.arrival = std::move(inner.arrival);
  }
  return record;
}

}  // namespace nbmilter
