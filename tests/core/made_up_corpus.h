#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/mail/excerpter.h"

namespace nbmilter {

// A third of its words are its class's own; "offer3" is spam's and "meeting3" is ham's.
inline Record made_up_message(Label label, size_t number) {
  std::mt19937 random(number * 2 + static_cast<size_t>(label));
  const auto words = [&](size_t count) {
    std::string text;
    while (count-- > 0) {
      text += random() % 3 != 0 ? " word" : label == Label::spam ? " offer" : " meeting";
      text += std::to_string(random() % 30);
    }
    return text;
  };
  std::string message = "From: sender" + std::to_string(random() % 20) + "@example.org\nSubject:";
  message += words(4) + "\n\n";
  return make_record(message + words(40));
}

struct MadeUpCorpus : Corpus {
  MadeUpCorpus(size_t ham, size_t spam) {
    for (size_t number = 0; number < ham + spam; ++number) {
      const Label label = number < ham ? Label::ham : Label::spam;
      messages.emplace_back(label, made_up_message(label, number));
    }
  }

  size_t size() const override { return messages.size(); }
  Label label(size_t index) const override { return messages[index].first; }
  Record record(size_t index) const override { return messages[index].second; }

  std::vector<std::pair<Label, Record>> messages;
};

}  // namespace nbmilter
