#include "core/classifiers/fused/side_tables.h"

#include <algorithm>

namespace nbmilter::fused {
namespace {

std::string_view share_name(Side side, size_t channel) {
  static const auto kNames = [] {
    std::array<std::array<std::string, kChannels>, kSides> names;
    for (size_t each = 0; each < kChannels; ++each) {
      for (auto& of_side : names) of_side[each] = kChannelNames[each];
      if (each != static_cast<size_t>(Channel::subject)) names[kPassage][each].insert(0, "passage ");
      names[kBareHeader][each].insert(0, "bare ");
    }
    return names;
  }();
  return kNames[side][channel];
}

}  // namespace

Sums<double> SideTables::Table::look_up(std::span<const Feature> features) const {
  // Each bucket is fetched this many features ahead, so that the sums go on while memory is awaited.
  constexpr size_t kLead = 32;
  Sums<int32_t> sums;
  prefetch(buckets, features.first(std::min(kLead, features.size())));
  for (size_t at = 0; at < features.size(); ++at) {
    prefetch(buckets, features.subspan(std::min(at + kLead, features.size() - 1), 1));
    const Feature feature = features[at];
    const Bucket& bucket = buckets[bucket_of(feature, buckets.size())];
    const auto [lane, mask] = match_in(bucket, feature);
    sums.add(bucket.weights[lane] & mask, bucket.squares[lane] & mask, bucket.ratios[lane] & mask);
  }
  return {sums.weight * units.weight, sums.square * units.square, sums.ratio * units.ratio,
          static_cast<double>(sums.strong)};
}

SideTables::SideTables(Side side, ByteReader& reader, const ClueCounts& counts)
    : side_(side), channels_(channels_of(side)), counts_(counts) {
  for (const size_t channel : channels_) {
    Table& table = tables_[channel];
    table = {reader.get<Units>(), reader.get_array<Bucket>()};
    const size_t size = table.buckets.size();
    if (size < 2 || size > kMaxBuckets + 1 ||
        (has_clues(channel) && counts[channel].size() != size * kBucketSlots)) {
      throw Failure(EX_DATAERR, "a table has an impossible size");
    }
  }
}

SideSums SideTables::look_up(const Features& features) const {
  SideSums sums;
  for (const size_t channel : channels_)
    sums[channel] = tables_[channel].look_up(features_of(side_, features, channel));
  return sums;
}

void SideTables::add_shares(const Blend& blend, const SideSums& sums, Shares& shares) const {
  for (const size_t channel : channels_) {
    const double share = share_of(blend, sums[channel], channel, sums);
    // Mail need not have an arrival.
    if (share != 0 || channel != static_cast<size_t>(Channel::arrival))
      shares.push_back({share_name(side_, channel), share});
  }
}

void SideTables::add_clues(const Blend& blend, const Features& features,
                           const std::vector<std::string>& names,
                           std::vector<Explanation::Clue>& clues) const {
  const SideSums sums = look_up(features);
  for (const size_t channel : channels_) {
    if (!has_clues(channel)) continue;
    const Table& table = tables_[channel];
    const std::string share(share_name(side_, channel));
    size_t index = features.starts[channel];
    for (const Feature feature : features_of(side_, features, channel)) {
      const double log_odds = share_of(blend, table.look_up({&feature, 1}), channel, sums);
      const auto [ham, spam] = counts_[channel][find_slot(table.buckets, feature)];
      if (log_odds != 0) clues.push_back({share, names[index], log_odds, spam, ham});
      ++index;
    }
  }
}

double SideTables::share_of(const Blend& blend, const Sums<double>& some, size_t channel,
                            const SideSums& whole) const {
  return blend.factors[linear_opinion(side_)] * some.weight * channel_gain(channel, whole[channel].square) +
         blend.factors[bayes_opinion(side_)] * some.ratio * bayes_gain(whole);
}

}  // namespace nbmilter::fused
