#include "core/model/model.h"

#include <gmock/gmock.h>
#include <xxhash.h>

#include "tests/core/made_up_corpus.h"

namespace nbmilter {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// docs/formats.md
constexpr size_t kFormatVersionAt = 8;
constexpr size_t kFusedVersionAt = 21;

const std::string& sound() {
  static const std::string kBytes(Model::train(MadeUpCorpus(20, 25), {})->bytes());
  return kBytes;
}

std::string with_byte(size_t at, char byte) {
  std::string bytes = sound().substr(0, sound().size() - sizeof(uint64_t));
  bytes[at] = byte;
  const uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  return bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

void expect_refused(const std::string& bytes, const std::string& cause) {
  EXPECT_THAT([&] { Model::from_bytes(bytes, "/some/model"); },
              ThrowsMessage<Failure>(AllOf(HasSubstr("/some/model"), HasSubstr(cause))));
}

TEST(Model, KnowsWhatItLearnedFrom) {
  const ModelInfo info = Model::from_bytes(sound(), "")->info();
  EXPECT_THAT(info.id, testing::MatchesRegex("[0-9a-f]{8}"));
  EXPECT_EQ(info.classifier, "fused");
  EXPECT_EQ(info.ham, 20);
  EXPECT_EQ(info.spam, 25);
  EXPECT_EQ(info.held_out.messages, 45);
}

TEST(Model, SaysHowMuchMailIsMissing) {
  EXPECT_THAT([] { Model::train(MadeUpCorpus(19, 5), {}); },
              ThrowsMessage<Failure>(HasSubstr("add 1 more ham and 15 more spam")));
}

TEST(Model, RefusesATruncatedFile) {
  for (const size_t size : {size_t{0}, size_t{7}, size_t{30}, sound().size() / 2, sound().size() - 1}) {
    expect_refused(sound().substr(0, size), "truncated");
  }
}

TEST(Model, RefusesAFlippedBitAnywhere) {
  for (size_t at = 0; at < sound().size(); at += at < 100 ? 1 : 997) {
    std::string bytes = sound();
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 8);
    expect_refused(bytes, at < kFormatVersionAt ? "not an nbmilter model" : "damaged");
  }
}

TEST(Model, RefusesANewerRelease) {
  expect_refused(with_byte(kFormatVersionAt, 3), "format version 3");
  expect_refused(with_byte(kFusedVersionAt, 99), "newer release");
}

TEST(Model, AsksForARebuildWhenItsFeaturesAreOlder) {
  EXPECT_THROW(Model::from_bytes(with_byte(kFusedVersionAt, 0), ""), OutdatedModel);
}

}  // namespace
}  // namespace nbmilter
