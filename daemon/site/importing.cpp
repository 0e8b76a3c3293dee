#include "daemon/site/importing.h"

#include "core/mail/unwrapping.h"
#include "daemon/site/privileges.h"

namespace nbmilter {

Lesson lesson_of(Mail mail, const SiteMarks& marks, const Teacher& teacher) {
  Lesson lesson = Lesson::of(unwrapped(std::move(mail.record), marks), mail.label.value_or(Label::ham),
                             teacher.user, teacher.reports, teacher.at);
  lesson.former_id = std::move(mail.former_id);
  return lesson;
}

ReadSummary read_lessons(std::vector<MailInput> inputs, const SiteMarks& marks, const Teacher& teacher,
                         const std::function<void(Lesson)>& take) {
  for (MailInput& input : inputs) input.wants_former_ids = teacher.wants_former_ids;
  return read_mail_as_caller(inputs, marks, [&](Mail mail) {
    return
        [&take, lesson = lesson_of(std::move(mail), marks, teacher)]() mutable { take(std::move(lesson)); };
  });
}

}  // namespace nbmilter
