#include "core/text/words.h"

#include <gmock/gmock.h>

#include "core/text/ascii.h"
#include "core/text/charset.h"
#include "core/text/escape.h"
#include "core/text/fold.h"

namespace nbmilter {
namespace {

using testing::ElementsAre;

std::vector<std::string> words_of(std::string_view text, Folding folding = Folding::full) {
  const Words words(fold(text, folding));
  std::vector<std::string> list(words.size());
  for (size_t index = 0; index < list.size(); ++index) list[index] = words[index];
  return list;
}

TEST(Words, KeepInnerPunctuationOnly) {
  for (size_t indent = 0; indent < 130; ++indent) {
    ASSERT_THAT(words_of(std::string(indent, ' ') + "It's 'e-mail' -- a.b.c, $9.99 now! x..y end."),
                ElementsAre("it's", "e-mail", "a.b.c", "$9.99", "now!", "x", "y", "end"))
        << indent;
  }
}

TEST(Words, FoldEveryDisguiseToTheSameWord) {
  for (const char* disguise :
       {"PAYPAL", "ＰａｙＰａｌ", "pay\u200bpal", "pa\u00ady\u2060pal", "рауpаl", "ΡΑYΡΑL", "𝐩𝐚𝐲𝐩𝐚𝐥",
        "päÿpál", "pa\u0301ypal", "ⓟⓐⓨⓟⓐⓛ", "ᴘᴀʏᴘᴀʟ", "🅿🅰🆈🅿🅰🅻", "🅟🅐🅨🅟🅐🅛", "🄿🄰🅈🄿🄰🄻", "⒫⒜⒴⒫⒜⒧"}) {
    EXPECT_THAT(words_of(disguise), ElementsAre("paypal")) << disguise;
  }
  EXPECT_EQ(words_of("ВСТРЕЧА"), words_of("встреча"));
  EXPECT_EQ(words_of("встреча"), words_of("вcтpeчa"));
  EXPECT_EQ(words_of("STRASSE"), words_of("straße"));
  EXPECT_EQ(words_of("ｶﾞｲﾄﾞ"), words_of("ガイド"));
  EXPECT_EQ(words_of("don’t"), words_of("don't"));
}

TEST(Words, AreTheSameAtAnyPlaceInMixedText) {
  for (size_t indent = 0; indent < 40; ++indent) {
    ASSERT_THAT(words_of(std::string(indent, ' ') + "ABCDEFGHIJKLMNOPQ\u4e00\u9fff\u4dff"
                                                    "É\xe4\xb8Z\xe4\xb8"),
                ElementsAre("abcdefghijklmnopq", "\u4e00", "\u9fff", "\u4dff", "e", "z"))
        << indent;
  }
}

TEST(Words, SplitScriptsThatHaveNoSpaces) {
  EXPECT_THAT(words_of("发票VIP代开"), ElementsAre("发", "票", "vip", "代", "开"));
  EXPECT_THAT(words_of("회의 일정"), ElementsAre("회", "의", "일", "정"));
  EXPECT_THAT(words_of("ที่นี่"), ElementsAre("ที่", "นี่"));
  EXPECT_THAT(words_of("हिन्दी भाषा"), ElementsAre("हिन्दी", "भाषा"));
  EXPECT_THAT(words_of("5€🎁"), ElementsAre("5", "€", "🎁"));
}

TEST(Words, StayReadableForShowing) {
  EXPECT_THAT(words_of("Встреча Réunion", Folding::readable), ElementsAre("встреча", "réunion"));
}

TEST(Charsets, MeanTheirSupersets) {
  EXPECT_EQ(to_utf8("\x93\x80\x94", "iso-8859-1"), "“€”");
  EXPECT_EQ(to_utf8("\x93\x80\x94", "us-ascii"), "“€”");
  EXPECT_EQ(to_utf8("\xe9\x46", "gb2312"), "镕");
  EXPECT_EQ(to_utf8("\x8c\x63", "ks_c_5601-1987"), "똠");
  EXPECT_EQ(to_utf8("\x87\x40", "shift-jis"), "①");
  EXPECT_EQ(to_utf8("\xa4\xa4", "big5"), "中");
  EXPECT_EQ(to_utf8("\xa1\x80", "tis-620"), "ก€");
  EXPECT_EQ(to_utf8("\xa1\x80", "dos-874"), "ก€");
  EXPECT_EQ(to_utf8("\xe4\xe0", "x-cp1251"), "да");
  EXPECT_EQ(to_utf8("\x80", "l1"), "€");
  EXPECT_EQ(to_utf8("a\xa1\xaa\xde\xff", "iso-8859-16"), "aĄȘȚÿ");
}

TEST(Charsets, AreDecodedEvenWhenAllBytesAreAscii) {
  EXPECT_EQ(to_utf8("\x1b$BF|\x1b(B", "iso-2022-jp"), "日");
  EXPECT_EQ(to_utf8("+AOk-", "utf-7"), "é");
  EXPECT_EQ(to_utf8("~{VP~}", "hz-gb-2312"), "中");
  EXPECT_EQ(to_utf8({"a\0b\0", 4}, "utf-16le"), "ab");
  EXPECT_EQ(to_utf8({"\xfe\xff\0a", 4}, "utf-16"), "a");
  EXPECT_EQ(to_utf8({"a\0b\0", 4}, "utf-16"), "ab");
  EXPECT_EQ(to_utf8({"\xff\xfez\0", 4}, "unicodefffe"), "z");
}

TEST(Charsets, ReplaceBadBytesAndNeverGuess) {
  EXPECT_EQ(to_utf8("a\xffz\xc3", "utf-8"), "a\ufffdz\ufffd");
  EXPECT_EQ(to_utf8("é \xe9", ""), "é \ufffd");
  EXPECT_EQ(to_utf8("é", "../no/such/charset"), "é");
}

TEST(Charsets, JoinACharacterThatIsCutInTwo) {
  CharsetDecoder decoder;
  decoder.restart("gbk");
  EXPECT_EQ(decoder.decode("a\xe9", false), "a");
  EXPECT_EQ(decoder.decode("\x46", true), "镕");
}

TEST(FindText, FindsTheFirstMatchWhereverItLies) {
  for (size_t at = 0; at < 60; ++at) {
    const std::string text = std::string(at, 'w') + "www.a w-w. www." + std::string(60 - at, '.');
    ASSERT_EQ(find_text(text, "www."), at);
    ASSERT_EQ(find_text(text, "www.", at + 1), at + 11);
    ASSERT_EQ(find_text(text, "www.", at + 12), std::string::npos);
  }
}

TEST(Escape, KeepsTextAsText) {
  EXPECT_EQ(printable("é\x1b[2J\n\xff\xc2\x9b"), "é\\x1b[2J\\x0a\\xff\\xc2\\x9b");
  EXPECT_EQ(json_string("\"\n\xff"), "\"\\\"\\n\\ufffd\"");
  EXPECT_EQ(html_escaped("<a b='&'>"), "&#60;a b=&#39;&#38;&#39;&#62;");
  EXPECT_EQ(utf8_prefix("aé", 2), "a");
}

}  // namespace
}  // namespace nbmilter
