#include "core/text/web_address.h"

#include <gmock/gmock.h>

#include "core/os/parallel.h"
#include "core/text/host.h"

namespace nbmilter {
namespace {

TEST(WebAddress, HasTheHostThatABrowserWouldVisit) {
  const std::string padding(70000, 'x');
  for (const std::string& address : std::vector<std::string>{
           "HTTPS://Trap.Example./a", "https://bank.example@a@trap.example",
           "https:\\\\trap.example\\@bank.example", "https:trap.example",
           "https:////trap.example?@bank.example", "//trap.example#@bank.example",
           " \x01ht\ttps://tr\nap.exa\r\nmple ", "http://%74rap%2eexample/%zz ü|",
           "http://ｔｒａｐ。exam\u00adple", "http://a b[^]:c@trap.example:8080", "trap.example/a",
           "https://bank.example:" + padding + "@trap.example/", "https://trap.example/" + padding}) {
    EXPECT_EQ(WebAddress(bounded_address(address)).host, "trap.example") << address.substr(0, 80);
  }
  for (const std::string& address :
       std::vector<std::string>{"/a.b", "a/b.c", "#a.b", "cid:a@b.example", "https://bank.example:x/",
                                "https://bank.example x/", "https://" + padding + ".example"}) {
    EXPECT_EQ(WebAddress(bounded_address(address)).host, "") << address.substr(0, 80);
  }
}

TEST(WebAddress, HasOneSpellingForEachHost) {
  EXPECT_EQ(WebAddress("http://BÜCHER.example").host, "xn--bcher-kva.example");
  EXPECT_EQ(readable_host("xn--bcher-kva.example"), "bücher.example");
  for (const char* address : {"http://3221225985", "http://0xc0.0.2.1", "http://0300.0.513/"})
    EXPECT_EQ(WebAddress(address).host, "192.0.2.1") << address;
  EXPECT_EQ(WebAddress("http://[2001:DB8::1]:81/").host, "2001:db8::1");
}

TEST(WebAddress, IsResolvedAgainstABase) {
  EXPECT_EQ(resolved_address("../c d?e", "https://a.example/a/b/"), "https://a.example/a/c%20d?e");
  EXPECT_EQ(resolved_address("/bank.example", "https://a.example/a"), "https://a.example/bank.example");
  EXPECT_EQ(resolved_address("bank.example", "https://a.example"), "https://a.example/bank.example");
  EXPECT_EQ(resolved_address("http://b.example", "https://a.example"), "http://b.example");
}

TEST(WebAddress, IsFoundInText) {
  EXPECT_THAT(written_addresses("at (http://www.a.example/b), or www.c.example.", 9),
              testing::ElementsAre("http://www.a.example/b", "www.c.example"));
}

TEST(Host, HasARegisteredDomainByThePublicSuffixList) {
  EXPECT_EQ(registered_domain("mail.shop.example"), "shop.example");
  EXPECT_EQ(registered_domain("a.b.com.au"), "b.com.au");
  EXPECT_EQ(registered_domain("a.b.ltd.uk"), "b.ltd.uk");
  EXPECT_EQ(registered_domain("a.b.github.io"), "b.github.io");
  for (const char* whole : {"localhost", "co.uk", "192.0.2.1", ""})
    EXPECT_EQ(registered_domain(whole), whole);
}

TEST(HostThreads, EachGetsTheDomainOfItsOwnHost) {
  parallel_for(60000, [](size_t number) {
    const std::string domain =
        "d" + std::to_string(number % 9000) + (number % 3 == 0 ? ".co.uk" : ".example");
    EXPECT_EQ(registered_domain(std::string(1 + number % 60, 'x') + "." + domain), domain);
  });
}

}  // namespace
}  // namespace nbmilter
