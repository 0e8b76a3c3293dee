#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "core/model/model.h"

namespace nbmilter {

// What `classify` and `explain` say of one message. It is the verdict that `serve` would give.
struct MessageResult {
  // `model` is null while there is none.
  MessageResult(const Excerpt& excerpt, const Model* model, const Settings& settings);

  // "source", "verdict", "score", "probability", "model" and "limits", without braces.
  std::string json_members(std::string_view source) const;

  std::string_view verdict = "untrained";
  std::optional<Score> score;
  std::string_view model_id;
  Limits limits;
};

// Says on stderr if there is no model, or if it is not of the classifier that the settings name.
void remark_on_model(const Model* model, const Settings& settings);

}  // namespace nbmilter
