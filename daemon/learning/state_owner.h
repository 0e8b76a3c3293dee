// Root works in state_dir as the folder's owner. So the service can rewrite what root leaves there, and a
// link that the service user plants leads nowhere that this user could not go.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace nbmilter {

struct Identity {
  uid_t user = 0;
  gid_t group = 0;
};

// The calling thread, and threads that it starts, act as another user while this lives. Does nothing unless
// the process was started by root.
class ActingAs {
 public:
  explicit ActingAs(const Identity& identity);
  ActingAs(const ActingAs&) = delete;
  ~ActingAs();

  static Identity current();

 private:
  Identity before_ = current();
};

// Makes state_dir if it is missing; root gives it to the user nbmilter if that user exists and can reach it.
void make_state_dir(const std::filesystem::path& state_dir);

// Who to act as in state_dir. If that is not root, root's groups and home are given up, so call it before any
// thread starts.
Identity prepare_to_act_in(const std::filesystem::path& state_dir);

}  // namespace nbmilter
