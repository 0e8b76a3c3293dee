#include "core/classifiers/textbook/textbook.h"
#include "core/mail/excerpter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/classifiers/textbook/terms.h"
#include "core/failure.h"
#include "core/os/page_buffer.h"

namespace nbmilter {
namespace {

using Texts = std::vector<std::string>;

Record body(const std::string& text) {
  return make_record("To: a\n\n" + text + '\n');
}
Record subject(const std::string& text) {
  return make_record("Subject: " + text + "\n\nbody\n");
}

class Examples : public Corpus {
 public:
  Examples(Record (*make)(const std::string&), const Texts& ham, const Texts& spam) : ham_(ham.size()) {
    for (const std::string& text : ham) records_.push_back(make(text));
    for (const std::string& text : spam) records_.push_back(make(text));
  }

  size_t size() const override { return records_.size(); }
  Label label(size_t index) const override { return index < ham_ ? Label::ham : Label::spam; }
  Record record(size_t index) const override { return records_[index]; }

 private:
  size_t ham_;
  std::vector<Record> records_;
};

class Trained {
 public:
  Trained(const Engine& engine, const Corpus& corpus, const TrainingSettings& settings = {})
      : Trained(engine, engine.train(corpus, settings).tables) {}
  Trained(const Engine& engine, std::string_view tables) : tables_(tables.size()) {
    std::ranges::copy(tables, tables_.span().begin());
    classifier_ = engine.load(tables_.view());
  }

  const Classifier* operator->() const { return classifier_.get(); }
  double evidence(const Record& record) const { return sum_of((*this)->weigh(read_message(record))); }

