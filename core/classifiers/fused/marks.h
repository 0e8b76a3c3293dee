// What an old filter or an export left on one class of the training mail (docs/scoring.md). A model would
// learn little else, and new mail lacks it.
#pragma once

#include "core/classifiers/corpus.h"
#include "core/classifiers/fused/text_marks.h"
#include "core/mail/message.h"

namespace nbmilter::fused {

class Marks {
 public:
  // Looks in a sample of the corpus for fields, relays, Subject tags and banners that much of one class has
  // and the other lacks.
  explicit Marks(const Corpus& corpus);

  // The message as it would be without them. It may edit the record, which must outlive the message.
  Message read_without(Record& record) const;

 private:
  Hashes field_names_;
  Hashes relay_words_;
  Hashes subject_runs_;
  Hashes text_runs_;
  Hashes styles_;
};

}  // namespace nbmilter::fused
