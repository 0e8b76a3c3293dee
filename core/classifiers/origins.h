#pragma once

#include <string_view>

#include "core/classifiers/corpus.h"

namespace nbmilter {

// Whether the ham and the spam were plainly sent to different sites, as with a site's own ham and public
// spam. Telling those apart is easy, and says nothing of the spam that will come.
bool come_from_different_places(const Corpus& corpus);

inline constexpr std::string_view kDifferentPlacesNotice =
    "The ham and the spam were sent to different places, so a model may learn the place and miss this site's "
    "spam. No error rate is given, since it would flatter. Add spam that this site received.";

}  // namespace nbmilter
