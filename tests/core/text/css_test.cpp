// Who sees the word "it" on each page.
#include <gmock/gmock.h>

#include "core/text/ascii.h"
#include "tests/core/mail/samples.h"
#include "tests/core/text/html_reading.h"

namespace nbmilter {
namespace {

void expect_seen_by(std::string_view readers, std::initializer_list<std::string> pages) {
  for (const std::string& html : pages) {
    const auto [text, findings] = read(html);
    const std::string_view found = text.contains("it")                       ? "all"
                                   : findings.occasional_text.contains("it") ? "some"
                                   : findings.hidden_bytes >= 2              ? "nobody"
                                                                             : "lost";
    EXPECT_EQ(found, readers) << html.substr(0, 300);
  }
}

// `selector` hides what it matches.
std::string hiding(const std::string& selector, const std::string& html) {
  return "<style>" + selector + "{display:none}</style>" + html;
}

std::string styled(const std::string& css) {
  return "<style>" + css + "</style><div id=o class='x y'><p id=i class=k>it</p></div>";
}

TEST(Selectors, MatchByTypeClassIdAndAncestry) {
  const std::string page = "<div id=o class='x\ty'><ul><li><b class=k>it</b></ul></div>";
  for (const std::string selector : {"B", ".k", "#o", "*", "b.k", ".x.y", "div#o.x", "i, b", ".x b", "li>b",
                                     "body > div ul > * > .k", ":root b", ".\\6b"}) {
    expect_seen_by("nobody", {hiding(selector, page)});
  }
  for (const std::string selector :
       {"i", ".kk", "#x", "i.k", ".x.z", "div > b", "b div", ".k .k", "ul div b"})
    expect_seen_by("all", {hiding(selector, page)});
  expect_seen_by("all", {hiding(".x b", "<p class=x></p><b>it"), hiding("table > tr", "<table><tr><td>it"),
                         hiding(".k", "<p class=a class=k>it")});
  expect_seen_by("nobody", {hiding("tbody > tr > td", "<table><td>it"), hiding(".a\\:b", "<p class=a:b>it"),
                            hiding(".x > p b", "<div class=x><p><span><button><p><b>it")});
}

TEST(Selectors, HeedCaseOnlyUnderADoctype) {
  expect_seen_by("nobody", {hiding(".K", "<p class=k>it")});
  expect_seen_by("all", {"<!DOCTYPE html>" + hiding(".K", "<p class=k>it")});
}

TEST(Selectors, ThatSomeClientsLackHideFromSomeReaders) {
  const std::string page = "<i></i><u></u><p title='a b-c'>it</p>";
  for (const std::string selector :
       {"[title]", "p[title='a b-c']", "[title~=a]", "[title^=A i]", "[title$=c]", "[title*=\"b-\"]", "u + p",
        "i ~ p", "p:nth-child(3)", "p, :unknown"}) {
    expect_seen_by("some", {hiding(selector, page)});
  }
  for (const std::string selector :
       {"[lang]", "[title=a]", "[title~=b]", "[title^=A]", "i + p", "p ~ p", "p:hover", "p::before"}) {
    expect_seen_by("all", {hiding(selector, page)});
  }
  expect_seen_by("all", {hiding("u ~ p", "<div><u></u></div><div><p>it")});
}

TEST(Cascade, GoesByImportanceThenSpecificityThenOrder) {
  expect_seen_by(
      "all",
      {styled(".k{display:none} .k{display:block}"), styled("#i{display:block} .x .k{display:none}"),
       styled("p{display:block ! IMPORTANT} #i{display:none}"),
       "<style>#i{display:none}</style><p id=i style='display:block'>it",
       "<style>p{display:block!important}</style><p style='display:none'>it",
       "<style>p{display:block}</style><p hidden>it", "<style>font{color:red}</style><font color=white>it"});
  expect_seen_by(
      "nobody", {styled(".k{display:block} .k{display:none}"), styled("div p{display:none} p{display:block}"),
                 styled(".x{color:#fff}"), styled(".x{font-size:0} p{font-size:2em}"),
                 "<style>#i{display:block!important}</style><p id=i style='display:none!important'>it",
                 "<style>a{color:inherit}</style><font color=white><a href=x>it"});
}

TEST(Sheets, ApplyWhereverTheyStand) {
  expect_seen_by("nobody", {"<p class=k>it</p><STYLE>.k{display:none}</STYLE>", "<p>it<style>p{display:none",
                            "<p>it</p><body text=white>", hiding("body", "it"), hiding("html", "it")});
  expect_seen_by(
      "all", {"<p hidden>it</p><style>p{display:block}</style>", "<font color=white>it<body bgcolor=black>",
              "<template>" + hiding("p", "</template><p>it"), "<!--" + hiding("p", "--><p>it"),
              "<script>" + hiding("p", "</script><p>it"), "<style media=print>p{display:none}</style><p>it"});
}

TEST(Sheets, AreReadThroughCommentsStringsAndDamage) {
  expect_seen_by("nobody",
                 {styled("<!-- p{display:none} -->"), styled("/* } */p{/* a:b; */display:/**/none}"),
                  styled("@import 'a;b'; @font-face{a:b} i{content:'}'} p{display:none}"),
                  styled("p{background:url(a;b'c);d\\69splay:n\\one}"), styled("p{;;junk;display:none"),
                  styled(repeated("i{border:0}", 20000) + "p{display:none}")});
  expect_seen_by("all", {styled("/* p{display:none}"), styled("p{content:'a;display:none;'}"),
                         styled("p{dis/**/play:none}"), styled("@keyframes a{p{display:none}}"),
                         styled("} p{display:none}"), styled("p{display:none junk}")});
}

TEST(Media, HideFromAllOrSomeOrNone) {
  const auto under = [](const std::string& query) { return styled("@media " + query + "{p{display:none}}"); };
  expect_seen_by("nobody", {under("screen"), under("print, ALL"), under("only screen and (min-width:1px)"),
                            under("(max-width:9999px)")});
  expect_seen_by("all",
                 {under("print"), under("(max-width:1px)"), under("(min-width:9999px)"), under("yahoo")});
  expect_seen_by("some", {under("(max-width:600px)"), under("(min-width:40em)"),
                          under("(orientation:portrait)"), under("(min-width:700px) and (max-width:800px)"),
                          styled("p{display:none} @media (max-width:600px){p{display:block}}"),
                          styled("p{display:none} @media (prefers-color-scheme:dark){p{display:block}}"),
                          styled("@supports (a:b){p{display:none}}")});
  expect_seen_by("all", {styled("@media (prefers-color-scheme:dark){p{color:#fff}}")});
}

TEST(Boxes, CutOffTextOnlyWhereBrowsersDo) {
  const std::string flat = "style='height:0;overflow:hidden";
  expect_seen_by("all",
                 {"<span " + flat + "'>it", "<table><td " + flat + "'>it", "<table " + flat + "'><td>it",
                  "<div " + flat + ";min-height:2em'>it", "<div " + flat + ";padding-bottom:50%'>it",
                  "<div " + flat + ";height:auto'>it", "<p style='clip:rect(0,0,0,0)'>it",
                  "<p style='left:-9999px'>it", "<table><tr style='margin-left:-999px'><td>it",
                  "<p style='margin-left:-999px;margin:0'>it", "<button " + flat + "'>it",
                  "<div style='text-indent:-9999px'><table><td>it", "<span style='transform:scale(0)'>it",
                  "<span style='text-indent:-9999px'>it", "<p style='text-indent:-9999px'><br>it",
                  "<div style='margin-left:-999px'><p style='margin-left:999px'>it"});
  expect_seen_by("nobody",
                 {"<span " + flat + ";display:inline-block'>it", "<span " + flat + ";float:left'>it",
                  "<div style='max-width:0;overflow:auto'>it", "<div style='display:table-column'>it",
                  "<p style='clip-path:inset(50%)'>it", "<p style='transform:scale(0)'>it",
                  "<p style='margin:0 0 0 -9999px'>it", "<p style='filter:opacity(0)'>it",
                  "<div style='opacity:.1'><p style='opacity:10%'>it", "<p style='font-size:calc(0px)'>it"});
  expect_seen_by("some",
                 {"<div " + flat + "'><p style='position:fixed'>it", "<p style='opacity:0;animation:a 1s'>it",
                  "<div style='font-size:0'><table><td>it"});
}

TEST(Colours, HideOnlyWhatBlendsIn) {
  const std::string gradient = "background:linear-gradient(red,blue);-webkit-background-clip:text;";
  expect_seen_by("all", {"<h1 style='" + gradient + "color:transparent'><b>it",
                         "<h1 style='" + gradient + "-webkit-text-fill-color:transparent'>it",
                         "<div bgcolor=black>it", "<p style='color:#fff;background:darkblue no-repeat'>it",
                         "<p style='color:#fff;background:rgba(0,0,0,.5)'>it", "<font color=junk>it",
                         "<p style='color:#fff'><button>it"});
  expect_seen_by(
      "nobody",
      {"<div bgcolor=black><font color=white>it", "<p style='color:hsl(0,0%,100%)'>it",
       "<p style='color:hsl(120deg 100% 50%);background:lime'>it", "<font color=fffffff0fff>it",
       "<p style='color:lightblue;background:lightblue'>it", "<p style='background:currentColor'>it",
       "<p style='-webkit-text-fill-color:#fff'>it", "<body link=white><a href=x>it"});
}

TEST(Text, ThatIsBarelyLegibleOrTuckedAwayIsForSomeReaders) {
  expect_seen_by("some",
                 {"<p style='font-size:4px'>it", "<p style='color:#eee'>it", "<p style='opacity:.1'>it",
                  "<p style='height:4px;overflow:hidden'>it", "<p style='color:#fff;text-shadow:0 0 1px'>it",
                  "<details>it", "<select><option>it", "<video>it", "<svg><title/><text>it"});
  expect_seen_by("all", {"<p style='font-size:6px;color:#ddd'>it", "<svg><p>it", "<svg/>it"});
}

TEST(Values, ThatAreNotUnderstoodNeitherHideTextNorShowIt) {
  expect_seen_by("some",
                 {"<p style='display:none;display:junk'>it", "<p style='color:#fff;background:var(--a)'>it",
                  "<p style='font-size:0'><b style='font-size:max(1em,9px)'>it",
                  "<p style='display:none;" + repeated("a:b;", 40000) + "display:block;" +
                      repeated("a:b;", 40000) + "'>it"});
}

TEST(Outlook, AloneSeesOrMissesWhatItsCommentsHold) {
  expect_seen_by("some", {"<!--[if mso]><p>it</p><![endif]-->", "<!--[if (gte mso 9)|(IE)]>it<![endif]-->",
                          "<!--[if !mso]><!-->it<!--<![endif]-->", "<![if !mso]>it<![endif]>",
                          "<p style='mso-hide:all'>it", "<!--[if mso]>" + hiding("p", "<![endif]--><p>it"),
                          "<!--[if mso]><div style='display:none'><![endif]-->it"});
  expect_seen_by("all", {"<!--[if !mso]><!--><div><!--<![endif]-->it", "<![if !supportLists]>it<![endif]>",
                         "<!--[if mso]><table><td style='font-size:0'><![endif]-->it",
                         "<!--[if mso]><p hidden><![endif]-->a<!--[if mso]></p><![endif]-->it"});
  expect_seen_by("lost",
                 {"<!--[if mso]><xml><o:a>it</o:a></xml><![endif]-->", "<!--[if !mso]>it<![endif]-->"});
}

TEST(Nesting, EndsAStyleWhereBrowsersDo) {
  const std::string dark = "<div style='background:black'>";
  expect_seen_by(
      "all",
      {dark + "<p><font color=white>a<p>it", dark + "<p><font color=white>a</p></font><font color=red>it",
       "<font color=white><div>a</font>it", "<font color=red>" + dark + "</font><font color=white>it",
       "<table hidden>it<td>a", "<table><td><font color=white>a<td>it", "<table><font color=white><td>it",
       "<h1 hidden>a</h2>it"});
  expect_seen_by("nobody", {"<p><font color=white>a</p>it", "<span hidden><div></span>it"});
}

TEST(StyleLimit, LeavesHiddenTextToSomeReaders) {
  std::string many;
  for (int number = 0; number < 9000; ++number) many += ".a" + std::to_string(number) + "{color:red}";
  for (const std::string& html :
       {"<style>" + many + "</style><p hidden>it", "<style>" + repeated("b{color:red}", 4000) + "</style>" +
                                                       repeated("<b></b>", 4000) + "<p hidden>it"}) {
    expect_seen_by("some", {html});
    EXPECT_TRUE(read(html).findings.passed_style_limit);
  }
  const std::string far = repeated(" ", HtmlReader::kWindowBytes);
  EXPECT_TRUE(read("<p>it" + far + hiding("p", "")).findings.passed_style_limit);
  expect_seen_by("nobody", {hiding("p", far + "<p>it"), far + hiding("p", "<p>it")});
}

}  // namespace
}  // namespace nbmilter
