// Users' reports, as they bear on later mail before any training (docs/corrections.md).
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/judge/fingerprint.h"

namespace nbmilter {

struct Correction {
  Fingerprint print;
  uint64_t user = 0;    // a hash of the name; 0 for the postmaster
  uint32_t person = 0;  // the same less any domain
  Label label = Label::ham;
  int64_t serial = 0;  // of its row in the store. A later report has a higher one
};

// The postmaster's name is empty.
Correction make_correction(const Fingerprint& print, std::string_view user, Label label, int64_t serial);

// What the corrections say of a message.
struct CorrectedVerdict {
  enum class Ground : uint8_t { own_sender, own_copy, postmaster, several_users };

  Label label = Label::ham;
  Ground ground = Ground::own_sender;
  int64_t serial = 0;  // of the report that decided
};

// Immutable. Copies share nearly all of their memory.
class Corrections {
 public:
  class Builder;

  bool empty() const { return chunks_.empty(); }

  // Each recipient is the list of names that they may report under. The most lenient of them counts.
  std::optional<CorrectedVerdict> verdict_on(const Message& message, const Author& author,
                                             std::span<const std::vector<std::string>> recipients) const;

 private:
  static constexpr size_t kChunkSize = 1024;

  struct IndexEntry {
    uint32_t key;
    uint32_t position;

    bool operator<(const IndexEntry& other) const {
      return key != other.key ? key < other.key : position < other.position;
    }
  };

  struct Index {
    std::vector<IndexEntry> entries;  // sorted
    std::vector<uint32_t> starts;     // of the entries with each value of a key's high 16 bits
  };

  using Found = std::vector<const Correction*>;

  const Correction& at(size_t position) const {
    return (*chunks_[position / kChunkSize])[position % kChunkSize];
  }
  // Adds the newest of those with this key.
  void find(uint32_t key, Found& found) const;
  // Those that may bear on the message, the newest first.
  Found candidates(const Fingerprint& outline, std::span<const std::vector<std::string>> recipients) const;

  std::vector<std::shared_ptr<const std::vector<Correction>>> chunks_;
  std::shared_ptr<const Index> index_;
};

// Adds to a set of corrections. Nothing is replaced: a later report outranks an earlier one.
class Corrections::Builder {
 public:
  explicit Builder(Corrections earlier);

  void add(const Correction& correction);
  Corrections finish();

 private:
  void close_chunk();

  Corrections result_;
  std::vector<Correction> open_chunk_;
  size_t indexed_ = 0;
  size_t count_ = 0;
};

}  // namespace nbmilter
