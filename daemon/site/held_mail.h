// The MTA's quarantine, through its own commands. They need root.
#pragma once

#include <string>

namespace nbmilter {

inline constexpr const char* kPostconf = "/usr/sbin/postconf";
inline constexpr const char* kSendmailConfig = "/etc/mail/sendmail.cf";

bool mta_is_sendmail();

// These throw Failure if a command fails.
bool is_held_by_mta(const std::string& queue_id);
// Also has it delivered now.
void release_from_mta(const std::string& queue_id);

}  // namespace nbmilter
