#include <gmock/gmock.h>

#include "tests/core/text/html_reading.h"

namespace nbmilter {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

void expect_texts(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [html, text] : cases) {
    EXPECT_EQ(read(html).text, text) << html;
    EXPECT_EQ(read(html, 1).text, text) << "a byte at a time: " << html;
  }
}

TEST(Html, JoinsWordsAcrossInlineTagsAndPartsThemAtBlocks) {
  expect_texts({{"pi<!-- x -->ll<b></b>s<xyz>!", "pills!"},
                {"<p>one</p>two<br>three<div>four</div>", "one\ntwo\nthree\nfour"},
                {"<table><tr><td>a<td>b<tr><td>c</table>d", "a b\nc\nd"},
                {"a \n\t b", "a b"},
                {"one<span style='display:block'>two", "one\ntwo"},
                {"pi<div hidden>x</div>lls", "pills"},
                {"p<div style='display:inline'>i</div>l</div>ls", "pills"},
                {"a</p>b</br>c", "a\nb\nc"}});
}

TEST(Html, ResolvesReferencesAsBrowsersDo) {
  expect_texts({{"&eacute;&#233;&#xE9;&#00000000000000000000000000000000000000233", "éééé"},
                {"&#150;&#128;", "–€"},
                {"a&period;b&commat;c", "a.b@c"},
                {"&copy2027 &notit; &amp", "©2027 ¬it; &"},
                {"AT&T &nothing &#; &", "AT&T ¬hing &#; &"},
                {"&#0;&#xD800;&#99999999999;", "\ufffd\ufffd\ufffd"},
                {"a&nbsp;&zwnj;&nbsp;b&shy;c", "a bc"}});
}

TEST(Html, LeavesOutWhatIsNoText) {
  expect_texts({{"<style>p{a:b}</style><title>t</title><script>if(a<b)x='</p>'</SCRIPT >a", "a"},
                {"<!DOCTYPE html><?xml x?><![if !vml]>a<![endif]>", "a"},
                {"<!-->a<!--->b<!-- -- > --!>c<!-- x --->d", "abcd"},
                {"<p title='>' a=\">\" b=c/>a", "a"},
                {"1 < 2 <3", "1 < 2 <3"},
                {"<textarea><b>a</texta></textarea>b", "<b>a</texta>\nb"},
                {"</body></html>a", "a"}});
}

TEST(Html, KeepsHiddenTextApart) {
  for (const std::string attributes : {"hidden",
                                       "style='DISPLAY : None'",
                                       "style='display:/**/none'",
                                       "style='display&#58;none'",
                                       "style='display:none!important;display:block'",
                                       "style='visibility:hidden'",
                                       "style='opacity:0'",
                                       "style='opacity:.01'",
                                       "style='font-size:0'",
                                       "style='font-size:1px'",
                                       "style='font-size:.05em'",
                                       "style='font:bold 0/0 a'",
                                       "style='color:#FFF'",
                                       "style='color:#fefefe'",
                                       "style='color:transparent'",
                                       "style='color:rgb(255, 255, 255)'",
                                       "style='color:rgba(0,0,0,0)'",
                                       "style='color:red;background:red'",
                                       "style='max-height:0;overflow:hidden'",
                                       "style='position:absolute;left:-9999px'",
                                       "style='text-indent:-100em'",
                                       "style='position:absolute;clip:rect(0,0,0,0)'"}) {
    const Reading reading = read("<p>a</p><div " + attributes + "><p><b>filler</b></p></div><p>b</p>");
    EXPECT_EQ(reading.text, "a\nb") << attributes;
    EXPECT_EQ(reading.findings.hidden_bytes, 6) << attributes;
  }
  expect_texts({{"<body bgcolor=black text=black>filler<font color=white>a</font>", "a"},
                {"<style>body{background:#fff;color:#333}</style>a<p style='color:white'>filler", "a"},
                {"<style>p{font:9pt x}</style>a<p class=b style='font-size:0'>filler", "a"},
                {"buy<font color=ffffff>x</font>now", "buy now"}});
}

TEST(Html, ShowsWhatOnlyLooksHidden) {
  for (const std::string html :
       {"<td style='font-size:0'><div style='font-size:14px'>a", "<div style='font-size:0'><font size=3>a",
        "<div style='visibility:hidden'><b style='visibility:visible'>a",
        "<p style='display:none;display:block'>a", "<p hidden style='display:block'>a",
        "<td bgcolor=navy><font color=white>a", "<p style='height:0'>a",
        "<td background=x.png><font color=white>a", "<p style='background:url(x.png);color:#fff'>a",
        "<style>.b{background:red}</style><p class=b style='color:#fff'>a", "<p style='font:700 12px x'>a",
        "<font color=white><a href=x>a</a>", "<p style='opacity:.5;line-height:0'>a", "<br hidden>a",
        "<style>/* x */ BODY{background:#111 !important}</style><p style='color:#fff'>a",
        "<style>.b{font-size:9pt}</style><div style='font-size:0'><b class=b>a"}) {
    EXPECT_EQ(read(html).text, "a") << html;
    EXPECT_EQ(read(html).findings.hidden_bytes, 0) << html;
  }
}

TEST(Html, EndsAHiddenElementWhereItsEndIsImplied) {
  expect_texts({{"<p hidden>x<p>a", "a"},
                {"<ul><li hidden>x<ul><li>x</ul><li>a</ul>", "a"},
                {"<table><tr><td hidden>x<table><td>x</table><td>a", "a"},
                {"<div><span hidden>x</div>a", "a"},
                {"<div hidden><div>x</div>x</div>a", "a"}});
}

TEST(Html, DeepNestingNeitherShowsNorHidesText) {
  std::string nesting;
  for (int depth = 0; depth < 5000; ++depth) nesting += "<b>";
  EXPECT_EQ(read("<div hidden>" + nesting + "x</div>a").text, "a");
  EXPECT_EQ(read(nesting + "<i hidden>x</i>a").text, "a");
}

TEST(Html, KeepsWhatSomeReadersSeeApart) {
  const Reading reading = read(
      "pay<b style='mso-hide:all'>x</b>pal <a href=//a.example><img alt='one two'></a><img hidden alt=no>"
      "<input value=three><input type=hidden value=no><!--[if mso]><a href=//b.example>four</a><![endif]-->"
      "<a href=//c.example>c</a>");
  EXPECT_EQ(reading.text, "paypal c");
  EXPECT_EQ(reading.findings.occasional_text, "x one two three four");
  EXPECT_THAT(reading.findings.links, ElementsAre(FieldsAre("//a.example", "", false, false),
                                                  FieldsAre("//c.example", "c", false, false),
                                                  FieldsAre("//b.example", "four", false, true)));
}

TEST(Html, ListsVisibleLinksWithTheirLabels) {
  const Reading reading = read(
      "<a href=' http://a.example/?x=1&copy=2&amp;y '>bank.<b>example</b></a> b <img src=i.png>"
      "<a href=http://empty.example> </a><p style='font-size:0'><a href=http://filler.example>x</a>"
      "<a href=http://b.example><img src=j.png></a>");
  EXPECT_THAT(
      reading.findings.links,
      ElementsAre(FieldsAre("http://a.example/?x=1&copy=2&y", "bank.example", false, false),
                  FieldsAre("i.png", "", true, false), FieldsAre("http://b.example", "", false, false),
                  FieldsAre("j.png", "", true, false)));
  EXPECT_EQ(reading.findings.markup, "a\nb\nimg\na\n");
}

}  // namespace
}  // namespace nbmilter
