#include "core/features/features.h"

#include <gmock/gmock.h>

#include "tests/core/mail/samples.h"

namespace nbmilter {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;

const std::string kHtml = "From: a@bank.example\nContent-Type: text/html\n\n";

std::vector<std::string> names_of(const std::string& message) {
  std::vector<std::string> names;
  extract_features(Read(message).message, &names);
  return names;
}

std::vector<Feature> features_of(const std::string& message) {
  return extract_features(Read(message).message).all;
}

TEST(Features, TellWhereALinkReallyGoes) {
  EXPECT_THAT(
      names_of(kHtml + "<a href='HTTP://bank.example@Evil.co.uk:81/sign-in/%6eow'>www.bank.example</a>"),
      IsSupersetOf({"host: evil.co.uk", "word: sign", "word: now", "link has a user name", "link has a port",
                    "link to: another domain", "shown address: differs from the real one"}));
  EXPECT_THAT(names_of(kHtml + "<a href='https://www.bank.example/'>bank.example</a>"),
              IsSupersetOf({"link to: the sender", "shown address: is the real one"}));
  EXPECT_THAT(names_of("\nsee (http://192.0.2.1/a) or www.shop.example."),
              IsSupersetOf({"domain: a number", "domain: shop.example"}));
}

TEST(Features, TakeNoDecoyForTheRealAddress) {
  for (const std::string& link : std::vector<std::string>{
           "<base href=//trap.example><a href=bank.example>",
           "<a href=//trap.example/?u=https://bank.example>",
           "<a href=//bank.example/?u=https://trap.example>", "<a href='//bank.example\n.trap.example'>",
           "<a href=//bank.example:" + std::string(3000, '0') + "@trap.example>",
           "<a href=//b\u0430nk.example>"}) {
    EXPECT_THAT(names_of(kHtml + link + "bank.example</a>"),
                IsSupersetOf({"link to: another domain", "shown address: differs from the real one"}))
        << link.substr(0, 80);
  }
  EXPECT_THAT(names_of(kHtml + "<a href=http://xn--bcher-kva.example>bücher.example</a>"),
              Contains("shown address: is the real one"));
}

TEST(Features, KeepLinksThatOnlySomeReadersSeeFromCountingForAMessage) {
  const Features features =
      extract_features(Read(kHtml + "<!--[if mso]><a href=//a.example>a<![endif]-->").message);
  const Features without = extract_features(Read(kHtml + "<!--[if mso]>a<![endif]-->").message);
  const auto size_of = [](const Features& of, Channel channel) {
    return of.starts[static_cast<size_t>(channel) + 1] - of.starts[static_cast<size_t>(channel)];
  };
  EXPECT_EQ(size_of(features, Channel::links), size_of(without, Channel::links));
  EXPECT_GT(size_of(features, Channel::unshown_parts), size_of(without, Channel::unshown_parts));
}

TEST(Features, DescribeAnAttachmentOnlyMessage) {
  EXPECT_THAT(names_of("Content-Type: application/pdf; name=Invoice_77.PDF\n\n" + std::string(5000, 'x')),
              IsSupersetOf({"part: application/pdf", "file type: pdf", "file name: invoice"}));
}

TEST(Features, LeaveOutTheLimitsThatWerePassed) {
  Read read(repeated("Content-Type: message/rfc822\n\n", 200));
  ASSERT_TRUE(read.message.limits.has(Limit::depth));
  const Features past_limit = extract_features(read.message);
  read.message.limits = {};
  EXPECT_EQ(extract_features(read.message).all, past_limit.all);
}

TEST(Features, AreUntouchedByHiddenFiller) {
  const std::string filler = "minutes of the <a href=http://lists.example>meeting</a> <b class=x>today</b>";
  for (const std::string start : {"<div hidden>", "<div style='font-size:0'>", "<div style='opacity:0'>"}) {
    EXPECT_EQ(features_of(std::string(kHtml).append("<p>buy now</p>").append(start).append(filler)),
              features_of(kHtml + "<p>buy now</p>"))
        << start;
  }
}

TEST(Features, SeeThroughDisguisedLetters) {
  const auto text_features = [](const std::string& body) {
    const Features features = extract_features(Read("\n" + body).message);
    return std::vector(features.all.begin(),
                       features.all.begin() + features.starts[static_cast<size_t>(Channel::subject)]);
  };
  EXPECT_EQ(text_features("ＣＨＥＡＰ рi\u200blls"), text_features("cheap pills"));
}

TEST(Features, ComeFromEachShownPartHoweverLongTheOthersAre) {
  const std::string filler = repeated("filler ", 10000);
  EXPECT_THAT(names_of(multipart({"\n" + filler, "\n" + filler, "\n" + filler, "\npills"})),
              Contains("pills"));
}

TEST(Features, TakeNoWordsFromPartsThatAreNotShown) {
  const std::string shown = "Content-Type: text/html\n\npills";
  const std::string attached = "Content-Type: message/rfc822\n\n\nfiller";
  for (const std::string& message :
       {multipart({"\nfiller", shown}, "alternative"), multipart({shown, attached})})
    EXPECT_THAT(names_of(message), AllOf(Contains("pills"), Not(Contains("filler"))));
}

TEST(Features, OfTheBareHeaderIgnoreAddedFields) {
  const std::string header = "Received: from a\nFrom: b@c.example\nSubject: d\n";
  const std::string padded =
      repeated("X-Pad: 1\n", 200) + header + "List-Id: <e>\nFrom: f@g.example\nReceived: from h\n";
  const Features of_padded = extract_features(Read(padded).message);
  const Features of_header = extract_features(Read(header).message);
  for (const Channel each : {Channel::header_words, Channel::header_grams, Channel::form}) {
    const auto channel = static_cast<size_t>(each);
    EXPECT_FALSE(of_header.bare_in(channel).empty());
    EXPECT_TRUE(std::ranges::equal(of_padded.bare_in(channel), of_header.bare_in(channel))) << channel;
  }
}

TEST(Features, IgnoreMboxQuotingAndTheTimeOfSending) {
  EXPECT_EQ(features_of("\nhi\n>>From here\n"), features_of("\nhi\nFrom here\n"));
  EXPECT_EQ(features_of("Date: Sat, 2 Jan 2027 10:00:00 +0100\nReceived: a; 2 Jan 2027\n"),
            features_of("Date: Mon, 5 Feb 2001 23:11:59 +0100\nReceived: a; 5 Feb 2001\n"));
  EXPECT_THAT(names_of("Subject: a\n\nb"), Not(Contains("a b")));
}

}  // namespace
}  // namespace nbmilter
