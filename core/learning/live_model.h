#pragma once

#include <filesystem>
#include <memory>

#include "core/store/generations.h"

namespace nbmilter {

// Of the model file in state_dir; empty if it is missing or cannot be read.
std::string installed_model_id(const std::filesystem::path& state_dir);

// Makes the model file in state_dir a copy of the store's live generation, verified, whatever it held before.
// `at_hand` spares reading it from the store, if it is that model. Returns the id; empty if there is none.
std::string install_live_model(Database& store, const std::filesystem::path& state_dir,
                               std::shared_ptr<const Model> at_hand = nullptr);

}  // namespace nbmilter
