#include "daemon/site/held_mail.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/failure.h"
#include "core/os/child.h"
#include "core/text/json.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

constexpr const char* kSendmail = "/usr/sbin/sendmail";
constexpr const char* kPostqueue = "/usr/sbin/postqueue";
constexpr const char* kPostsuper = "/usr/sbin/postsuper";

void run(const std::vector<std::string>& words,
         const std::function<void(const std::string&)>& take_line = {}) {
  as_caller([&] {
    ChildOutput output(words);
    while (const std::optional<std::string> line = output.line()) {
      if (take_line) take_line(*line);
    }
    if (!output.has_succeeded())
      throw Failure(EX_UNAVAILABLE, fmt::format("`{}` failed", fmt::join(words, " ")));
  });
}

}  // namespace

bool mta_is_sendmail() {
  // Sendmail's config often stays behind after a move to Postfix.
  return std::filesystem::exists(kSendmailConfig) && !std::filesystem::exists(kPostconf);
}

bool is_held_by_mta(const std::string& queue_id) {
  bool is_held = false;
  if (mta_is_sendmail()) {
    // Sendmail takes any part of an id, so its answer must have the whole of one.
    run({kSendmail, "-bp", "-qQ", "-qI" + queue_id},
        [&](const std::string& line) { is_held = is_held || line.starts_with(queue_id + ' '); });
  } else {
    run({kPostqueue, "-j"}, [&](const std::string& line) {
      const Json message = Json::parse(line, nullptr, false);
      if (message.is_object() && message.value("queue_id", "") == queue_id)
        is_held = message.value("queue_name", "") == "hold";
    });
  }
  return is_held;
}

void release_from_mta(const std::string& queue_id) {
  if (mta_is_sendmail()) {
    run({kSendmail, "-qQ", "-qI" + queue_id, "-Q"});
    run({kSendmail, "-qI" + queue_id});
  } else {
    run({kPostsuper, "-H", queue_id});
    run({kPostqueue, "-i", queue_id});
  }
}

}  // namespace nbmilter
