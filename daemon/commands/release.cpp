#include <fmt/format.h>
#include <unistd.h>

#include "core/store/spool.h"
#include "core/text/escape.h"
#include "daemon/commands/past_message.h"
#include "daemon/console/output.h"
#include "daemon/site/held_mail.h"

namespace nbmilter {
namespace {

int release(const std::string& queue_id, const Settings& settings) {
  if (queue_id.empty()) throw Failure(EX_USAGE, "name the held message with --queue-id");
  if (getuid() != 0) throw Failure(EX_NOPERM, "only root can release mail from the MTA's queue");
  // Of the messages that have had an id, only the latest can still be in the queue.
  const PastMessage message = find_past_messages({queue_id}, settings).front();
  const std::string id = printable(queue_id);
  if (!message.row.is_held()) {
    throw Failure(EX_NOINPUT, fmt::format("{} was not held: its action was {}", id, message.row.action));
  }
  if (!is_held_by_mta(queue_id)) {
    throw Failure(EX_NOINPUT, fmt::format("{0} is no longer held: it was released or deleted\n"
                                          "`nbmilter learn --ham --queue-id {0}` still teaches from it",
                                          id));
  }
  if (message.record) {
    const Lesson report = report_of(message, Label::ham, "");
    Spool(settings.state_dir).add({&report, 1});
    count_as_wanted(message.row, settings);
  } else {
    complain("its text is no longer kept, so teach from the recipient's copy");
  }
  release_from_mta(queue_id);
  fmt::print("Released {}{}.\n", id, message.record ? ", and recorded it as ham" : "");
  return EX_OK;
}

}  // namespace

Action release_command(Arguments& arguments) {
  auto queue_id = std::make_shared<std::string>();
  arguments.text("--queue-id", "ID", *queue_id, "The held message");
  arguments.examples("Run it as root. `nbmilter history --action quarantine` lists what was held.");
  return [queue_id](const Invocation& invocation) { return release(*queue_id, invocation.settings()); };
}

}  // namespace nbmilter
