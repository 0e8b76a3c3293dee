// From mail on disk to lessons.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/mailbox/mail_reader.h"
#include "core/store/messages.h"

namespace nbmilter {

struct Teacher {
  std::string user;
  bool reports = false;
  Timestamp at = 0;
  bool wants_former_ids = true;  // only a store that is known to have none can do without
};

// Of the original, if the mail is wrapped in SpamAssassin's report.
Lesson lesson_of(Mail mail, const SiteMarks& marks, const Teacher& teacher);

// Calls `take` in input order, one lesson at a time.
ReadSummary read_lessons(std::vector<MailInput> inputs, const SiteMarks& marks, const Teacher& teacher,
                         const std::function<void(Lesson)>& take);

}  // namespace nbmilter
