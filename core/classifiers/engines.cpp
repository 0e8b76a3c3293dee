#include "core/classifiers/classifier.h"

namespace nbmilter {

std::span<const Engine> engines() {
  return {};
}

const Engine* find_engine(std::string_view name) {
  for (const Engine& engine : engines()) {
    if (engine.name == name) return &engine;
  }
  return nullptr;
}

}  // namespace nbmilter
