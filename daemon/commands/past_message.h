// Messages that the command line names by their queue id.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/history/history.h"
#include "core/store/messages.h"
#include "core/text/json.h"
#include "daemon/commands/command.h"

namespace nbmilter {

struct PastMessage {
  HistoryRow row;
  std::optional<Record> record;  // only of mail that was held or refused
};

struct QueueIdArguments {
  // --queue-id ID and --at TIME. It must not move afterwards.
  void declare(Arguments& arguments);
  // Throws Failure if other mail is named as well, or --at stands alone.
  bool is_given(bool other_mail_is_named) const;

  std::string queue_id;
  std::string at = {};
};

// All that have had the id, the latest first, or the one nearest to --at. Throws Failure if there is none.
std::vector<PastMessage> find_past_messages(const QueueIdArguments& named, const Settings& settings);
// Also throws if there are several, and lists them.
PastMessage find_past_message(const QueueIdArguments& named, const Settings& settings);

// A report of the message. Throws a Failure that says where the message is, if its text was not kept.
Lesson report_of(const PastMessage& message, Label label, const std::string& user);
// Counts held or refused mail as wrongly flagged, once.
void count_as_wanted(const HistoryRow& row, const Settings& settings);

// Why a message has no record, and where else to find it.
std::string where_to_find(const HistoryRow& row);
// The whole row, less its shares.
Json json_of(const HistoryRow& row);

}  // namespace nbmilter
