// The last few models. Functions that write run inside the caller's exclusive transaction.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/model.h"
#include "core/store/messages.h"

namespace nbmilter {

// Which messages a model was trained on, and as what, in 8 bytes each.
class Members {
 public:
  explicit Members(std::span<const Entry> entries = {});
  explicit Members(std::vector<uint64_t> keys) : keys_(std::move(keys)) {}

  std::optional<Label> label_of(std::string_view id) const;
  bool has(const Entry& entry) const { return label_of(entry.id) == entry.label; }
  const std::vector<uint64_t>& keys() const { return keys_; }
  bool operator==(const Members&) const = default;

 private:
  std::vector<uint64_t> keys_;  // ascending
};

struct Generation {
  // The numbers are stored.
  enum class State : uint8_t {
    usable = 0,
    restored = 1,   // a rollback returned to it, and the postmaster has not trained since
    withdrawn = 2,  // by a rollback
  };

  std::string id;
  int64_t number = 0;
  Timestamp built_at = 0;
  State state = State::usable;
  std::string recipe;  // the classifier, its version and its settings
};

struct Generations {
  std::vector<Generation> kept;  // newest first

  // The model in force, and the one that a rollback would return to. Null if there is none.
  const Generation* live() const { return newest_not_withdrawn(0); }
  const Generation* previous() const { return newest_not_withdrawn(1); }
  bool on_hold() const { return live() != nullptr && live()->state == Generation::State::restored; }

 private:
  const Generation* newest_not_withdrawn(size_t skipped) const;
};

Generations read_generations(Database& store);
Members read_members(Database& store, const Generation& generation);
// Verifies it. Throws a Failure that lists the kept ids if there is no such model.
std::shared_ptr<const Model> read_model(Database& store, const std::string& id);

// Puts the model in force, and keeps `keep` generations in all, at least two. A model has one generation at
// most.
void publish(Database& store, const Model& model, const std::string& recipe, const Members& members,
             size_t keep, Timestamp now);
// Puts a model that was rebuilt from a generation's mail in that generation's place.
void replace_model(Database& store, const Generation& generation, const Model& model,
                   const std::string& recipe, const Members& members);
// Withdraws the live generation and holds the one before.
void roll_back(Database& store);

void copy_generations(Database& from, Database& to);

}  // namespace nbmilter