 private:
  PageBuffer tables_;
  std::unique_ptr<Classifier> classifier_;
};

// `count` words of letters alone, all different.
std::string distinct_words(size_t count, const std::string& prefix) {
  std::string text;
  for (size_t number = 0; number < count; ++number) {
    text += prefix;
    for (const char digit : std::to_string(number)) text += static_cast<char>(digit - '0' + 'a');
    text += ' ';
  }
  return text;
}

TEST(Occurrence, WordsAreOfTheRawBody) {
  EXPECT_EQ(occurrence_engine().words(
                read_message(body("The E-mail of 2002 will\nbe <b>FREE</b>, ok? x2y3z caf=E9")), {}),
            (Texts{"email", "will", "bfreeb", "xyz", "cafe"}));
}

TEST(Occurrence, MultipliesTheOccurrencesOfDistinctTerms) {
  const Examples examples(body, {"team lunch", "team cash", "team", "notes"}, {"cash cash prize", "cash"});
  const Trained classifier(occurrence_engine(), examples);
  const Likelihoods likelihoods =
      classifier->likelihoods(read_message(body("cash cash team unknown"))).value();
  EXPECT_NEAR(likelihoods.ham, std::log(0.25 * 0.75 * 1e-6), 1e-12);
  EXPECT_NEAR(likelihoods.spam, std::log(1 * 1e-6 * 1e-6), 1e-12);

  TrainingSettings settings;
  settings.occurrence_unseen = 0.01;
  EXPECT_NEAR(Trained(occurrence_engine(), examples, settings).evidence(body("prize")), std::log(50), 1e-12);
}

TEST(Occurrence, TenThousandWordsDoNotUnderflow) {
  const std::string words = distinct_words(10000, "zz");
  const Trained classifier(occurrence_engine(), Examples(body, {words, "", "", ""}, {words, ""}));
  EXPECT_NEAR(classifier.evidence(body(words)), 10000 * std::log(2), 1e-6);
}

TEST(Subject, WordsAreRunsOfLettersAndApostrophes) {
  EXPECT_EQ(subject_engine().words(read_message(subject("Re: DON'T pay4it =?utf-8?q?now?=")), {}),
            (Texts{"re", "don't", "pay", "it", "now"}));
}

TEST(Subject, CountsPresentAndAbsentWords) {
  const Trained classifier(subject_engine(),
                           Examples(subject, {"team", "team cash", "notes"}, {"cash cash"}));
  // In ham: cash 1.5/4, team 2.5/4, notes 1.5/4. In spam: cash 1.5/2, team 0.5/2, notes 0.5/2.
  const Likelihoods likelihoods = classifier->likelihoods(read_message(subject("cash cash unknown"))).value();
  EXPECT_NEAR(likelihoods.ham, std::log(0.375 * 0.375 * 0.625), 1e-12);
  EXPECT_NEAR(likelihoods.spam, std::log(0.75 * 0.75 * 0.75), 1e-12);
}

TEST(Subject, SmoothsARareWord) {
  Texts spam(500);
  spam.front() = "rare";
  const Examples examples(subject, Texts(2800), spam);
  const Likelihoods likelihoods =
      Trained(subject_engine(), examples)->likelihoods(read_message(subject("rare"))).value();
  EXPECT_NEAR(std::exp(likelihoods.spam), 0.00299401, 1e-8);
  EXPECT_NEAR(std::exp(likelihoods.ham), 0.000178508, 1e-9);

  TrainingSettings settings;
  settings.subject_smoothing = 1;
  EXPECT_NEAR(Trained(subject_engine(), examples, settings).evidence(subject("rare")),
              std::log((2.0 / 502) / (1.0 / 2802)), 1e-12);
}

TEST(Subject, TenThousandWordsDoNotUnderflow) {
  const std::string words = distinct_words(10000, "");
  const Trained classifier(subject_engine(), Examples(subject, {""}, {words}));
  EXPECT_NEAR(classifier.evidence(subject(words)), 10000 * std::log(3), 1e-6);
}

TEST(Logistic, EachStepHasItsSwitch) {
  const auto words_without = [](bool LogisticSettings::* step) {
    TrainingSettings settings;
    if (step != nullptr) settings.logistic.*step = false;
    return logistic_engine().words(read_message(body("Savings: 1.5e-3 at http://a.example/b É")), settings);
  };
  EXPECT_EQ(words_without(nullptr), (Texts{"save", "NUMBER", "at", "URL", "é"}));
  EXPECT_EQ(words_without(&LogisticSettings::strip_headers),
            (Texts{"to", "a", "save", "NUMBER", "at", "URL", "é"}));
  EXPECT_EQ(words_without(&LogisticSettings::lower_case), (Texts{"Save", "NUMBER", "at", "URL", "É"}));
  EXPECT_EQ(words_without(&LogisticSettings::replace_urls),
            (Texts{"save", "NUMBER", "at", "http", "a", "exampl", "b", "é"}));
  EXPECT_EQ(words_without(&LogisticSettings::replace_numbers),
            (Texts{"save", "1", "5e", "3", "at", "URL", "é"}));
  EXPECT_EQ(words_without(&LogisticSettings::remove_punctuation),
            (Texts{"savings:", "NUMBER", "at", "URL", "é"}));
  EXPECT_EQ(words_without(&LogisticSettings::stem), (Texts{"savings", "NUMBER", "at", "URL", "é"}));
}

TEST(Logistic, ReadsPlainTextOrElseHtml) {
  const std::string html =
      "Content-Type: text/html\n\n<head><title>top</title></head>caf&eacute; <img src=x><a href=y>here</a>\n";
  EXPECT_EQ(logistic_engine().words(read_message(make_record(html)), {}),
            (Texts{"café", "here", "hyperlink"}));
  const std::string both =
      "Content-Type: multipart/alternative; boundary=b\n\n--b\n" + html + "--b\n\nplain\n--b--\n";
  EXPECT_EQ(logistic_engine().words(read_message(make_record(both)), {}), Texts{"plain"});
}

TEST(Logistic, MinimisesThePenalisedLoss) {
  TrainingSettings settings;
  settings.logistic.vocabulary = 2;
  const Trained classifier(
      logistic_engine(),
      Examples(body, {"team team", "cash team lunch", "team"}, {"cash cash", "cash prize"}), settings);
  // From plain gradient descent on w.w / 2 + sum(log(1 + exp(-y w.x))).
  const double cash = 0.549635;
  const double team = -0.905410;
  const double other = 0.005697;
  const double intercept = -0.114614;
  EXPECT_NEAR(classifier.evidence(body("")), intercept, 1e-5);
  EXPECT_NEAR(classifier.evidence(body("team")), intercept + team, 1e-5);
  EXPECT_NEAR(classifier.evidence(body("cash cash prize new")), intercept + 2 * cash + 2 * other, 1e-5);
}

TEST(Logistic, OneMessageAddsAtMostTenToAWordsCountAndTheModelKeepsItsSteps) {
  std::string flood;
  for (int use = 0; use < 50; ++use) flood += "flood ";
  TrainingSettings settings;
  settings.logistic.vocabulary = 1;
  settings.logistic.stem = false;
  const Trained classifier(logistic_engine(), Examples(body, Texts(11, "meetings"), {flood}), settings);
  const Explanation explanation = classifier->explain(read_message(body("flood meetings")));
  ASSERT_EQ(explanation.clues.size(), 1U);
  EXPECT_EQ(explanation.clues.front().text, "meetings");
  EXPECT_EQ(explanation.clues.front().ham_count, 11U);
}

TEST(Textbook, SharesAddUpAndShortTablesAreRefused) {
  const auto message = [](const std::string& text) {
    return make_record("Subject: " + text + "\n\n" + text);
  };
  const Examples examples(message, {"team lunch", "team cash"}, {"cash prize", "cash"});
  for (const Engine& engine : {occurrence_engine(), subject_engine(), logistic_engine()}) {
    const std::string tables = engine.train(examples, {}).tables;
    const Trained classifier(engine, tables);
    const Record record = message("cash cash lunch unknown");
    const Explanation explanation = classifier->explain(read_message(record));
    ASSERT_EQ(explanation.clues.size(), 2U) << engine.name;
    EXPECT_NEAR(explanation.clues[0].log_odds + explanation.clues[1].log_odds,
                classifier->weigh(read_message(record)).front().log_odds, 1e-12)
        << engine.name;
    EXPECT_THROW(Trained(engine, tables.substr(0, tables.size() - 1)), Failure) << engine.name;
  }
}

TEST(Terms, TheVocabularyIsBoundedAndKeepsTheCommonWords) {
  Texts ham;
  for (char letter = 'a'; letter <= 'z'; ++letter)
    ham.push_back("common " + distinct_words(80000, {'z', letter}));
  const TermCounts counts = count_terms(Examples(body, ham, {}), occurrence_engine().words, {});
  EXPECT_EQ(counts.uses, 26U * 80001);
  EXPECT_EQ(counts.terms.size(), kMaxVocabulary);
  EXPECT_EQ(counts.terms.front().text, "common");
  EXPECT_EQ(counts.terms.front().messages.ham, 26U);
}

TEST(TermsThreads, TrainingGivesTheSameTablesEachTime) {
  Texts texts;
  for (size_t count = 0; count < 200; ++count) texts.push_back(distinct_words(count, "zz"));
  const Examples examples(body, texts, {texts.begin(), texts.begin() + 50});
  for (const Engine& engine : {occurrence_engine(), logistic_engine()}) {
    EXPECT_EQ(engine.train(examples, {}).tables, engine.train(examples, {}).tables);
  }
}

}  // namespace
}  // namespace nbmilter
