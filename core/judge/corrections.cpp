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

// `copies` has the newest first. Each person's newest report counts, and the postmaster's outranks them all.
std::optional<CorrectedVerdict> common_verdict(const std::vector<const Correction*>& copies) {
  std::set<uint32_t> heard;
  std::array<std::vector<const Correction*>, 2> votes;
  for (const Correction* report : copies) {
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
  Fingerprint print = Fingerprint::of(message, author);
  const Found copies = copies_of(message, print);
  const std::optional<CorrectedVerdict> common = common_verdict(copies);
  std::optional<CorrectedVerdict> verdict = common;
  bool is_spam_for_all = true;
  for (const std::vector<std::string>& logins : recipients) {
    verdict = own_verdict(logins, print, copies);
    if (!verdict) verdict = common;
    if (verdict && verdict->label == Label::ham) return verdict;
    is_spam_for_all = is_spam_for_all && verdict;
  }
  return is_spam_for_all ? verdict : std::nullopt;
}

void Corrections::find(uint32_t key, Found& found) const {
  const std::span<const IndexEntry> nearby(index_->entries.data() + index_->starts[key >> 16],
                                           index_->entries.data() + index_->starts[(key >> 16) + 1]);
  const auto [first, end] = std::ranges::equal_range(nearby, key, {}, &IndexEntry::key);
  for (auto entry = end - std::min<ptrdiff_t>(end - first, kMostFound); entry != end; ++entry) {
    found.push_back(&(*chunks_[entry->position / kChunkSize])[entry->position % kChunkSize]);
  }
}

// The newest first.
Corrections::Found Corrections::copies_of(const Message& message, Fingerprint& print) const {
  Found copies;
  const auto bands = print.likeness.bands();
  for (const uint32_t band : std::span(bands).first(kIndexedBands)) {
    if (band != 0) find(band, copies);
  }
  std::erase_if(copies,
                [&](const Correction* report) { return !report->print.likeness.is_near(print.likeness); });
  if (!copies.empty()) print.add_links(message);
  std::erase_if(copies,
                [&](const Correction* report) { return !report->print.covers_copy(print, report->label); });
  std::ranges::sort(copies, std::greater(), &Correction::serial);
  return copies;
}

std::optional<CorrectedVerdict> Corrections::own_verdict(const std::vector<std::string>& logins,
                                                         const Fingerprint& print,
                                                         const Found& copies) const {
  std::optional<CorrectedVerdict> newest;
  const auto consider = [&newest](const Correction& report, Ground ground) {
    if (!newest || report.serial > newest->serial) newest = {report.label, ground, report.serial};
  };
  for (const std::string& login : logins) {
    const uint64_t user = hash_of_name(login);
    if (user == 0) continue;
    Found from_sender;
    find(key_of_sender(user, print), from_sender);
    for (const Correction* report : from_sender) {
      if (report->user == user && report->print.covers_sender_of(print, report->label))
        consider(*report, Ground::own_sender);
    }
    for (const Correction* report : copies) {
      if (report->user == user) consider(*report, Ground::own_copy);
    }
  }
  return newest;
}

Corrections::Builder::Builder(Corrections earlier) : result_(std::move(earlier)) {
  if (result_.empty() || result_.chunks_.back()->size() == kChunkSize) return;
  open_chunk_ = *result_.chunks_.back();
  result_.chunks_.pop_back();
}

void Corrections::Builder::add(const Correction& correction) {
  const auto position = static_cast<uint32_t>(result_.chunks_.size() * kChunkSize + open_chunk_.size());
  if (correction.user != 0)
    new_entries_.push_back({key_of_sender(correction.user, correction.print), position});
  const auto bands = correction.print.likeness.bands();
  for (const uint32_t band : std::span(bands).first(kIndexedBands)) {
    if (band != 0) new_entries_.push_back({band, position});
  }
  open_chunk_.push_back(correction);
  if (open_chunk_.size() == kChunkSize)
    result_.chunks_.push_back(
        std::make_shared<const std::vector<Correction>>(std::exchange(open_chunk_, {})));
}

Corrections Corrections::Builder::finish() {
  if (!open_chunk_.empty())
    result_.chunks_.push_back(std::make_shared<const std::vector<Correction>>(std::move(open_chunk_)));
  if (result_.empty() || (result_.index_ && new_entries_.empty())) return std::move(result_);
  auto index = std::make_shared<Index>();
  std::ranges::sort(new_entries_);
  if (result_.index_) {
    index->entries.resize(result_.index_->entries.size() + new_entries_.size());
    std::ranges::merge(result_.index_->entries, new_entries_, index->entries.begin());
  } else {
    index->entries = std::move(new_entries_);
  }
  index->starts.resize((1 << 16) + 1);
  for (const IndexEntry& entry : index->entries) ++index->starts[(entry.key >> 16) + 1];
  std::partial_sum(index->starts.begin(), index->starts.end(), index->starts.begin());
  result_.index_ = std::move(index);
  return std::move(result_);
}

}  // namespace nbmilter
