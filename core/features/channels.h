// What fills each channel.
#pragma once

#include <string_view>
#include <vector>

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

// The first of each field that nearly all mail has.
std::vector<Field> bare_fields(const Message& message);
void add_header_words(Collector& collector, const Message& message);
void add_header_grams(Collector& collector, const Message& message);
// How the header was put together, which tells of the program that sent it.
void add_header_form(Collector& collector, const Message& message);

}  // namespace nbmilter
