#include "core/classifiers/fused/text_marks.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kEndBytes = 1000;

struct Stretch {
  size_t begin;
  size_t end;
};

// The spaces let a tag be shorter than a run.
std::string spaced(std::string_view text) {
  return " " + std::string(text) + " ";
}

// Not all scripts have spaces, so any character past ASCII counts as a word.
bool is_between_words(std::string_view text, size_t at) {
  if (at == 0 || at == text.size()) return true;
  return !U8_IS_TRAIL(text[at]) && !(is_alphanumeric(text[at - 1]) && is_alphanumeric(text[at]));
}

// To save time, a long run must begin or end between words.
template <class Visit>
void for_each_run(std::string_view text, size_t size, Visit visit) {
  for (size_t at = 0; at + size <= text.size(); ++at) {
    if (at == kEndBytes && text.size() > 2 * kEndBytes + size) at = text.size() - kEndBytes - size;
    if (size == kTag.run || is_space(text[at]) || is_space(text[at + size - 1]) || !is_ascii(text[at]))
      visit(at, XXH3_64bits(text.data() + at, size));
  }
}

std::vector<Stretch> marked_stretches(std::string_view text, const TextMark& kind, const Hashes& marked) {
  std::vector<Stretch> stretches;
  for_each_run(text, kind.run, [&](size_t at, uint64_t run) {
    if (!marked.contains(run)) return;
    if (stretches.empty() || at > stretches.back().end + kind.gap) stretches.push_back({at, at});
    stretches.back().end = at + kind.run;
  });
  std::erase_if(stretches,
                [&](Stretch each) { return each.begin > kind.reach && text.size() - each.end > kind.reach; });
  for (auto& [begin, end] : stretches) {
    while (begin < end && !is_between_words(text, begin)) ++begin;
    while (begin < end && !is_between_words(text, end)) --end;
  }
  return stretches;
}

}  // namespace

std::vector<uint64_t> runs_in(std::string_view text, const TextMark& kind) {
  std::vector<uint64_t> runs;
  for_each_run(spaced(text), kind.run, [&](size_t, uint64_t run) { runs.push_back(run); });
  return runs;
}

std::string without_runs(std::string_view text, const TextMark& kind, const Hashes& marked) {
  const std::string whole = spaced(text);
  std::string kept;
  size_t done = 0;
  for (const auto [begin, end] : marked_stretches(whole, kind, marked)) {
    if (trim(std::string_view(whole).substr(begin, end - begin)).empty()) continue;
    kept.append(whole, done, begin - done) += ' ';
    done = end;
  }
  kept.append(whole, done);
  return std::string(trim(kept).size() * 8 > text.size() ? trim(kept) : text);
}

}  // namespace nbmilter::fused
