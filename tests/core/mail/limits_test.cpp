#include <gmock/gmock.h>

#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

const std::string kHtml = "Content-Type: text/html\n\n";
const std::string kOffer = "the real offer";

// The offer must be read, the limits named, and the excerpt bounded and its own excerpt.
void expect_offer(const std::string& message, const std::string& limits) {
  const Read read(message);
  EXPECT_NE(read.message.text().find(kOffer), std::string::npos);
  EXPECT_EQ(read.message.limits.names(), limits);
  EXPECT_LT(read.record.excerpt.bytes.size(), kMaxBodyBytes + 2 * kMaxHeaderBytes);
  const Record again = make_record(read.record.excerpt.bytes);
  EXPECT_TRUE(again.excerpt == read.record.excerpt);
  EXPECT_EQ(again.id(), read.record.id());
}

std::string megabytes_of(std::string_view piece) {
  return repeated(piece, 2 * kMaxBodyBytes / piece.size());
}

TEST(Padding, Attachments) {
  const std::string attached_text =
      "Content-Disposition: attachment; filename=a.htm\n\n" + megabytes_of("filler ");
  expect_offer(multipart({"Content-Type: application/pdf\n\n" + megabytes_of("QUJD\n"), "\n" + kOffer}), "");
  expect_offer(multipart({attached_text, attached_text, "\n" + kOffer}), "size,text");
  expect_offer(multipart({"Content-Type: message/rfc822\n\n\n" + megabytes_of("filler "), "\n" + kOffer}),
               "size,text");
}

TEST(Padding, TheOtherHalfOfAnAlternative) {
  expect_offer(multipart({"\n" + megabytes_of("filler "), kHtml + kOffer}, "alternative"), "size,text");
}

TEST(Padding, WhatIsNotShownLeavesTheShownPartAllItsRoom) {
  const std::string filler =
      repeated("<a class=a href=http://filler.example/>filler filler filler</a>\n", 7000);
  const std::string shown = repeated("word ", 5000) + "<a id=b href=//a.example>" + kOffer + "</a>";
  const std::array messages = {multipart({kHtml + filler, kHtml + filler, kHtml + shown}, "alternative"),
                               kHtml + "<div hidden>" + filler + "</div>" + shown,
                               kHtml + "<div style='mso-hide:all'>" + filler + "</div>" + shown};
  for (const std::string& message : messages) {
    const Read read(message);
    const Part& part = read.message.parts.back();
    EXPECT_TRUE(part.text.ends_with(kOffer));
    EXPECT_EQ(part.links.at(0).address, "//a.example");
    EXPECT_EQ(part.markup, "a\nid=b\n");
  }
}

TEST(Limits, ACondensedMessageKeepsWhoSeesWhat) {
  const Read read(
      multipart({"\nplain", kHtml + "shown<img alt='a -->'><p hidden>filler</p><!--" + megabytes_of("x")},
                "alternative"));
  const std::vector<Part>& parts = read.message.parts;
  const auto shown = std::ranges::find(parts, "shown", &Part::text);
  const auto plain = std::ranges::find(parts, "plain", &Part::text);
  ASSERT_TRUE(shown != parts.end() && plain != parts.end());
  EXPECT_TRUE(plain->is_outranked && !shown->is_outranked);
  EXPECT_EQ(shown->occasional_text, "a -->");
  EXPECT_EQ(shown->hidden_bytes, 6);
}

TEST(Padding, Headers) {
  const std::string message = megabytes_of("X-Note: filler\n") +
                              "Subject: last\nContent-Transfer-Encoding: base64\n\n" + base64(kOffer);
  expect_offer(message, "header");
  EXPECT_EQ(Read(message).message.subject, "last");
  expect_offer("X-Note: " + megabytes_of("a") + "\n\n" + kOffer, "header");
}

TEST(Padding, WhiteSpace) {
  expect_offer("\nhi" + megabytes_of(" \n\t\u00a0\u200b") + kOffer, "size");
  expect_offer("Content-Transfer-Encoding: base64\n\n" + base64(megabytes_of(" ") + kOffer), "size");
  expect_offer(kHtml + megabytes_of("&nbsp;&zwnj;<br>") + kOffer, "size");
}

TEST(Padding, CommentsMarkupAndHiddenText) {
  const std::string filler = megabytes_of("filler ");
  for (const std::string& padding :
       {"<!--" + filler + "-->", "<style>" + filler + "</style>", "<p title='" + filler + "'>",
        "<p " + filler + ">", "<div hidden>" + filler + "</div>", megabytes_of("<div><b>")}) {
    const std::string message = std::string(kHtml).append(padding).append(kOffer);
    expect_offer(message, padding.starts_with("<style>") ? "size,style" : "size");
    EXPECT_EQ(text_of(message), kOffer);
  }
}

TEST(Padding, Parts) {
  std::vector<std::string> parts(5000, "Content-Type: image/png\n\nx");
  parts.push_back("Content-Transfer-Encoding: base64\n\n" + base64(kOffer));
  expect_offer(multipart(parts), "parts");
}

TEST(Limits, TextPastTheDepthLimitIsReadAsItStands) {
  const std::string layer = "Content-Type: message/rfc822\n\n";
  EXPECT_EQ(text_of(repeated(layer, kMaxDepth) + "\n" + kOffer), kOffer);
  expect_offer(repeated(layer, 2 * kMaxDepth) + "\n" + kOffer, "depth");
}

TEST(Limits, ACondensedMessageKeepsItsLinksAndAttachments) {
  const Read read(
      multipart({kHtml + "<a href='http://a.example/?b&amp;c'>a &lt;b></a><!--" + megabytes_of("x"),
                 "Content-Type: application/pdf; name=\"é.pdf\"\n\n12345"}));
  ASSERT_EQ(read.message.parts.size(), 3);
  EXPECT_EQ(read.message.text(), "a <b>");
  EXPECT_EQ(read.message.parts[1].links.at(0).address, "http://a.example/?b&c");
  EXPECT_EQ(read.message.parts[2].filename, "é.pdf");
}

}  // namespace
}  // namespace nbmilter
