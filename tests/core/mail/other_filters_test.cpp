// What other filters leave in the mail that a site has kept.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/mail/excerpter.h"
#include "core/mail/header_text.h"
#include "core/mail/unwrapping.h"

namespace nbmilter {
namespace {

const std::string kPlain =
    "From: a@example.org\nSubject: cheap\n pills\nMessage-Id: <1@example.org>\n\nBuy.\n";
const std::string kWithParts =
    "Return-Path: <a@example.org>\nReceived: from c (c [192.0.2.7]) by mx (Postfix) id 1\n"
    "From: a@example.org\nSubject: [SPAM] offer\nContent-Type: multipart/mixed; boundary=in\n\n"
    "--in\nContent-Type: text/html\n\n<p>Buy.\n--in\nContent-Type: image/png\n\npayload\n--in--\n";

// In the shape that SpamAssassin 4.0 gives it.
std::string wrapped(std::string_view original, std::string_view type = "message/rfc822",
                    std::string_view boundary = "--=_1", std::string_view encoding = "8bit") {
  return fmt::format(
      "Received: from localhost by mx\n\twith SpamAssassin (version 4.0.1)\nFrom: a@example.org\n"
      "X-Spam-Flag: YES\nContent-Type: multipart/mixed; boundary=\"{2}\"\n\nA preamble.\n\n"
      "--{2}\nContent-Type: text/plain\nContent-Disposition: inline\n\nThe report.\n\n"
      "--{2}\nContent-Type: {1}; x-spam-type=original\nContent-Disposition: attachment\n"
      "Content-Transfer-Encoding: {3}\n\n{0}\n--{2}--\n\n",
      original, type, boundary, encoding);
}

std::string learned(const std::string& message) {
  return unwrapped(make_record(message), {}).excerpt.bytes;
}

std::string subject_of(const std::string& subject) {
  return std::string(make_record("Subject: " + subject + "\n", {{}, "[Müll]"}).excerpt.field("subject"));
}

TEST(Unwrapping, GivesTheRecordOfTheOriginal) {
  for (const std::string& original : {kPlain, kWithParts}) {
    const std::string expected = make_record(original).excerpt.bytes;
    for (const char* type : {"message/rfc822", "text/plain"}) {
      EXPECT_EQ(learned(wrapped(original, type)), expected) << type;
      EXPECT_EQ(learned(wrapped("From a@example.org Sat Jan  2 10:00:00 2027\n" + original, type)), expected);
      EXPECT_EQ(learned(wrapped(wrapped(original, type), type, "outer")), expected) << type;
    }
  }
}

TEST(Unwrapping, UndoesARelaysEncoding) {
  EXPECT_EQ(learned(wrapped("Subject: a\n\n1 =3D 1\n", "text/plain", "b", "quoted-printable")),
            "Subject: a\n\n1 = 1\n");
}

TEST(Unwrapping, LeavesOtherMailAlone) {
  const auto changed = [](std::string_view from, std::string_view to) {
    std::string message = wrapped(kPlain, "message/rfc822", "b");
    return message.replace(message.find(from), from.size(), to);
  };
  for (const std::string& message :
       {kPlain, changed("; x-spam-type=original", ""), changed("--b--", "--b\n\nA third part.\n--b--"),
        changed("text/plain", "text/html"), changed("multipart/mixed", "text/plain"), wrapped("")}) {
    EXPECT_EQ(learned(message), make_record(message).excerpt.bytes) << message;
  }
}

TEST(LocalMarks, ProvidersVerdictsAreLeftOut) {
  for (const std::string name :
       {"X-YahooFilteredBulk", "X-YMailISG", "X-getmail-retrieved-from-mailbox", "X-ICL-SCORE",
        "X-Apple-MoveToFolder", "X-Apple-Action", "X-GMX-Antispam", "UI-InboundReport", "X-UI-Filterresults",
        "X-Mimecast-Bulk-Signature", "X-SPAM-LEVEL"}) {
    EXPECT_EQ(make_record(fmt::format("{}: Junk\n{}", name, kPlain)), make_record(kPlain)) << name;
  }
  for (const std::string senders : {"X-YMail-OSG", "X-Apple-Base-Url", "UI-OutboundReport"}) {
    EXPECT_EQ(make_record(fmt::format("{}: a\n{}", senders, kPlain)).excerpt.field(senders), "a");
  }
}

TEST(SubjectTags, AreLeftOutAtTheStartAndBehindPrefixes) {
  for (const std::string tag : {"SPAM:", "[Bulk]", "*** GMX Spamverdacht ***", "[SUSPICIOUS MESSAGE]",
                                "*****SPAM(7.2)*****", "[Possible Spam]", "[Müll] {Spam?}"}) {
    for (const std::string prefix : {"", "Re: ", "AW: Fwd: ", "Re[2]: ", "RE : ", "Re: [users] "}) {
      EXPECT_EQ(subject_of(prefix + tag + " hi  there"), prefix + "hi  there") << prefix << tag;
    }
  }
  EXPECT_EQ(subject_of("[SPAM] =?iso-8859-1?q?Gr=FC=DFe?="), "=?iso-8859-1?q?Gr=FC=DFe?=");
}

TEST(SubjectTags, AreLeftOutOfEncodedWords) {
  for (const auto& [tagged, shown] : std::vector<std::pair<std::string, std::string>>{
           {"=?iso-8859-1?q?***SPAM***_Gr=FC=DFe_a=5Fb_100%?=", "Grüße a_b 100%"},
           {"=?utf-8?b?U1BBTTogaGk=?=", "hi"},
           {"Re: =?utf-8?q?[M=C3=BCll]?= hi", "Re: hi"},
           {"=?utf-8?q?Re:_[SP?= =?utf-8?q?AM]_=3D=3Fa=3Fq=3Fb=3F=3D?=", "Re: =?a?q?b?="}}) {
    const std::string kept = subject_of(tagged);
    EXPECT_EQ(decode_header_text(kept), shown);
    EXPECT_EQ(subject_of(kept), kept);
  }
}

TEST(SubjectTags, AreNotTheSendersOwnWords) {
  for (const std::string subject :
       {"Spam: what to do", "[spam-fighters] hi", "About [SPAM] tags", "(bulk order) hi", "[high] hi",
        "[spam почта] hi", "Re:", "***", "=?utf-8?q?hi?="}) {
    EXPECT_EQ(subject_of(subject), subject);
  }
}

}  // namespace
}  // namespace nbmilter
