// What fills each channel.
#pragma once

#include <string>

#include "core/features/collector.h"
#include "core/mail/message.h"

namespace nbmilter {

// As much of the visible text as features are taken from, with a fair share for each part.
std::string sample_text(const Message& message);

void add_links(Collector& collector, const Message& message, std::string_view text);
void add_markup(Collector& collector, const Message& message);

void add_header_words(Collector& collector, const Message& message);
void add_header_grams(Collector& collector, const Message& message);
// How the message was put together, which tells of the program that sent it.
void add_form(Collector& collector, const Message& message, std::string_view text);

}  // namespace nbmilter
