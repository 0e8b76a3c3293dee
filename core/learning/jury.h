// Judges users' labels with models that have seen nothing from those users.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "core/store/entry.h"

namespace nbmilter {

// A few thousand messages of all sources but these people, without what is set aside, in the order of a
// Corpus.
std::vector<Entry> jury_sample(const std::vector<Entry>& labels, const std::set<std::string_view>& left_out);

// For each of `asked`, which are indexes into `labels`: the log-odds in favour of its label, by the mail of
// other sources that is not set aside. Nothing where there is too little of that. `labels` are in order of
// their ids.
std::vector<std::optional<double>> ask_juries(Database& store, const std::vector<Entry>& labels,
                                              std::span<const size_t> asked);

}  // namespace nbmilter
