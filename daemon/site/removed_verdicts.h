// Which of the latest messages came with a verdict under nbmilter's header names, and so lost it. A few are
// senders' own. Many are those of another filter of the site, whose work nbmilter then undoes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "config/settings.h"

namespace nbmilter {

enum class IncomingVerdict : char { none = '.', other = 'o', spam = 's' };

class RemovedVerdicts {
 public:
  // As the daemon last saved them. There are none if that was under other header names.
  explicit RemovedVerdicts(const Settings& settings);

  bool is_for(const Settings& settings) const;
  void add(IncomingVerdict verdict);
  // Only if there is news. A failure is ignored, since the next call makes up for it.
  void save();

  size_t messages() const { return latest_.size(); }
  size_t removed() const { return messages() - count(IncomingVerdict::none); }
  size_t count(IncomingVerdict verdict) const;
  // Whether more say spam than senders would say of their own mail.
  bool suggest_another_filter() const;
  // "verdicts from 12 of the last 1000 messages, of which 3 said spam"
  std::string text() const;

 private:
  std::filesystem::path path_;
  std::string heading_;               // the file's first line
  std::string latest_;                // an IncomingVerdict for each message, the oldest first
  std::optional<std::string> saved_;  // empty while the file is not known to hold these counts
};

}  // namespace nbmilter
