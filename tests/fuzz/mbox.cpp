#include "core/mailbox/mbox_splitter.h"
#include "tests/fuzz/target.h"

namespace nbmilter {
namespace {

struct Transcript : MessageReceiver {
  void append(std::string_view bytes) override { text += bytes; }
  void end_message(bool is_live, bool is_last) override {
    text.append(is_live ? "<live" : "<deleted").append(is_last ? ", last>" : ">");
  }

  std::string text;
};

}  // namespace

void fuzz(std::string_view input) {
  for (const auto messages : {MboxSplitter::Messages::one, MboxSplitter::Messages::many}) {
    Transcript whole;
    MboxSplitter at_once(whole, messages);
    at_once.feed(input);
    at_once.finish();
    Transcript pieces;
    MboxSplitter bit_by_bit(pieces, messages);
    feed_in_pieces(input, [&](std::string_view piece) { bit_by_bit.feed(piece); });
    bit_by_bit.finish();
    require(whole.text == pieces.text, "any chunking gives the same messages");
  }
}

}  // namespace nbmilter
