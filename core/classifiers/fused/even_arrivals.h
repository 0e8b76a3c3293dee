#pragma once

#include <array>

#include "core/classifiers/corpus.h"

namespace nbmilter::fused {

// A corpus in which the same share of each class has an arrival, so that to have one is no evidence. The
// class with more of them loses some. `whole` must outlive it.
class EvenArrivals : public Corpus {
 public:
  explicit EvenArrivals(const Corpus& whole);

  size_t size() const override { return whole_.size(); }
  Label label(size_t index) const override { return whole_.label(index); }
  Record record(size_t index) const override;

 private:
  const Corpus& whole_;
  std::array<double, 2> kept_{};  // the share of each class's arrivals
};

}  // namespace nbmilter::fused
