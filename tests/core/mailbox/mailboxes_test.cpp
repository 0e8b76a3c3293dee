#include "core/mailbox/mailboxes.h"

#include <gtest/gtest.h>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using enum FolderRole;

MessageFlags flags_of(std::string_view names) {
  MessageFlags flags;
  while (!names.empty()) flags.add(take_until(names, ' '));
  return flags;
}

TEST(Mailboxes, FolderAndFlagsGiveTheLabel) {
  const std::vector<std::tuple<FolderRole, std::string, std::optional<Label>>> cases = {
      {inbox, "\\Seen", Label::ham},
      {archive, "\\Seen $NotJunk", Label::ham},
      {inbox, "$Junk", Label::spam},
      {archive, "\\Seen Junk", Label::spam},
      {junk, "", Label::spam},
      {inbox, "", {}},
      {inbox, "$NotJunk", {}},
      {inbox, "\\Seen $Junk $NotJunk", {}},
      {inbox, "\\Seen \\Deleted", {}},
      {junk, "\\Seen NonJunk", {}},
      {sent, "\\Seen", {}},
      {trash, "\\Seen $Junk", {}}};
  for (const auto& [role, flags, label] : cases) {
    EXPECT_EQ(label_of(role, flags_of(flags)), label) << name_of(role) << ' ' << flags;
  }
}

TEST(Mailboxes, TheInboxOfAUserCalledSpamIsNoInbox) {
  EXPECT_EQ(role_in_mailbox("spam@example.org", "INBOX", {}), other);
  EXPECT_EQ(role_in_mailbox(".sent", "INBOX", {}), other);
  EXPECT_EQ(role_in_mailbox("spam@example.org", "Junk", {}), junk);
  EXPECT_EQ(role_in_mailbox("wang.bin@spam.example", "INBOX", {}), inbox);
}

TEST(Mailboxes, ReadingReviewsAVerdictOnlyInJunk) {
  EXPECT_TRUE(is_reviewed(junk, flags_of("\\Seen"), true));
  EXPECT_FALSE(is_reviewed(junk, flags_of("$Junk"), true));
  EXPECT_FALSE(is_reviewed(inbox, flags_of("\\Seen"), false));
  EXPECT_TRUE(is_reviewed(inbox, flags_of("\\Seen"), true));
  EXPECT_TRUE(is_reviewed(inbox, flags_of("\\Seen $NotJunk"), false));
  EXPECT_TRUE(is_reviewed(archive, flags_of("\\Seen"), false));
}

}  // namespace
}  // namespace nbmilter
