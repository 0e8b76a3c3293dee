// A model holds hashes of features, so it scores wrongly once they change. If this test fails, raise the
// version of the engine that it names, which makes sites rebuild their models, and only then enter the new
// digest.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <map>

#include "core/classifiers/classifier.h"
#include "core/features/passage.h"
#include "core/mail/excerpter.h"
#include "core/mail/identity.h"
#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

const std::string kHeader =
    "X-Nbmilter-Arrival: client=192.0.2.7 name=mx.example.org helo=mx sender=example.org checked "
    "dkim=pass:example.org\n"
    "Received: from pc (pc.example.org [192.0.2.9]) by relay.example.org with SMTP id 1;\n"
    " Sat, 2 Jan 2027 09:00:00 +0000\n"
    "From: =?utf-8?q?Zo=C3=AB?= <zoe@mail.example.co.uk>\nTo: a@example.net, b@example.net\n"
    "Reply-To: other@example.com\nDate: Sat, 2 Jan 2027 10:00:00 +0100\nMessage-ID: <4f3a.77@example.org>\n"
    "List-Id: Club <club.example.org>\nIn-Reply-To: <1@example.net>\nX-Mailer: Quill 4.2\n"
    "Subject: Re: $100 =?iso-8859-1?q?f=FCr?= YOU!\n";

std::vector<std::string> samples() {
  const std::string plain =
      "Content-Type: text/plain; charset=utf-8; format=flowed; delsp=yes\n\n"
      "Don't miss ＦＲＥＥ crème, раураl and ᴘʀɪᴢᴇ: 50% off at www.shop.example/deal or \n"
      "http://u@192.0.2.1:81/a_b 中文邮件 ひらがな\n>From here, running e-mail 3.14\n";
  const std::string html =
      "Content-Type: text/html\n\n<style>.a{display:none}</style><body bgcolor=white><p class=a>unseen</p>"
      "<a href='https://go.example/r?u=https%3A%2F%2Fxn--bcher-kva.example/x'>www.bank.example</a>"
      "<img src='cid:1' alt='logo'><!--[if mso]>outlook<![endif]--><td width=5>caf&eacute; now</td>";
  const std::string pdf = "Content-Type: application/pdf; name=Invoice_77.pdf\n\nx";
  const std::string lure =
      "Content-Type: application/octet-stream; name=a.html\n\n<a href=//b.example>log in</a>";
  std::string prose;
  for (int word = 0; word < 4000; ++word) prose += fmt::format("w{}x ", word * word % 1999);
  return {kHeader + plain, kHeader + multipart({multipart({plain, html}, "alternative", "c"), pdf, lure}),
          repeated(kHeader, 9) + "\n" + prose,
          "Content-Type: text/plain; charset=gb2312\n\n\xc4\xe3\xba\xc3"};
}

std::string features_of(const Message& message) {
  const Features whole = extract_features(message);
  const Passage passage =
      worst_passage(SampledMessage(message), [](Feature word) { return static_cast<Leaning>(word); });
  return fmt::format("{} {} {} {}", fmt::join(whole.all, " "), fmt::join(whole.starts, " "),
                     fmt::join(whole.bare_sizes, " "),
                     fmt::join(passage_features(message, passage).all, " "));
}

TEST(Features, DoNotChangeWithoutANewVersion) {
  const std::map<std::string, std::string> pinned = {
      {"fused 2", "844e2fb811de50c06c2f59343f86cbe7"},
      {"occurrence 1", "bacf39b43c298a9ef6cd8d402def1b8c"},
      {"subject 2", "63c0b523dfb02f7d586f988ba4089bba"},
      {"logistic 2", "06893ccd37903ce2eb5ec4c90b5cece8"},
  };
  for (const Engine& engine : engines()) {
    std::string seen;
    for (const std::string& sample : samples()) {
      const Read read(sample);
      seen += engine.name == "fused" ? features_of(read.message)
                                     : fmt::format("{}", fmt::join(engine.words(read.message, {}), " "));
    }
    const std::string name = fmt::format("{} {}", engine.name, engine.version);
    EXPECT_EQ(digest_of(seen), pinned.contains(name) ? pinned.at(name) : "none") << name;
  }
}

}  // namespace
}  // namespace nbmilter
