#include "core/store/letter_rows.h"

#include <gtest/gtest.h>
#include <unistd.h>

namespace nbmilter {
namespace {

TEST(LetterRows, MessageIdsExpireBeforeCorrespondentsDo) {
  const std::filesystem::path file = testing::TempDir() + "letters-" + std::to_string(getpid());
  auto store = as_store(open_sqlite(file, {}));
  const Timestamp start = current_time();
  LetterWriter(*store).write({"ann", "ann@example.net", {"Carl+x@Shop.Example"}, "1@example.net"}, start,
                             start);
  const auto known_after = [&](int days) {
    expire_letters(*store, start + days * kDay);
    CorrespondentsBuilder builder({});
    for_each_recent(*store, [&](const RecentRow& row) { builder.add(row); });
    const Correspondents known = builder.finish();
    return std::pair(known.has_sent("1@example.net"),
                     known.has_written("ann", {"carl@shop.example", "shop.example"}));
  };
  EXPECT_EQ(known_after(59), std::pair(true, true));
  EXPECT_EQ(known_after(62), std::pair(false, true));
  EXPECT_EQ(known_after(367), std::pair(false, false));
  store.reset();
  std::filesystem::remove(file);
}

}  // namespace
}  // namespace nbmilter
