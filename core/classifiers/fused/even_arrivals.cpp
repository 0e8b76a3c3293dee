#include "core/classifiers/fused/even_arrivals.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "core/classifiers/class_sample.h"
#include "core/os/parallel.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kSampleSize = 500;  // of each class
// Fewer say too little of the share.
constexpr size_t kLeastInSample = 10;

double share_with_client(const Corpus& corpus, Label label) {
  const std::vector<size_t> sample = sample_of_class(corpus, label, kSampleSize);
  std::atomic<size_t> count = 0;
  parallel_for(sample.size(), [&](size_t at) {
    const std::optional<Arrival> arrival = corpus.record(sample[at]).arrival;
    if (arrival && arrival->client) ++count;
  });
  return count < kLeastInSample ? 0 : static_cast<double>(count) / static_cast<double>(sample.size());
}

}  // namespace

EvenArrivals::EvenArrivals(const Corpus& whole) : whole_(whole) {
  const double spam = share_with_client(whole, Label::spam);
  const double ham = spam > 0 ? share_with_client(whole, Label::ham) : 0;
  if (ham == 0) return;
  kept_[static_cast<size_t>(Label::ham)] = std::min(1.0, spam / ham);
  kept_[static_cast<size_t>(Label::spam)] = std::min(1.0, ham / spam);
}

Record EvenArrivals::record(size_t index) const {
  Record record = whole_.record(index);
  // Multiples of the golden ratio spread evenly between 0 and 1.
  const double lot = std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0);
  if (lot >= kept_[static_cast<size_t>(label(index))]) record.arrival.reset();
  return record;
}

}  // namespace nbmilter::fused
