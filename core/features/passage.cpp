#include "core/features/passage.h"

#include <algorithm>

#include "core/features/collector.h"

namespace nbmilter {
namespace {

constexpr size_t kMostWords = 160;
constexpr size_t kFewestWords = 10;  // in one run
// Long ham has many weak runs by chance, and together they would look like a pitch.
constexpr int kLeastFurtherRun = 6 * kLeaningSteps;
// A word that comes again so soon counts once, or one word repeated would outweigh any pitch.
constexpr size_t kRepeatDistance = 20;

struct Run {
  size_t begin = 0;
  size_t end = 0;
  int leaning = 0;
};

std::vector<Leaning> leanings_of(const Wording& wording, const std::function<Leaning(Feature)>& leaning_of) {
  struct Sighting {
    Feature word;
    size_t index;
  };
  std::array<Sighting, 256> recent{};
  const std::vector<Feature> features = word_features(wording);
  std::vector<Leaning> leanings(features.size());
  for (size_t index = 0; index < features.size(); ++index) {
    const Feature word = features[index];
    Sighting& last = recent[word % recent.size()];
    if (last.word != word || index - last.index > kRepeatDistance) leanings[index] = leaning_of(word);
    last = {word, index};
  }
  return leanings;
}

// Each run begins with a word that leans to spam, and ends where the sum from there is highest before it
// falls to zero.
std::vector<Run> runs_toward_spam(std::span<const Leaning> leanings) {
  std::vector<Run> runs;
  for (size_t begin = 0; begin < leanings.size();) {
    Run run{begin, begin + 1, 0};
    int sum = 0;
    for (size_t at = begin; at < std::min(leanings.size(), begin + kMostWords); ++at) {
      sum += leanings[at];
      if (sum <= 0) break;
      if (sum > run.leaning) run = {begin, at + 1, sum};
    }
    if (run.leaning > 0) runs.push_back(run);
    begin = run.end;
  }
  return runs;
}

// In the order of the text. There is always one.
std::vector<Run> strongest(std::vector<Run> runs, size_t words) {
  if (runs.empty()) runs.emplace_back();
  const int least = std::min(kLeastFurtherRun, std::ranges::max(runs, {}, &Run::leaning).leaning);
  std::erase_if(runs, [&](const Run& run) { return run.leaning < least; });
  std::ranges::stable_sort(runs, std::greater(), &Run::leaning);
  runs.resize(least < kLeastFurtherRun ? 1 : runs.size());

  std::vector<Run> chosen;
  size_t left = kMostWords;
  for (const Run& run : runs) {
    if (left < kFewestWords) break;
    const size_t size = std::min(words, std::clamp(run.end - run.begin, kFewestWords, left));
    const size_t middle = (run.begin + run.end) / 2;
    const size_t begin = std::min(middle - std::min(middle, size / 2), words - size);
    chosen.push_back({begin, begin + size, run.leaning});
    left -= size;
  }
  std::ranges::sort(chosen, {}, [](const Run& run) { return std::pair(run.begin, run.end); });
  return chosen;
}

// With the punctuation between the words.
std::string text_of(const Words& words, std::span<const Run> runs) {
  std::string text;
  size_t done = 0;
  for (const Run& run : runs) {
    if (run.end <= done) continue;
    if (!text.empty()) text += run.begin > done ? " ... " : " ";
    text.append(words[std::max(run.begin, done)].begin(), words[run.end - 1].end());
    done = run.end;
  }
  return text;
}

Passage worst_passage_in(const Wording& wording, const std::function<Leaning(Feature)>& leaning_of) {
  const std::vector<Run> runs =
      strongest(runs_toward_spam(leanings_of(wording, leaning_of)), wording.folded.size());
  return {text_of(wording.folded, runs), wording.readable ? text_of(wording.shown(), runs) : ""};
}

}  // namespace

Passage worst_passage(const SampledMessage& sampled, const std::function<Leaning(Feature)>& leaning_of) {
  const std::string text = all_text(sampled.message);
  if (text == sampled.sample) return worst_passage_in(sampled.wording, leaning_of);
  return worst_passage_in(Wording(text, sampled.wording.readable.has_value()), leaning_of);
}

}  // namespace nbmilter
