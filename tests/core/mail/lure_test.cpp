// Which attachments are read and kept.
#include <gmock/gmock.h>

#include "core/mail/transfer_encoder.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string attachment(const std::string& type, const std::string& name, const std::string& content,
                       const std::string& encoding = "base64") {
  const std::string body = encoding == "base64" ? base64(content)
                           : encoding == "8bit"
                               ? content
                               : transfer_encoded(content + "\n", TransferEncoding::quoted_printable);
  return "Content-Type: " + type + "\nContent-Disposition: attachment; filename=\"" + name +
         "\"\nContent-Transfer-Encoding: " + encoding + "\n\n" + body;
}

std::string with_body(const std::string& attached) {
  return multipart({"\nbody", attached});
}

void expect_own_excerpt(const Read& read) {
  EXPECT_TRUE(make_record(read.record.excerpt.bytes).excerpt == read.record.excerpt);
}

TEST(Lures, AreReadByTheirTypeOrTheirName) {
  const std::string page = "<a href=//a.example>pitch</a>";
  const std::string image =
      "<svg><title>t</title><a xlink:href='//a.example'><text><![CDATA[pitch]]></text></a></svg>";
  const std::string mail = "Content-Type: text/html\n\n" + page;
  for (const std::string& attached :
       {attachment("application/octet-stream", "a.HTML", page), attachment("text/plain", "a.shtml. ", page),
        attachment("application/xhtml+xml", "a", page), attachment("image/svg+xml", "a", image),
        attachment("image/png", "a.svg", image), attachment("application/pdf", "a.eml", mail),
        attachment("application/octet-stream", "a.eml", mail, "8bit"),
        attachment("message/rfc822", "a", mail, "quoted-printable")}) {
    const Read read(with_body(attached));
    EXPECT_EQ(read.message.text(), "body\npitch") << attached;
    EXPECT_THAT(read.message.linked_hosts(), ElementsAre("a.example")) << attached;
    EXPECT_TRUE(read.message.parts.back().is_attached);
    expect_own_excerpt(read);
  }
  EXPECT_EQ(
      text_of(with_body(attachment("text/html; charset=us-ascii", "a", {"\xff\xfe<\0p\0>\0\xe9\0", 10}))),
      "body\né");
}

TEST(Lures, InvitationsAreUnfolded) {
  const std::string invitation =
      "BEGIN:VEVENT\r\nUID:1\r\nSUMMARY;ALTREP=\"a:b\":caf\xc3\r\n \xa9\\, now\r\nDESCRIPTION:one\\ntwo\r\n"
      "ATTACH;ENCODING=BASE64:c2VjcmV0\r\nX-ALT-DESC;FMTTYPE=text/html:<a "
      "href=//a.exa\r\n\tmple>three</a>\r\nEND:VEVENT";
  for (const std::string& attached : {attachment("text/calendar", "a", invitation),
                                      attachment("application/octet-stream", "a.ics", invitation)}) {
    const Read read(with_body(attached));
    EXPECT_EQ(read.message.text(), "body\ncafé, now\none\ntwo\nthree");
    EXPECT_THAT(read.message.linked_hosts(), ElementsAre("a.example"));
  }
}

TEST(Attachments, OfAnyOtherKindAreNeitherReadNorKept) {
  for (const std::string header :
       {"Content-Type: text/csv", "Content-Disposition: attachment", "Content-Type: text/plain; name=a.csv",
        "Content-Type: text/x-log; name=a.log", "Content-Type: text/vcard",
        "Content-Type: application/json"}) {
    const std::string inner = multipart({"\ninner", header + "\n\nsecret"}, "mixed", "c");
    for (const std::string& attached : {header + "\n\nsecret", "Content-Type: message/rfc822\n\n" + inner,
                                        attachment("a/b", "a.eml", inner, "quoted-printable")}) {
      const Read read(with_body(attached));
      EXPECT_THAT(read.record.excerpt.bytes, Not(HasSubstr("secret")));
      expect_own_excerpt(read);
    }
  }
  EXPECT_THAT(make_record("Content-Type: text/csv\n\nsecret").excerpt.bytes, Not(HasSubstr("secret")));
}

TEST(Attachments, DoNotIncludeABodyThatHasAName) {
  EXPECT_EQ(text_of("Content-Disposition: attachment; filename=a.csv\n\nbody"), "body");
  EXPECT_EQ(text_of(multipart({"Content-Type: text/plain; name=a.csv\n\nbody"})), "body");
}

TEST(Lures, ThatArePaddedKeepWhatCanBeReadInThem) {
  const std::string padding = repeated("filler\n", kMaxBodyBytes / 4);
  const std::string page = "<!--" + padding + "--><a href=//a.example>caf\xe9<br>--&#98;</a>";
  const std::string type = "text/html; charset=latin1";
  const std::string mail = "Content-Type: " + type + "\n\n" + page;
  const std::string shorter_mail = std::string(mail).erase(100, padding.size() / 2);
  const std::string invitation = padding + "SUMMARY:caf\xe9\\n--b http://a.example";
  for (const std::string encoding : {"base64", "quoted-printable", "8bit"}) {
    for (const std::string& attached :
         {attachment(type, "a", page, encoding), attachment("a/b", "a.eml", mail, encoding),
          attachment("a/b", "a.eml", shorter_mail, encoding),
          attachment("text/calendar; charset=latin1", "a", invitation, encoding)}) {
      const Read read(multipart({attached, "Content-Type: text/html\n\n<b>body"}));
      EXPECT_THAT(read.message.text(), testing::ContainsRegex("café\\s--b")) << attached.substr(0, 120);
      EXPECT_THAT(read.message.linked_hosts(), ElementsAre("a.example"));
      EXPECT_EQ(read.message.limits.names(), "size");
      EXPECT_EQ(read.message.parts.back().markup, "b\n");
      EXPECT_LT(read.record.excerpt.bytes.size(), 2000);
      expect_own_excerpt(read);
    }
  }
}

TEST(Lures, HoweverManyLeaveTheBodyAsItWasSent) {
  for (const size_t words : {15000, 100000}) {
    std::vector<std::string> parts(20, attachment("image/svg+xml", "a", repeated("word ", words)));
    parts.push_back("Content-Type: text/html\n\n<b>body<!--" + std::string(kMaxBodyBytes - 10000, 'x'));
    const Read read(multipart(parts));
    EXPECT_EQ(read.message.parts.back().text, "body");
    EXPECT_EQ(read.message.parts.back().markup, "b\n");
    EXPECT_LT(read.record.excerpt.bytes.size(), kMaxBodyBytes + kMaxAllLureBytes);
    expect_own_excerpt(read);
  }
}

TEST(Lures, CannotEndThePartsAroundThem) {
  const std::string large = "\npitch" + std::string(2 * kMaxBodyBytes, ' ');
  const std::string attached = attachment("text/plain", "a.eml", large, "8bit");
  EXPECT_EQ(text_of(multipart({attached, "\nbody"}, "mixed", "condensed  part")), "pitch\nbody");
}

TEST(Lures, AreOpenedThreeMessagesDeep) {
  std::string message = "\npitch";
  for (size_t depth = 0; depth < kMaxEncodedMessages; ++depth) message = attachment("a/b", "a.eml", message);
  EXPECT_EQ(text_of(message), "pitch");
  EXPECT_EQ(Read(attachment("a/b", "a.eml", message)).message.limits.names(), "depth");
}

}  // namespace
}  // namespace nbmilter
