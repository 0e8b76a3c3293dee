#include "core/evaluation/structures.h"

namespace nbmilter {

std::string mime_structure(const Message& message) {
  std::string structure;
  size_t open = 0;
  for (const Part& part : message.parts) {
    if (!structure.empty() && part.depth > open) {
      structure += '(';
      ++open;
    } else if (!structure.empty()) {
      structure.append(open - part.depth, ')') += ", ";
      open = part.depth;
    }
    structure += part.type.starts_with("multipart/") ? "multipart" : part.type;
  }
  return structure.append(open, ')');
}

}  // namespace nbmilter
