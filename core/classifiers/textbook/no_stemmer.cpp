// Takes the place of stemmer.cpp in a build without libstemmer.
#include "core/classifiers/textbook/stemmer.h"
#include "core/failure.h"

namespace nbmilter {

void stem_each(std::vector<std::string>& /*words*/) {
  throw Failure(EX_CONFIG,
                "this nbmilter was built without libstemmer; train with logistic_stem: false, or build with "
                "-DNBMILTER_STEMMER=ON");
}

}  // namespace nbmilter
