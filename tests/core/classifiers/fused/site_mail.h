// Made-up mail in which, as at a real site, the header and the text each tell part of the story.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <random>

#include "core/classifiers/score.h"
#include "core/model/model.h"
#include "tests/core/made_up_corpus.h"

namespace nbmilter {

// The pieces of one message, for a test to change.
struct Letter {
  Letter(Label label, size_t number) {
    std::mt19937 random(number * 2 + static_cast<size_t>(label));
    // One in `odds` is of the other class.
    const auto pick = [&](const char* of_ham, const char* of_spam, size_t odds, size_t kinds) {
      const bool is_spam = (label == Label::spam) != (random() % odds == 0);
      return fmt::format("{}{}", is_spam ? of_spam : of_ham, random() % kinds);
    };
    const auto words = [&](size_t count) {
      std::string some;
      while (count-- > 0)
        some += (random() % 2 == 0 ? pick("meeting", "offer", 12, 300) : pick("word", "word", 1, 300)) + " ";
      return some;
    };
    fields = fmt::format("Received: from {}.example\n", pick("office", "botnet", 12, 20));
    fields += fmt::format("From: {}@mail.example\n", pick("colleague", "seller", 12, 20));
    fields += fmt::format("To: user@site.example\nMessage-ID: <{}@mail.example>\n", random());
    if (label == Label::ham && number % 3 != 0) fields += kListFields;
    subject = words(4);
    text = words(60);
  }

  std::string bytes() const { return fields + "Subject: " + subject + "\n" + content + "\n" + text; }

  static constexpr const char* kListFields =
      "List-Id: <staff.site.example>\nPrecedence: list\nIn-Reply-To: <earlier@site.example>\n";

  std::string fields;
  std::string subject;
  std::string content;  // fields that describe the body
  std::string text;
};

using Change = std::function<void(Letter&)>;

inline void unchanged(Letter& /*letter*/) {}

inline MadeUpCorpus site_mail(const Change& change_ham = unchanged, const Change& change_spam = unchanged) {
  MadeUpCorpus corpus(0, 0);
  for (size_t number = 0; number < 800; ++number) {
    const Label label = number % 2 == 0 ? Label::ham : Label::spam;
    Letter letter(label, number);
    (label == Label::ham ? change_ham : change_spam)(letter);
    corpus.messages.emplace_back(label, make_record(letter.bytes()));
  }
  return corpus;
}

inline double evidence_for(const Model& model, const Letter& letter) {
  return sum_of(model.classifier().weigh(read_message(make_record(letter.bytes()))));
}

// Of 100 unseen messages.
inline int flagged(const Model& model, Label label, const Change& change = unchanged) {
  int count = 0;
  for (size_t number = 1000; number < 1100; ++number) {
    Letter letter(label, number);
    change(letter);
    count += Score(evidence_for(model, letter)).reaches(kDefaultThreshold) ? 1 : 0;
  }
  return count;
}

}  // namespace nbmilter
