#include "core/store/generations.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/codec/packing.h"

namespace nbmilter {
namespace {

using State = Generation::State;

// The start of the id, with the lowest bit left for the label.
uint64_t ham_key(std::string_view id) {
  uint64_t key = 0;
  std::from_chars(id.data(), id.data() + std::min<size_t>(id.size(), 16), key, 16);
  return key & ~uint64_t{1};
}

void insert(Database& store, const Generation& generation, const Members& members, std::string_view model) {
  store.execute(
      "INSERT INTO generations VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {generation.id, generation.number, generation.built_at, static_cast<int64_t>(generation.state),
       generation.recipe, Blob{pack_keys(members.keys())}, Blob{model}});
  store.send_news();
}

void set_state(Database& store, std::string_view id, State state) {
  store.execute("UPDATE generations SET standing = $1 WHERE id = $2", {static_cast<int64_t>(state), id});
}

}  // namespace

Members::Members(std::span<const Entry> entries) {
  for (const Entry& entry : entries)
    keys_.push_back(ham_key(entry.id) | (entry.label == Label::spam ? 1 : 0));
  std::ranges::sort(keys_);
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
}

std::optional<Label> Members::label_of(std::string_view id) const {
  const uint64_t key = ham_key(id);
  const auto found = std::ranges::lower_bound(keys_, key);
  if (found == keys_.end() || *found - key > 1) return std::nullopt;
  return *found == key ? Label::ham : Label::spam;
}

const Generation* Generations::newest_not_withdrawn(size_t skipped) const {
  for (const Generation& generation : kept) {
    if (generation.state != State::withdrawn && skipped-- == 0) return &generation;
  }
  return nullptr;
}

Generations read_generations(Database& store) {
  Generations generations;
  store.query("SELECT id, number, built_at, standing, recipe FROM generations ORDER BY number DESC", {},
              [&](const Row& row) {
                generations.kept.push_back({row.text(0), row.integer(1), row.integer(2),
                                            static_cast<State>(row.integer(3)), row.text(4)});
              });
  return generations;
}

Members read_members(Database& store, const Generation& generation) {
  std::optional<std::vector<uint64_t>> keys;
  store.query("SELECT members FROM generations WHERE id = $1", {generation.id},
              [&](const Row& row) { keys = unpack_keys(row.bytes(0)); });
  if (!keys) store.fail_as_damaged(fmt::format("the list of model {}'s mail is corrupt", generation.id));
  return Members(std::move(*keys));
}

std::shared_ptr<const Model> read_model(Database& store, const std::string& id) {
  std::shared_ptr<const Model> model;
  store.query("SELECT model FROM generations WHERE id = $1", {id}, [&](const Row& row) {
    model = Model::from_bytes(row.bytes(0), fmt::format("{} in store {}", id, store.name()));
  });
  if (model && model->info().id != id) store.fail_as_damaged(fmt::format("model {} has another id", id));
  if (model) return model;
  std::string kept;
  for (const Generation& generation : read_generations(store).kept) kept += ' ' + generation.id;
  throw Failure(EX_NOINPUT, fmt::format("store {} has no model {}; it keeps{}", store.name(), id,
                                        kept.empty() ? " none" : kept));
}

void publish(Database& store, const Model& model, const std::string& recipe, const Members& members,
             size_t keep, Timestamp now) {
  const Generations generations = read_generations(store);
  const Generation* live = generations.live();
  const bool unchanged = live != nullptr && live->id == model.info().id;
  const Generation* fallback = unchanged ? generations.previous() : live;

  // However many were rolled back, the model that a rollback would return to stays.
  size_t kept = fallback != nullptr ? 2 : 1;
  for (const Generation& generation : generations.kept) {
    if (&generation == fallback || (generation.id != model.info().id && ++kept <= keep)) continue;
    store.execute("DELETE FROM generations WHERE id = $1", {generation.id});
  }
  const int64_t number = generations.kept.empty() ? 1 : generations.kept.front().number + 1;
  insert(store, {model.info().id, number, unchanged ? live->built_at : now, State::usable, recipe}, members,
         model.bytes());
}

void replace_model(Database& store, const Generation& generation, const Model& model,
                   const std::string& recipe, const Members& members) {
  store.execute("DELETE FROM generations WHERE id IN ($1, $2)", {generation.id, model.info().id});
  insert(store, {model.info().id, generation.number, generation.built_at, generation.state, recipe}, members,
         model.bytes());
}

void roll_back(Database& store) {
  const Generations generations = read_generations(store);
  if (generations.previous() == nullptr)
    throw Failure(EX_UNAVAILABLE, "there is no earlier model to return to");
  try {
    read_model(store, generations.previous()->id);
  } catch (const OutdatedModel&) {
    // It is sound, and can be rebuilt.
  }
  set_state(store, generations.live()->id, State::withdrawn);
  set_state(store, generations.previous()->id, State::restored);
  store.send_news();
}

void copy_generations(Database& from, Database& to) {
  for (const Generation& generation : read_generations(from).kept) {
    const Members members = read_members(from, generation);
    from.query("SELECT model FROM generations WHERE id = $1", {generation.id},
               [&](const Row& row) { insert(to, generation, members, row.bytes(0)); });
  }
}

}  // namespace nbmilter
