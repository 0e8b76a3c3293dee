#include "core/mailbox/folder_roles.h"

#include <gtest/gtest.h>

namespace nbmilter {
namespace {

TEST(FolderRoles, KnowsTheUsualNamesAtAnyLevel) {
  using enum FolderRole;
  const std::vector<std::pair<std::string, FolderRole>> cases = {{"INBOX", inbox},
                                                                 {"INBOX.Junk", junk},
                                                                 {"СПАМ", junk},
                                                                 {"Courrier Indésirable", junk},
                                                                 {"Trash.Junk", trash},
                                                                 {"Deleted Items", trash},
                                                                 {"Archives/2026", archive},
                                                                 {"Archive.Sent", sent},
                                                                 {"Gesendete Elemente", sent},
                                                                 {"Archive.Drafts", other},
                                                                 {"INBOX.Projects", other},
                                                                 {"Junkers", other},
                                                                 {".Ind&AOk-sirables", junk},
                                                                 {"R&D.Junk", junk},
                                                                 {"", other}};
  for (const auto& [name, role] : cases) EXPECT_EQ(role_of_folder(name, {}), role) << name;
}

TEST(FolderRoles, TheSitesOwnNamesComeFirst) {
  FolderNames names;
  names.junk = {"Bin", "Mail/Müll"};
  names.trash = {"Gone"};
  EXPECT_EQ(role_of_folder("bin", names), FolderRole::junk);
  EXPECT_EQ(role_of_folder("mail.MÜLL", names), FolderRole::junk);
  EXPECT_EQ(role_of_folder("INBOX.Gone", names), FolderRole::trash);
}

}  // namespace
}  // namespace nbmilter
