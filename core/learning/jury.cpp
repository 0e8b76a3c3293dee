#include "core/learning/jury.h"

#include <algorithm>
#include <map>

#include "core/learning/scores.h"
#include "core/learning/selection.h"

namespace nbmilter {
namespace {

constexpr size_t kJuries = 3;
constexpr size_t kJuryMessages = 1500;  // of each class

// The users whom one jury judges.
struct Docket {
  std::set<std::string_view> people;
  std::vector<size_t> cases;  // indexes into `asked`
};

// Evenly by their counts of labels, so that each jury is left with most of the mail.
std::vector<Docket> share_out(const std::vector<Entry>& labels, std::span<const size_t> asked) {
  std::map<std::string_view, std::vector<size_t>> by_person;
  for (size_t at = 0; at < asked.size(); ++at) by_person[labels[asked[at]].person()].push_back(at);
  std::vector<std::pair<std::string_view, std::vector<size_t>>> people(by_person.begin(), by_person.end());
  std::ranges::stable_sort(people, std::greater(), [](const auto& person) { return person.second.size(); });
  std::vector<Docket> dockets(std::min(kJuries, people.size()));
  for (const auto& [person, cases] : people) {
    Docket& lightest =
        *std::ranges::min_element(dockets, {}, [](const Docket& each) { return each.cases.size(); });
    lightest.people.insert(person);
    lightest.cases.insert(lightest.cases.end(), cases.begin(), cases.end());
  }
  return dockets;
}

}  // namespace

// The users take turns, so that none fills the sample, and the postmaster has a turn after each of theirs.
// Ids are hashes, so the first of a user's labels are a fair pick.
std::vector<Entry> jury_sample(const std::vector<Entry>& labels, const std::set<std::string_view>& left_out) {
  std::vector<Entry> sample;
  for (const Label label : {Label::ham, Label::spam}) {
    std::map<std::string_view, size_t> turns;
    std::vector<std::pair<size_t, const Entry*>> queue;
    for (const Entry& entry : labels) {
      if (entry.label != label || entry.is_set_aside() || left_out.contains(entry.person())) continue;
      queue.emplace_back(turns[entry.person()]++, &entry);
    }
    const size_t users = std::max<size_t>(1, turns.size() - turns.count(""));
    std::ranges::stable_sort(queue, {}, [&](const auto& place) {
      return place.second->user.empty() ? place.first / users : place.first;
    });
    queue.resize(std::min(queue.size(), kJuryMessages));
    for (const auto& [turn, entry] : queue) sample.push_back(*entry);
  }
  return one_label_each(std::move(sample));
}

std::vector<std::optional<double>> ask_juries(Database& store, const std::vector<Entry>& labels,
                                              std::span<const size_t> asked) {
  std::vector<std::optional<double>> support(asked.size());
  for (const Docket& docket : share_out(labels, asked)) {
    const StoreCorpus sample(store, jury_sample(labels, docket.people));
    if (!is_enough_to_train(sample.entries())) continue;
    // Always the default classifier, whose log-odds mean what they say.
    const Knowledge jury = Knowledge::of(Model::train(sample, {}));
    std::vector<Entry> entries;
    entries.reserve(docket.cases.size());
    for (const size_t at : docket.cases) entries.push_back(labels[asked[at]]);
    const StoreCorpus cases(store, std::move(entries));
    const std::vector<double> scores = scores_of(jury, cases);
    for (size_t index = 0; index < cases.size(); ++index) {
      support[docket.cases[index]] = cases.label(index) == Label::spam ? scores[index] : -scores[index];
    }
  }
  return support;
}

}  // namespace nbmilter
