#include "core/model/model.h"

#include <xxhash.h>

#include "tests/core/made_up_corpus.h"
#include "tests/fuzz/target.h"

namespace nbmilter {
namespace {

const std::vector<std::string>& sound_models() {
  static const auto kModels = [] {
    std::vector<std::string> models;
    for (const std::string& name : engine_names()) {
      TrainingSettings settings;
      settings.classifier = name;
      models.emplace_back(Model::train(MadeUpCorpus(20, 20), settings)->bytes());
    }
    return models;
  }();
  return kModels;
}

void load_and_use(std::string_view bytes) {
  static const Record kMessage = made_up_message(Label::spam, 1);
  try {
    const auto model = Model::from_bytes(bytes, "fuzzed");
    model->classifier().weigh(read_message(kMessage));
    model->classifier().explain(read_message(kMessage));
  } catch (const Failure&) {
    // Refusing is right too.
  }
}

}  // namespace

// The input is also a list of changes to a sound model, whose checksum is then mended: no random file would
// get past that.
void fuzz(std::string_view input) {
  load_and_use(input);
  if (input.empty()) return;
  const auto byte = [&](size_t at) { return size_t{static_cast<uint8_t>(input[at])}; };
  std::string bytes = sound_models()[byte(0) % sound_models().size()];
  bytes.resize(bytes.size() - sizeof(uint64_t));
  for (size_t at = 1; at + 4 <= input.size(); at += 4) {
    bytes[(byte(at) | byte(at + 1) << 8 | byte(at + 2) << 16) % bytes.size()] = input[at + 3];
  }
  const uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  load_and_use(bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum));
}

}  // namespace nbmilter
