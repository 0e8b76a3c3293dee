#pragma once

#include "daemon/doctor/checks.h"
#include "daemon/doctor/postfix_config.h"

namespace nbmilter {

// Follows mail from one smtpd, through any proxy or content filter, to see that the daemon scores it once.
Diagnoses check_route(const Settings& settings, const PostfixConfig& postfix, const PostfixService& entrance);

}  // namespace nbmilter
