#include "core/mail/address.h"

#include <gmock/gmock.h>

#include "core/mail/redirects.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

TEST(MailAddress, IsNeverTakenFromANameOrAComment) {
  for (const char* field :
       {"x@bad.example", "X@Bad.Example.", "\"a@good.example\" <x@bad.example>",
        "a@good.example <x@bad.example>", "\"\\\" <a@good.example>\" <x@bad.example>",
        "x@bad.example (<a@good.example>)", "(a (b) \\) <a@good.example>) <x@bad.example>",
        "=?utf-8?q?<a@good.example>?= <x@bad.example>", "Doe, Jo <x@bad.example>",
        "<x@bad.example>, <a@good.example>", "x@bad.example, a@good.example",
        "team: x@bad.example, a@good.example;", "<@good.example,@b.example:x@bad.example>",
        "\"x\"@bad.example", "x (c) @ bad . example", "Jo x@bad.example now", "\"Jo <x@bad.example>",
        "Jo <x@bad.example"}) {
    EXPECT_EQ(mail_address(field), "x@bad.example") << field;
  }
  for (const char* field : {"", "<>", "Jo", "nobody:;", "\"a@good.example\"", "a@good.example <>", "a@"})
    EXPECT_EQ(mail_address(field), "") << field;
  EXPECT_EQ(mail_domain("\"a@good.example\"@bad.example"), "bad.example");
  EXPECT_EQ(mail_domain("a@bücher.example"), "xn--bcher-kva.example");
}

std::string hosts_behind(const std::string& address) {
  std::string hosts;
  for (const WebAddress& destination : destinations_of(address))
    hosts += (hosts.empty() ? "" : " ") + destination.host;
  return hosts;
}

TEST(Redirects, LeadToTheAddressThatTheyCarry) {
  for (const std::string path :
       {"/url?a=b&q=https%3A%2F%2Fb.example%2Fc&d=e", "/?https://b.example", "/L0/https:%2F%2Fb.example/1",
        "/?u=https%253A%252F%252Fb.example", "/ck?u=a1aHR0cHM6Ly9iLmV4YW1wbGU&n=1", "/amp/s/b.example/c"}) {
    EXPECT_EQ(hosts_behind("https://a.example" + path), "a.example b.example") << path;
  }
  EXPECT_EQ(hosts_behind("https://a.example/?u=http://b.example/%3Fu=http://c.example&v=http://d.example"),
            "a.example b.example d.example c.example");
  EXPECT_EQ(hosts_behind("https://a.example/http-guide.html"), "a.example");
}

TEST(Redirects, OfLinkScannersAreLeftOut) {
  for (const std::string address :
       {"https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fb.example&data=1",
        "https://urldefense.com/v3/__https://b.example__;!!x$",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__b.example_c&d=1"}) {
    EXPECT_EQ(hosts_behind(address), "b.example") << address;
  }
  EXPECT_EQ(hosts_behind("https://not-urldefense.com/?u=https://b.example"), "not-urldefense.com b.example");
}

TEST(LinkedHosts, ComeFromEveryKindOfTarget) {
  const std::string long_user(100000, 'x');
  EXPECT_THAT(
      Read("Content-Type: text/html\n\n<a href=pay>1</a><base href=//a.example><img src=//image.example>"
           "<meta content='0; URL=\"http://b.example\"' http-equiv=Refresh><meta content=http://no.example>"
           "<iframe src=//c.example></iframe><frame src=//d.example><form action=//e.example>"
           "<a href='http://no.example:" +
           long_user +
           "@f.example'>2</a><a href=mailto:a@no.example>3</a>"
           "<!--[if mso]><v:roundrect href=//g.example><![endif]--> http://h.example http://a.example")
          .message.linked_hosts(),
      testing::ElementsAre("a.example", "b.example", "c.example", "d.example", "e.example", "f.example",
                           "g.example", "h.example"));
}

}  // namespace
}  // namespace nbmilter
