#include "daemon/milter/outgoing_spam.h"

#include <gtest/gtest.h>

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

TEST(OutgoingSpam, CountsEachLoginsLastHour) {
  OutgoingSpam spam;
  const OutgoingSpam::Time start;
  EXPECT_EQ(spam.add("eve", start), 1U);
  EXPECT_EQ(spam.add("bob", start), 1U);
  EXPECT_EQ(spam.add("eve", start + 59min), 2U);
  EXPECT_EQ(spam.add("eve", start + 60min), 2U);
  EXPECT_EQ(spam.counts(start + 119min), (std::map<std::string, size_t>{{"eve", 1}}));
}

}  // namespace
}  // namespace nbmilter
