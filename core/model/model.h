#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/classifiers/classifier.h"
#include "core/failure.h"
#include "core/model/sender_habits.h"
#include "core/os/page_buffer.h"

namespace nbmilter {

// Messages of each class that it takes to build a model, and to reject mail on its word.
inline constexpr size_t kMinMessagesToTrain = 20;
inline constexpr size_t kMinMessagesToReject = 200;

struct ModelInfo {
  std::string id;  // 8 hexadecimal digits of the checksum
  std::string classifier;
  uint32_t unicode = 0;  // the version by which its words were folded
  uint32_t ham = 0;
  uint32_t spam = 0;
  HeldOut held_out;
  bool from_different_places = false;  // see origins.h; nothing then counts as held out

  bool may_reject() const { return ham >= kMinMessagesToReject && spam >= kMinMessagesToReject; }
};

// A model that is damaged or from another release.
class UnusableModel : public Failure {
 public:
  explicit UnusableModel(const std::string& message) : Failure(EX_DATAERR, message) {}
};

// A sound model from a release with older features. Training again from the store replaces it.
class OutdatedModel : public UnusableModel {
 public:
  using UnusableModel::UnusableModel;
};

// One model file, verified and held in memory (docs/formats.md). Immutable and thread-safe.
// The factories throw a Failure that names the file if it is unreadable, damaged or too new.
class Model {
 public:
  // Deterministic. Throws a Failure that says what is missing if a class is under kMinMessagesToTrain.
  static std::shared_ptr<const Model> train(const Corpus& corpus, const TrainingSettings& settings);
  static std::shared_ptr<const Model> from_bytes(std::string_view bytes, const std::string& name);
  static std::shared_ptr<const Model> from_file(const std::filesystem::path& path);

  Model(PageBuffer bytes, const std::string& name);

  const ModelInfo& info() const { return info_; }
  const Classifier& classifier() const { return *classifier_; }
  SenderHabits habits() const { return habits_; }
  // The whole file.
  std::string_view bytes() const { return bytes_.view(); }

 private:
  void parse();

  PageBuffer bytes_;
  ModelInfo info_;
  std::unique_ptr<Classifier> classifier_;
  SenderHabits habits_;
};

// Of the Unicode data that this host folds words by: 1501 for 15.1.
uint32_t unicode_version();

// Where the model in force lies.
std::filesystem::path live_model_path(const std::filesystem::path& state_dir);
// Null if there is none yet.
std::shared_ptr<const Model> load_live_model(const std::filesystem::path& state_dir);

}  // namespace nbmilter
