#include "core/judge/corrections.h"

#include <gtest/gtest.h>

#include <random>

#include "core/mail/excerpter.h"

namespace nbmilter {
namespace {

using enum Label;

std::string prose(unsigned seed, size_t words) {
  std::mt19937 random(seed);
  std::string text;
  while (words-- > 0) {
    for (int letter = 0; letter < 5; ++letter) text += static_cast<char>('a' + random() % 26);
    text += words % 10 == 0 ? '\n' : ' ';
  }
  return text;
}

Record letter(unsigned author, const std::string& text) {
  return make_record("From: a" + std::to_string(author) + "@example.org\n\n" + text);
}

Likeness likeness_of(const std::string& text) {
  return Likeness::of(read_message(letter(0, text)));
}

TEST(Likeness, KnowsACopyThatDiffersALittleAndNoOtherText) {
  size_t near = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Likeness original = likeness_of(prose(seed, 150));
    near += original.is_near(likeness_of("Dear Ann,\n" + prose(seed, 150) + prose(seed + 100, 8))) ? 1 : 0;
    EXPECT_FALSE(original.is_near(likeness_of(prose(seed, 40) + prose(seed + 100, 110))));
  }
  EXPECT_GE(near, 98);
}

TEST(Likeness, PassesOverQuotationsFootersAndNumbers) {
  const std::string text = prose(1, 30);
  EXPECT_EQ(likeness_of("> " + prose(2, 10) + text + "order 1234\n-- \n" + prose(3, 90)).bins,
            likeness_of(text + "order 9\n").bins);
  EXPECT_FALSE(likeness_of("thanks").is_near(likeness_of("thanks")));
}

TEST(Corrections, FindsEachOfManyThatWereAddedInSteps) {
  constexpr unsigned kCount = 2500;
  Corrections corrections;
  for (unsigned number = 0; number < kCount;) {
    Corrections::Builder builder(corrections);
    for (const unsigned end = std::min(kCount, number + 512); number < end; ++number) {
      const Record record = letter(number, prose(number, 20));
      const Message message = read_message(record);
      builder.add(
          make_correction(Fingerprint::outline_of(message, Author::of(message)), "ann", spam, number));
    }
    corrections = builder.finish();
  }
  const auto serial_for = [&](const Record& record, const std::string& user) {
    const Message message = read_message(record);
    const auto verdict = corrections.verdict_on(message, Author::of(message),
                                                std::vector{std::vector<std::string>{user}, {user}});
    return verdict ? verdict->serial : -1;
  };
  for (unsigned number = 0; number < kCount; number += 7) {
    EXPECT_EQ(serial_for(letter(number, "other words"), "ann"), number);
    EXPECT_EQ(serial_for(letter(kCount, prose(number, 20)), "ann"), number);
    EXPECT_EQ(serial_for(letter(number, prose(number, 20)), "bob"), -1);
  }
}

// Corrections are stored by it.
TEST(Likeness, IsFixed) {
  EXPECT_EQ(likeness_of(prose(1, 100)).bands().front(), 393357143);
}

}  // namespace
}  // namespace nbmilter
