#pragma once

#include "core/classifiers/classifier.h"
#include "core/classifiers/fused/formula.h"
#include "core/classifiers/fused/layout.h"
#include "core/classifiers/fused/table.h"
#include "core/codec/bytes.h"

namespace nbmilter::fused {

// By channel, then by slot.
using ClueCounts = std::array<std::span<const Counts>, kChannels>;

// One side of a model file, ready for look-ups. The file must outlive it.
class SideTables {
 public:
  // Throws Failure if the tables are malformed.
  SideTables(Side side, ByteReader& reader, const ClueCounts& counts);

  SideSums look_up(const Features& features) const;
  // Adds a share for each channel.
  void add_shares(const Blend& blend, const SideSums& sums, Shares& shares) const;
  void add_clues(const Blend& blend, const Features& features, const std::vector<std::string>& names,
                 std::vector<Explanation::Clue>& clues) const;

  std::span<const Bucket> buckets(size_t channel) const { return tables_[channel].buckets; }

 private:
  struct Table {
    Sums<double> look_up(std::span<const Feature> features) const;

    Units units;
    std::span<const Bucket> buckets;
  };

  // The log-odds that some features of a channel add to a side with the sums `whole`.
  double share_of(const Blend& blend, const Sums<double>& some, size_t channel, const SideSums& whole) const;

  Side side_;
  std::vector<size_t> channels_;
  ClueCounts counts_;
  std::array<Table, kChannels> tables_;
};

}  // namespace nbmilter::fused
