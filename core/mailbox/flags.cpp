#include "core/mailbox/flags.h"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>

#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {

// Thunderbird and older programs write the two keywords without the dollar, or as NonJunk.
void MessageFlags::add(std::string_view name) {
  if (name.starts_with('$')) name.remove_prefix(1);
  const auto is = [name](std::string_view known) { return equal_ignoring_case(name, known); };
  if (is("\\Seen")) is_read = true;
  if (is("\\Deleted") || is("\\Draft")) is_discarded = true;
  if (is("Junk")) is_junk = true;
  if (is("NotJunk") || is("NonJunk")) is_not_junk = true;
}

// Dovecot lists the keywords in lines such as "0 $Junk". A user could put a link or a pipe in that place.
MaildirFlags::MaildirFlags(const std::filesystem::path& maildir) {
  const Descriptor file(
      open((maildir / "dovecot-keywords").c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  std::array<char, 8192> bytes;
  const ssize_t size = file ? read(file.get(), bytes.data(), bytes.size()) : 0;
  for (std::string_view rest(bytes.data(), size > 0 ? static_cast<size_t>(size) : 0); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const std::string_view digits = take_until(line, ' ');
    size_t number = keywords_.size();
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (number < keywords_.size()) keywords_[number] = trim(line);
  }
}

MessageFlags MaildirFlags::of(std::string_view file_name) const {
  take_until(file_name, ':');
  MessageFlags flags;
  for (const char letter : file_name) {
    if (letter == 'S') flags.is_read = true;
    if (letter == 'T' || letter == 'D') flags.is_discarded = true;
    if (is_lower(letter)) flags.add(keywords_[static_cast<size_t>(letter - 'a')]);
  }
  return flags;
}

}  // namespace nbmilter
