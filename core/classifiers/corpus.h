#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/mail/label.h"
#include "core/mail/record.h"

namespace nbmilter {

// Labelled mail to train on. Safe to read from several threads.
// Its order is by Date, then by id, so that a model does not depend on the order of import.
class Corpus {
 public:
  virtual ~Corpus() = default;

  virtual size_t size() const = 0;
  virtual Label label(size_t index) const = 0;
  virtual Record record(size_t index) const = 0;

  size_t count(Label wanted) const {
    size_t found = 0;
    for (size_t index = 0; index < size(); ++index) found += label(index) == wanted ? 1 : 0;
    return found;
  }
};

// Some messages of another corpus, which must outlive it. `indexes` ascend.
class CorpusSubset : public Corpus {
 public:
  CorpusSubset(const Corpus& whole, std::vector<size_t> indexes)
      : whole_(whole), indexes_(std::move(indexes)) {}

  size_t size() const override { return indexes_.size(); }
  Label label(size_t index) const override { return whole_.label(indexes_[index]); }
  Record record(size_t index) const override { return whole_.record(indexes_[index]); }

 private:
  const Corpus& whole_;
  std::vector<size_t> indexes_;
};

}  // namespace nbmilter
