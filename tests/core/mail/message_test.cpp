#include <gmock/gmock.h>

#include "core/mail/date.h"
#include "core/mail/header_text.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

const std::string kBase64 = "Content-Transfer-Encoding: base64\n\n";
const std::string kQuoted = "Content-Transfer-Encoding: Quoted-Printable\n\n";
const std::string kAttachedMessage = "Content-Type: message/rfc822\n";

TEST(Message, ReadsEveryTextPart) {
  const std::string alternative =
      multipart({"\nplain", "Content-Type: text/html\n\n<b>rich"}, "alternative", "bb");
  EXPECT_EQ(text_of(multipart(
                {alternative, "Content-Type: image/png\n\npixels", "Content-Type: text/enriched\n\na,b"})),
            "plain\nrich\na,b");
}

std::string shown_text(const std::string& message) {
  const Read read(message);
  std::string text;
  for (const Part& part : read.message.parts) text += part.is_outranked ? "" : part.text;
  return text;
}

TEST(Message, KnowsWhichHalfAClientShows) {
  const std::string html = "Content-Type: text/html\n\n";
  const auto either = [](const std::vector<std::string>& halves) {
    return multipart(halves, "alternative", "e");
  };
  EXPECT_EQ(shown_text(either({"\na", html + "b"})), "b");
  EXPECT_EQ(shown_text(either({html + "a", "\nb"})), "a");
  EXPECT_EQ(shown_text(either({html + "a", html + "b"})), "b");
  EXPECT_EQ(shown_text(either({"\na", "Content-Type: text/x-other\n\nb"})), "a");
  EXPECT_EQ(shown_text(either({html + "a", "Content-Type: text/x-amp-html\n\nb"})), "a");
  EXPECT_EQ(shown_text(either({html + "a", multipart({html + "b", html + "c"}, "related")})), "b");
  EXPECT_EQ(shown_text(either({multipart({"\na", html + "b"}, "alternative"), html + "c"})), "c");
  EXPECT_EQ(shown_text(multipart({either({"\na", html + "b"}), "\nc"})), "bc");
  EXPECT_EQ(shown_text(multipart({either({"\na", html + "b"}), "Content-Type: image/png\n\nx"}, "related")),
            "b");
}

TEST(Message, ReadsAttachedMessagesAndDigests) {
  const std::string inner = "Subject: =?utf-8?q?caf=C3=A9?=\n" + kBase64 + base64("inner");
  EXPECT_EQ(text_of(multipart({kAttachedMessage + "\n" + inner, "\nafter"})), "café\ninner\nafter");
  EXPECT_EQ(text_of(multipart({kAttachedMessage + kBase64 + base64(inner), "\nafter"})),
            "café\ninner\nafter");
  EXPECT_EQ(text_of(multipart({"\nFrom: a\n\none", "\nFrom a Sat\nFrom: b\n\ntwo"}, "digest")), "one\ntwo");
}

TEST(Message, ReadsBrokenMultiparts) {
  const std::string start = "Content-Type: multipart/mixed; boundary=b\n\n";
  EXPECT_EQ(text_of(start + "preamble\n--b \t\n\none\n--b--\nepilogue"), "one");
  EXPECT_EQ(text_of(start + "--b\n\nnever closed"), "never closed");
  EXPECT_EQ(text_of(start + "no boundary comes"), "no boundary comes");
  EXPECT_EQ(text_of("Content-Type: multipart/mixed\n\nnone declared"), "none declared");
  EXPECT_EQ(text_of(start + "--b\nno header\n--b\nContent-Type: text/plain\n--b\n\ntwo"), "no header\ntwo");
  EXPECT_EQ(text_of(start + "--b\n\n--bx\nstill text"), "--bx\nstill text");
  EXPECT_EQ(text_of(start + "--b\nContent-Type: a/b\n\nxx\n--b junk\n\nshown"), "shown");
  EXPECT_EQ(text_of(multipart({"Content-Type: multipart/mixed; boundary=c\n\n--c\n\none", "\ntwo"})),
            "one\ntwo");
  EXPECT_EQ(text_of(multipart({multipart({"\none"}), "\ntwo"})), "one\ntwo");
}

TEST(Message, ReadsContentTypeAsItIsReallyWritten) {
  for (const std::string value :
       {"TEXT/HTML;CHARSET=\"KOI8-R\"", "text/html charset=koi8-r",
        "(x) text / html (y); charset = koi8-r (z)", "text/html;\n\tname=\"a;charset=x\";; charset=koi8-r;",
        "text/html; charset*0=koi; charset*1=8-r", "text/html; charset='koi8-r'",
        "text/html; charset=koi8-r\nContent-Type: image/png"}) {
    EXPECT_EQ(text_of("Content-Type : " + value + "\n\n<b>\xc4\xc1"), "да") << value;
  }
}

