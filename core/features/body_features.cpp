#include "core/features/channels.h"
#include "core/features/shapes.h"
#include "core/text/ascii.h"

namespace nbmilter {

void add_markup(Collector& collector, Parts parts) {
  for (const Part* part : parts) {
    const std::string markup = lower_case(part->markup);
    for (std::string_view rest = markup; !rest.empty();) collector.add("", take_until(rest, '\n'));
  }
}

void add_structure(Collector& collector, Parts parts) {
  std::string structure;
  for (const Part* part : parts) {
    if (structure.size() < 200) structure.append(structure.empty() ? "" : " ").append(part->type);
    collector.add("part", part->type);
    collector.add("part", part->type + " " + part->charset + " " + part->encoding);
    if (!part->charset.empty()) collector.add("charset", part->charset);
    if (part->filename.empty()) continue;
    collector.add("file type", lower_case(part->filename.substr(part->filename.rfind('.') + 1)));
    collector.add("file name shape", shape_of(part->filename, false));
    collector.add_words("file name", collector.split_name(part->filename), 8);
  }
  collector.add("structure", structure);
}

}  // namespace nbmilter
