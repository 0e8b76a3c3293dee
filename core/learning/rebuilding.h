// After an upgrade that changes the features.
#pragma once

#include <functional>
#include <memory>

#include "core/store/generations.h"

namespace nbmilter {

// Builds the live generation's model again, from the mail that it had learned and no other: an upgrade must
// not slip in what a rollback or the guard keeps out. Where that takes long, `use_meanwhile` first gets a
// model of the newest of that mail. Null if the live model is not outdated, or too little of its mail is
// left. The caller holds the training lock.
std::shared_ptr<const Model> rebuild_if_outdated(Database& store, const TrainingSettings& settings,
                                                 const std::function<void(const Model&)>& use_meanwhile);

}  // namespace nbmilter
