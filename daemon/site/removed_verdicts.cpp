#include "daemon/site/removed_verdicts.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr size_t kMessagesKept = 1000;
// Senders do mark their own mail as spam, but seldom.
constexpr size_t kMostStraySpam = 2;
constexpr size_t kMessagesForEachStraySpam = 100;

std::string heading_for(const HeaderNames& names) {
  return fmt::format("{} {} {}\n", names.verdict, names.flag, names.status);
}

}  // namespace

RemovedVerdicts::RemovedVerdicts(const Settings& settings)
    : path_(settings.state_dir / "removed-verdicts"), heading_(heading_for(settings.headers)) {
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  std::string bytes(heading_.size() + kMessagesKept, '\0');
  bytes.resize(file ? static_cast<size_t>(std::max<ssize_t>(0, read(file.get(), bytes.data(), bytes.size())))
                    : 0);
  if (bytes.starts_with(heading_)) saved_ = latest_ = bytes.substr(heading_.size());
}

bool RemovedVerdicts::is_for(const Settings& settings) const {
  return heading_ == heading_for(settings.headers);
}

void RemovedVerdicts::add(IncomingVerdict verdict) {
  if (latest_.size() == kMessagesKept) latest_.erase(0, 1);
  latest_ += static_cast<char>(verdict);
}

void RemovedVerdicts::save() {
  if (latest_ == saved_) return;
  if (removed() == 0) {
    // This also drops counts from other header names, which would come back with those names.
    unlink(path_.c_str());
    saved_ = latest_;
    return;
  }
  // In place and without fsync: it is written often, and a crash loses only a hint.
  const Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600));
  const std::string bytes = heading_ + latest_;
  if (file && write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes) &&
      ftruncate(file.get(), std::ssize(bytes)) == 0)
    saved_ = latest_;
}

size_t RemovedVerdicts::count(IncomingVerdict verdict) const {
  return static_cast<size_t>(std::ranges::count(latest_, static_cast<char>(verdict)));
}

bool RemovedVerdicts::suggest_another_filter() const {
  const size_t spam = count(IncomingVerdict::spam);
  return spam > kMostStraySpam && spam * kMessagesForEachStraySpam >= messages();
}

std::string RemovedVerdicts::text() const {
  return fmt::format("verdicts from {} of the last {} messages, of which {} said spam", removed(), messages(),
                     count(IncomingVerdict::spam));
}

}  // namespace nbmilter
