#include "core/mail/arrival.h"

#include <gtest/gtest.h>

#include "core/mail/author.h"
#include "core/mail/excerpter.h"

namespace nbmilter {
namespace {

using enum Authorship;

Record stored(const std::string& fields) {
  return make_record(fields + "Subject: Invoice\n\nPlease pay.\n", {{}, {}, {"mx.example.net"}});
}

std::string arrival_in(const std::string& fields) {
  const Record record = stored(fields);
  std::string text = record.arrival ? record.arrival->text() : "none";
  for (size_t fold = 0; (fold = text.find("\n\t")) != std::string::npos;) text.replace(fold, 2, " ");
  return text;
}

Authorship authorship_of(const std::string& results, const std::string& from = "billing@shop.example") {
  const Record record = stored("Authentication-Results: " + results + "\nFrom: " + from + "\n");
  return Author::of(read_message(record)).authorship;
}

TEST(Author, IsVerifiedByAnAlignedPassOfAnyMethod) {
  for (const char* results : {
           "mx.example.net; dkim=pass header.d=shop.example",
           "MX.Example.NET 1;\n\tDKIM = Pass (2048-bit key; unprotected) header . d = Mail.Shop.Example",
           "\"mx.example.net\" (a (nested\\)) comment); dkim/1=pass header.i=@shop.example header.b=\"a;b=\"",
           "mx.example.net; dkim=fail header.d=shop.example; dkim=pass header.d=shop.example",
           "mx.example.net; spf=pass smtp.helo=other.example smtp.mailfrom=bounce+a=b.example@shop.example",
           "mx.example.net; spf=pass smtp.mailfrom=esp.example; dmarc=pass (p=none) header.from=shop.example",
       }) {
    EXPECT_EQ(authorship_of(results), verified) << results;
  }
}

TEST(Author, IsNotVerifiedByWhatASenderCanArrange) {
  for (const char* results : {
           "mx.example.net; none",
           "mx.example.net; dkim=pass",
           "mx.example.net; dkim=pass header.d=notshop.example; dkim=fail header.d=shop.example",
           "mx.example.net; dkim=fail (; dkim=pass header.d=shop.example) header.d=shop.example",
           "mx.example.net; dkim=fail reason=\"\\\"; dkim=pass header.d=shop.example \"",
           "mx.example.net; dkim=pass header.i=@shop.example header.d=stranger.example",
           "mx.example.net; dkim=pass header.d=example",
           "mx.example.net; spf=pass smtp.mailfrom=\"a@shop.example; x\"@stranger.example",
           "mx.example.net; spf=pass smtp.helo=shop.example",
           "mx.example.net; dmarc=pass header.from=other.shop.example",
           "mx.example.net; arc=pass header.d=shop.example",
       }) {
    EXPECT_EQ(authorship_of(results), unverified) << results;
  }
  const std::string passed = "mx.example.net; dkim=pass header.d=stranger.example";
  EXPECT_EQ(authorship_of(passed, "\"a@stranger.example\" <b@shop.example>"), unverified);
  EXPECT_EQ(authorship_of(passed, "boss@stranger.example\nFrom: a@stranger.example"), unverified);
  EXPECT_EQ(authorship_of(passed, "nobody"), unverified);
}

TEST(Author, OnlyTheSitesServersAreBelieved) {
  for (const std::string server : {"other.example", "mx.example.net.other.example", "(mx.example.net) x", ""})
    EXPECT_EQ(authorship_of(server + "; dkim=pass header.d=shop.example"), unchecked) << server;
}

TEST(Author, AFieldThatOpenDkimWouldLeaveInPlaceIsNotBelieved) {
  const std::string passed = "mx.example.net; dkim=pass header.d=shop.example";
  for (const std::string& tail : {std::string(" x"), std::string(" a=b"), std::string(" a.b=c"),
                                  std::string("; x"), " (" + std::string(5000, 'x') + ")"})
    EXPECT_EQ(authorship_of(passed + tail), unchecked) << tail;
  EXPECT_EQ(authorship_of("mx.example.net; dkim=none\nAuthentication-Results: " + passed), unverified);
  EXPECT_EQ(authorship_of("mx.example.net/4F2A; spf=none\nAuthentication-Results: " + passed), verified);
}

TEST(Author, AnErrorOrADisagreementSettlesNothing) {
  EXPECT_EQ(authorship_of("mx.example.net; dkim=temperror header.d=shop.example"), inconclusive);
  EXPECT_EQ(authorship_of("mx.example.net; dkim=temperror header.d=stranger.example"), unverified);
  EXPECT_EQ(
      authorship_of("mx.example.net; dkim=pass header.d=a.shop.example; dmarc=fail header.from=shop.example"),
      inconclusive);
}

TEST(Arrival, SurvivesItsFieldAndPackingAndLeavesTheIdAlone) {
  const std::string text =
      "client=2001:db8:1:2::7 name=out.shop.example helo=[192.0.2.7] sender=shop.example own_domain checked "
      "dkim=pass:shop.example spf=none";
  const std::string field = "X-Nbmilter-Arrival: " + Arrival::parse(text).text() + "\n";
  EXPECT_EQ(arrival_in("X-Nbmilter-Arrival: client=192.0.2.1\n" + field), text);
  EXPECT_EQ(Arrival::parse(text).network(), "2001:db8:1::");
  EXPECT_EQ(unpack_record(pack_record(stored(field))), stored(field));
  EXPECT_EQ(stored(field).excerpt, stored("").excerpt);
  EXPECT_EQ(stored(field).id(), stored("").id());
}

TEST(Arrival, KeepsNoTextThatCouldBreakItsField) {
  Arrival arrival;
  arrival.set_helo("x checked dkim=pass:shop.example\r\nBcc: ann@example.net");
  arrival.set_client_name("[192.0.2.7]");
  arrival.set_sender("bounce-ann=example.net@Lists.Example");
  EXPECT_EQ(arrival.text(), "client=unknown helo=invalid sender=lists.example");
}

TEST(StoredArrival, IsRecoveredFromTheSitesOwnTrace) {
  const std::string delivery =
      "Return-Path: <a@shop.example>\n"
      "Received: from mx.example.net by imap.example.net with LMTP id x\n"
      "Received: from localhost (localhost [127.0.0.1]) by mx.example.net (Postfix) with ESMTP id 2\n";
  const std::string outside =
      "Received: from pc (out.shop.example [192.0.2.7])\n\tby mx.example.net (Postfix)";
  const std::string forged = "Received: from x (x.example [192.0.2.9]) by mx.example.net (Postfix) id 0\n";
  EXPECT_EQ(arrival_in(delivery + outside + " with ESMTP id 1\n" + forged),
            "client=192.0.2.7 name=out.shop.example helo=pc sender=shop.example checked");
  EXPECT_EQ(arrival_in("Received: from pc (me@x.example [IPv6:2001:db8::7] (may be forged))\n"
                       "\tby mx2.example.net (8.17.1/8.17.1) with ESMTP id 1\nDKIM-Signature: v=1\n"),
            "client=2001:db8::7 helo=pc");
  EXPECT_EQ(arrival_in(outside + " with ESMTPSA id 1\n" + forged), "none");
  EXPECT_EQ(arrival_in("Received: from a (a.example [192.0.2.8]) by other.example (Postfix)\n" + forged),
            "none");
  EXPECT_FALSE(make_record(forged + "\nText.\n").arrival);
}

}  // namespace
}  // namespace nbmilter
