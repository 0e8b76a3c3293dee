#include "core/judge/corrections.h"

#include <xxhash.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace nbmilter {
namespace {

using Ground = CorrectedVerdict::Ground;

constexpr size_t kUsersForEverybody = 3;
constexpr size_t kIndexedBands = 6;
// So that a wave which thousands have reported costs no more than one that a few hundred have.
constexpr size_t kMostFound = 256;

uint64_t hash_of_name(std::string_view name) {
  return name.empty() ? 0 : XXH3_64bits(name.data(), name.size());
}

uint32_t key_of_sender(uint64_t user, const Fingerprint& print) {
  return static_cast<uint32_t>((user ^ print.author) * 0x9e3779b97f4a7c15 >> 32);
}

// In both of these, `reports` has the newest first.

std::optional<CorrectedVerdict> own_verdict(const std::vector<const Correction*>& reports,
                                            const Fingerprint& print,
                                            const std::vector<std::string>& logins) {
  for (const Correction* report : reports) {
    if (report->user == 0 || !std::ranges::contains(logins, report->user, hash_of_name)) continue;
    if (report->print.covers_sender_of(print, report->label))
      return CorrectedVerdict{report->label, Ground::own_sender, report->serial};
    if (report->print.covers_copy(print, report->label))
      return CorrectedVerdict{report->label, Ground::own_copy, report->serial};
  }
  return std::nullopt;
}

// Each person's newest report counts, and the postmaster's outranks them all.
std::optional<CorrectedVerdict> common_verdict(const std::vector<const Correction*>& reports,
                                               const Fingerprint& print) {
  std::set<uint32_t> heard;
  std::array<std::vector<const Correction*>, 2> votes;
  for (const Correction* report : reports) {
    if (!report->print.covers_copy(print, report->label)) continue;
    if (report->user == 0) return CorrectedVerdict{report->label, Ground::postmaster, report->serial};
    if (heard.insert(report->person).second) votes[static_cast<size_t>(report->label)].push_back(report);
  }
  const auto& [ham, spam] = votes;
  const auto& more = spam.size() > ham.size() ? spam : ham;
  if (more.size() < kUsersForEverybody) return std::nullopt;
  return CorrectedVerdict{more.front()->label, Ground::several_users, more.front()->serial};
}

}  // namespace

Correction make_correction(const Fingerprint& print, std::string_view user, Label label, int64_t serial) {
  return {print, hash_of_name(user), static_cast<uint32_t>(hash_of_name(user.substr(0, user.find('@', 1)))),
          label, serial};
}

std::optional<CorrectedVerdict> Corrections::verdict_on(
    const Message& message, const Author& author,
    std::span<const std::vector<std::string>> recipients) const {
  Fingerprint print = Fingerprint::outline_of(message, author);
  const Found reports = candidates(print, recipients);
  if (reports.empty()) return std::nullopt;
  print.complete(message);
  const std::optional<CorrectedVerdict> common = common_verdict(reports, print);
  std::optional<CorrectedVerdict> verdict = common;
  bool is_spam_for_all = true;
  for (const std::vector<std::string>& logins : recipients) {
    verdict = own_verdict(reports, print, logins);
    if (!verdict) verdict = common;
    if (verdict && verdict->label == Label::ham) return verdict;
    is_spam_for_all = is_spam_for_all && verdict;
  }
  return is_spam_for_all ? verdict : std::nullopt;
}

void Corrections::find(uint32_t key, Found& found) const {
  const std::span<const IndexEntry> nearby(index_->entries.data() + index_->starts[key >> 16],
                                           index_->entries.data() + index_->starts[(key >> 16) + 1]);
  const auto first = std::ranges::lower_bound(nearby, key, {}, &IndexEntry::key);
  const auto end = std::ranges::upper_bound(nearby, key, {}, &IndexEntry::key);
  for (auto entry = end - std::min<ptrdiff_t>(end - first, kMostFound); entry != end; ++entry) {
    found.push_back(&at(entry->position));
  }
}

Corrections::Found Corrections::candidates(const Fingerprint& outline,
                                           std::span<const std::vector<std::string>> recipients) const {
  Found found;
  const auto bands = outline.likeness.bands();
  for (const uint32_t band : std::span(bands).first(kIndexedBands)) {
    if (band != 0) find(band, found);
  }
  std::erase_if(found,
                [&](const Correction* report) { return !report->print.likeness.is_near(outline.likeness); });
  for (const std::vector<std::string>& logins : recipients) {
    for (const std::string& login : logins) find(key_of_sender(hash_of_name(login), outline), found);
  }
  std::ranges::sort(found, std::greater(), &Correction::serial);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Corrections::Builder::Builder(Corrections earlier) : result_(std::move(earlier)) {
  if (!result_.empty() && result_.chunks_.back()->size() < kChunkSize) {
    open_chunk_ = *result_.chunks_.back();
    result_.chunks_.pop_back();
  }
  indexed_ = count_ = result_.chunks_.size() * kChunkSize + open_chunk_.size();
}

void Corrections::Builder::add(const Correction& correction) {
  open_chunk_.push_back(correction);
  if (++count_ % kChunkSize == 0) close_chunk();
}

void Corrections::Builder::close_chunk() {
  result_.chunks_.push_back(std::make_shared<const std::vector<Correction>>(open_chunk_));
  open_chunk_.clear();
}

Corrections Corrections::Builder::finish() {
  if (!open_chunk_.empty()) close_chunk();
  if (count_ == indexed_) return std::move(result_);
  auto index = std::make_shared<Index>();
  std::vector<IndexEntry>& entries = index->entries;
  entries.reserve(count_ * (kIndexedBands + 1));
  if (result_.index_) entries.assign(result_.index_->entries.begin(), result_.index_->entries.end());
  const auto sorted = std::ssize(entries);
  for (auto position = static_cast<uint32_t>(indexed_); position < count_; ++position) {
    const Correction& correction = result_.at(position);
    if (correction.user != 0) entries.push_back({key_of_sender(correction.user, correction.print), position});
    const auto bands = correction.print.likeness.bands();
    for (const uint32_t band : std::span(bands).first(kIndexedBands)) {
      if (band != 0) entries.push_back({band, position});
    }
  }
  std::sort(entries.begin() + sorted, entries.end());
  std::inplace_merge(entries.begin(), entries.begin() + sorted, entries.end());
  index->starts.resize((1 << 16) + 1);
  for (const IndexEntry& entry : entries) ++index->starts[(entry.key >> 16) + 1];
  std::partial_sum(index->starts.begin(), index->starts.end(), index->starts.begin());
  result_.index_ = std::move(index);
  return std::move(result_);
}

}  // namespace nbmilter
