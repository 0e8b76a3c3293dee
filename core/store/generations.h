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
  enum class Standing {
    good = 0,
    held = 1,  // a rollback returned to it, and the postmaster has not trained since
    withdrawn = 2,
  };

  std::string id;
  int64_t number = 0;
  Timestamp built_at = 0;
  Standing standing = Standing::good;
  std::string recipe;  // the classifier, its version and its settings
};

struct History {
  std::vector<Generation> generations;  // newest first

  // The model in force, and the one that a rollback would return to. Null if there is none.
  const Generation* live() const { return standing(0); }
  const Generation* previous() const { return standing(1); }
  bool on_hold() const { return live() != nullptr && live()->standing == Generation::Standing::held; }

 private:
  const Generation* standing(size_t skipped) const;
};

History read_history(Database& store);
Members read_members(Database& store, const Generation& generation);
// Verifies it. Throws a Failure that lists the kept ids if there is no such model.
std::shared_ptr<const Model> read_model(Database& store, const std::string& id);

// Puts the model in force, and keeps `keep` generations in all, at least two. A model has one generation at
// most.
void publish(Database& store, const Model& model, const std::string& recipe, const Members& members,
             size_t keep, Timestamp now);
// Tells the timer to leave the live model alone, until the next is published.
void hold(Database& store);
// Withdraws the live generation and holds the one before. Returns the model now in force.
std::shared_ptr<const Model> roll_back(Database& store);

void copy_generations(Database& from, Database& to);

}  // namespace nbmilter
