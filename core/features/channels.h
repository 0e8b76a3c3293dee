// What fills each channel.
#pragma once

#include <string_view>

#include "core/features/body_text.h"
#include "core/features/collector.h"
#include "core/mail/message.h"

namespace nbmilter {

void add_links(Collector& collector, const Message& message, Parts parts, std::string_view text);
// Those that only some readers see, which add_links leaves out.
void add_occasional_links(Collector& collector, const Message& message);
void add_markup(Collector& collector, Parts parts);
// Their types, charsets and file names.
void add_structure(Collector& collector, Parts parts);

// Begins and fills `header_words`, `header_grams` and `form`, which is left open among its extras.
void add_header_channels(Collector& collector, const Message& message);

// Nothing if the message has none.
void add_arrival(Collector& collector, const Message& message);

}  // namespace nbmilter
