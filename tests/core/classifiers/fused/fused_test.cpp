#include <gmock/gmock.h>
#include <sched.h>

#include <thread>

#include "core/classifiers/fused/calibration.h"
#include "core/classifiers/score.h"
#include "core/model/model.h"
#include "tests/core/made_up_corpus.h"

namespace nbmilter {
namespace {

double evidence(const Model& model, const Record& record) {
  return sum_of(model.classifier().weigh(read_message(record)));
}

double mean_on_unseen(const Model& model, Label label) {
  double sum = 0;
  for (size_t number = 0; number < 100; ++number)
    sum += evidence(model, made_up_message(label, 100000 + number));
  return sum / 100;
}

TEST(Fused, SeparatesUnseenMail) {
  const auto model = Model::train(MadeUpCorpus(300, 300), {});
  EXPECT_GT(mean_on_unseen(*model, Label::spam), logit(kDefaultThreshold));
  EXPECT_LT(mean_on_unseen(*model, Label::ham), -logit(kDefaultThreshold));
  EXPECT_FALSE(Score(evidence(*model, make_record(""))).reaches(kDefaultThreshold));
}

TEST(Fused, IsCautiousWhenItHasSeenLittleHam) {
  const double with_much = mean_on_unseen(*Model::train(MadeUpCorpus(1000, 1000), {}), Label::spam);
  const double with_little = mean_on_unseen(*Model::train(MadeUpCorpus(20, 1000), {}), Label::spam);
  EXPECT_LT(with_little, logit(0.99));
  EXPECT_GT(with_much, logit(0.99));
}

TEST(Fused, DoesNotTakeSpamForHamWhenItHasSeenLittleSpam) {
  EXPECT_GT(mean_on_unseen(*Model::train(MadeUpCorpus(1500, 20), {}), Label::spam), logit(0.9));
}

TEST(Fused, ClaimsNothingWhenTheLabelsAreRandom) {
  MadeUpCorpus corpus(400, 0);
  for (size_t index = 0; index < corpus.size(); index += 2) corpus.messages[index].first = Label::spam;
  const auto model = Model::train(corpus, {});
  for (size_t number = 1000; number < 1100; ++number) {
    ASSERT_NEAR(evidence(*model, made_up_message(Label::ham, number)), 0, 1.5);
  }
  EXPECT_GT(model->info().held_out.mistakes, 150);
}

TEST(Fused, StillTagsWhenSomeTrainingMailIsMisfiled) {
  MadeUpCorpus corpus(600, 600);
  for (size_t index = 600; index < corpus.size(); index += 25) corpus.messages[index].first = Label::ham;
  EXPECT_GT(mean_on_unseen(*Model::train(corpus, {}), Label::spam), logit(kDefaultThreshold));
}

TEST(Fused, ExplainsItsWholeScoreWithTrueCounts) {
  const MadeUpCorpus corpus(100, 100);
  const auto model = Model::train(corpus, {});
  const Record message = make_record("Subject: word1\n\nOffer29 meeting3 unheard http://a.example/");
  const Explanation explanation = model->classifier().explain(read_message(message));
  double words = 0;
  for (const auto& each : explanation.clues) words += each.share == "words" ? each.log_odds : 0;
  const Shares shares = model->classifier().weigh(read_message(message));
  EXPECT_NEAR(words, std::ranges::find(shares, "words", &Share::name)->log_odds, 1e-9);

  const auto clue = std::ranges::find(explanation.clues, "offer29", &Explanation::Clue::text);
  ASSERT_NE(clue, explanation.clues.end());
  EXPECT_GT(clue->log_odds, 0);
  EXPECT_EQ(clue->ham_count, 0);
  EXPECT_EQ(clue->spam_count, std::ranges::count_if(corpus.messages, [](const auto& each) {
              return each.second.excerpt.body().find("offer29") != std::string_view::npos;
            }));
}

TEST(FusedThreads, OneCoreAndManyGiveTheSameModel) {
  const MadeUpCorpus corpus(400, 400);
  std::string on_one_core;
  std::thread([&] {
    cpu_set_t core{};
    CPU_SET(sched_getcpu(), &core);
    ASSERT_EQ(sched_setaffinity(0, sizeof core, &core), 0);
    on_one_core = Model::train(corpus, {})->bytes();
  }).join();
  EXPECT_TRUE(Model::train(corpus, {})->bytes() == on_one_core);
}

// Two normal distributions with means -1 and 1 and variance 1 have log-odds 2x, whatever their shares.
TEST(Calibration, FindsTheTrueLogOddsOfUnequalClasses) {
  std::mt19937 random(3);
  std::normal_distribution<double> noise;
  std::vector<fused::Trial> trials;
  for (int index = 0; index < 40000; ++index) {
    const bool is_spam = index % 5 == 0;
    trials.push_back({{noise(random) + (is_spam ? 1 : -1), 0, 0, 0}, is_spam ? Label::spam : Label::ham});
  }
  const fused::Blend blend = fused::calibrate(trials, {1, 1, 1, 1, 1, 1, 1, 1});
  EXPECT_NEAR(blend.factors[0], 2, 0.15);
  EXPECT_NEAR(blend.bias, 0, 0.1);
}

}  // namespace
}  // namespace nbmilter
