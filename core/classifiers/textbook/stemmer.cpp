#include "core/classifiers/textbook/stemmer.h"

#include <libstemmer.h>

#include <memory>
#include <new>

#include "core/os/late_library.h"

#define STEMMER(name) FROM_LIBRARY(NBMILTER_STEMMER_FILE, name)

namespace nbmilter {

void stem_each(std::vector<std::string>& words) {
  const std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> porter(STEMMER(sb_stemmer_new)("porter", "UTF_8"),
                                                                  STEMMER(sb_stemmer_delete));
  if (!porter) throw std::bad_alloc();
  for (std::string& word : words) {
    if (word.size() <= 2) continue;  // the bare algorithm makes "i" of "is", and nothing of "s"
    const sb_symbol* stem = STEMMER(sb_stemmer_stem)(
        porter.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
    if (stem == nullptr) throw std::bad_alloc();
    word.assign(reinterpret_cast<const char*>(stem),
                static_cast<size_t>(STEMMER(sb_stemmer_length)(porter.get())));
  }
}

}  // namespace nbmilter