TEST(Message, TakesTheCharsetFromHtmlWhenMimeDeclaresNone) {
  const std::string html = "Content-Type: text/html";
  EXPECT_EQ(text_of(html + "\n\n<META content='text/html; charset=KOI8-R'>\xc4\xc1"), "да");
  EXPECT_EQ(text_of(html + "\n\n<meta charset=\"koi8-r\"/>" + std::string(5000, ' ') + "\xc4\xc1"), "да");
  EXPECT_EQ(text_of(html + "; charset=utf-8\n\n<meta charset=koi8-r>да"), "да");
  EXPECT_EQ(text_of(html + "\n\n<meta charset=utf-16>да"), "да");
  EXPECT_EQ(text_of(html + "\n\ncharset=koi8-r да"), "charset=koi8-r да");
}

TEST(Message, JoinsFlowedLinesThatLoseTheirSpace) {
  const std::string flowed = "Content-Type: text/plain; format=Flowed; DelSp=yes\n";
  EXPECT_EQ(text_of(flowed + "\nre \nfund  \n now\nnext\n-- \nme"), "refund now\nnext\n--\nme");
  EXPECT_EQ(text_of(flowed + "\n> re \n> fund \nreply"), "> refund\nreply");
  EXPECT_EQ(text_of(flowed + kBase64 + base64("re \r\nfund")), "refund");
  EXPECT_EQ(text_of("Content-Type: text/plain; format=flowed\n\nre \nfund"), "re\nfund");
}

TEST(Message, PassesOverDamagedEncodings) {
  EXPECT_EQ(text_of(kBase64 + "b25 l!IH\nR3bw"), "one two");
  EXPECT_EQ(text_of(kBase64 + "YQ==\nYg==Yw"), "abc");
  EXPECT_EQ(text_of(kQuoted + "so=\nft= \t\nly =c3=A9 1=2 =G ==41 end="), "softly é 1=2 =G =A end");
}

TEST(Message, DescribesAnAttachmentWithoutKeepingIt) {
  const Read read(
      multipart({"Content-Type: Application/PDF; name=other\nContent-Disposition: attachment;\n"
                 " filename*0*=iso-8859-1'fr'r%E9;\n filename*1=\"sum.pdf\"\n" +
                 kBase64 + base64(std::string(5700, 'x'))}));
  ASSERT_EQ(read.message.parts.size(), 2);
  const Part& part = read.message.parts[1];
  EXPECT_EQ(part.type, "application/pdf");
  EXPECT_EQ(part.filename, "résum.pdf");
  EXPECT_LT(read.record.excerpt.bytes.size(), 400);
  EXPECT_EQ(Read("Content-Type: a/b; name=\"=?utf-8?b?w6k=?= 1.zip\"\n\nx").message.parts[0].filename,
            "é 1.zip");
}

TEST(Message, DropsPgpArmourButNotProseInsideIt) {
  EXPECT_EQ(
      text_of("\n-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nThanks\n-----BEGIN PGP SIGNATURE-----\n"
              "Version: 2\n\niQEzBAEB+/\n=AbCd\n-----END PGP SIGNATURE-----\nBye"),
      "Thanks\nBye");
  EXPECT_EQ(text_of("\n> -----BEGIN PGP MESSAGE-----\n> hQEMA5\nbuy these pills"), "buy these pills");
}

TEST(Message, DropsOnlyTheInvisibleCharactersThatShapeNothing) {
  EXPECT_EQ(text_of(std::string("\na\0b\u200bc\u200c\x1b", 12)), "abc");
  EXPECT_EQ(text_of("\nمی\u200cرود"), "می\u200cرود");
}

TEST(HeaderText, DecodesWordsAsClientsDo) {
  for (const auto& [value, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"=?ISO-8859-1?Q?a_=E9?= b", "a é b"},
           {"=?utf-8?q?a?=  =?koi8-r?b?xME=?=", "aда"},
           {"=?utf-8?b?5A==?= =?UTF-8?B?vJo=?=", "会"},
           {"=?iso-2022-jp?b?GyRCRnwbKEI=?= =?iso-2022-jp?b?GyRCS1wbKEI=?=", "日本"},
           {"x=?utf-8*en?q?two words?=y", "xtwo wordsy"},
           {"=?utf-8?q?=41?= =?utf-8?q?a=0D=0Ab?=", "Aa b"},
           {"=?utf-8?x?a?= =? ?= =?utf-8?q?open", "=?utf-8?x?a?= =? ?= =?utf-8?q?open"},
           {"Grüße \xff", "Grüße \ufffd"}}) {
    EXPECT_EQ(decode_header_text(value), text) << value;
  }
}

TEST(Date, ReadsCurrentAndObsoleteForms) {
  EXPECT_EQ(parse_date("Sat, 2 Jan 2027 11:00:05 +0100 (CET)"), 1798884005);
  EXPECT_EQ(parse_date("02 jan 27 10:00 GMT"), 1798884000);
  EXPECT_EQ(parse_date("1 Jan 70 00:00:00 -0130"), 5400);
  EXPECT_EQ(parse_date("yesterday"), std::nullopt);
}

}  // namespace
}  // namespace nbmilter
