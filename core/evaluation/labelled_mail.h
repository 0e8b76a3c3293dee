#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/evaluation/splits.h"
#include "core/mailbox/mail_reader.h"

namespace nbmilter {

// Labelled mail, compressed in memory, each message once.
class LabelledMail : public Corpus {
 public:
  struct Item {
    // Compresses, so it is best called on the thread that read the mail. The mail must have a label.
    static Item of(Mail mail, bool is_for_testing);

    Sample sample;
    std::string packed_record;
  };

  // Of a message's copies it keeps the first, one for training going before one for testing.
  explicit LabelledMail(std::vector<Item> items);

  size_t size() const override { return samples_.size(); }
  Label label(size_t index) const override { return samples_[index].label; }
  Record record(size_t index) const override;
  std::span<const Sample> samples() const { return samples_; }

  // What was left out: further copies, and messages that were given as both ham and spam.
  size_t duplicates() const { return duplicates_; }
  size_t contradictions() const { return contradictions_; }

 private:
  std::vector<Sample> samples_;
  std::vector<std::string> packed_records_;
  size_t duplicates_ = 0;
  size_t contradictions_ = 0;
};

}  // namespace nbmilter
