#include "core/mailbox/open_file.h"

#include <fmt/format.h>

#include <utility>

#include "core/mail/excerpter.h"
#include "core/mail/version1/former_id.h"
#include "core/mailbox/mbox_splitter.h"
#include "core/mailbox/program_output.h"
#include "core/mailbox/stamps.h"
#include "core/mailbox/unread_forms.h"

namespace nbmilter {
namespace {

// A larger file of messages is shared out message by message.
constexpr size_t kLargeFileBytes = 1 << 20;

using Form = FileStart::Form;
using Kind = MailFile::Kind;

// All that is worked out from one message's bytes as they pass.
class MailMaker {
 public:
  MailMaker(const MailFile& file, const MailInput& input, const SiteMarks& marks)
      : file_(file), input_(input), excerpter_(marks) {
    if (input.wants_former_ids) former_id_.emplace(marks);
    if (input.label) stamps_.emplace();
  }

  void feed(std::string_view bytes) {
    excerpter_.feed(bytes);
    if (former_id_) former_id_->feed(bytes);
    if (stamps_) stamps_->feed(bytes);
  }

  Mail finish(std::string source, std::string_view folder) {
    if (stamps_) stamps_->finish();
    return {.input = file_.input,
            .source = std::move(source),
            .folder = std::string(folder),
            .label = file_.label,
            .record = excerpter_.finish(),
            .former_id = former_id_ ? former_id_->finish() : "",
            .has_own_spam_verdict = stamps_ && stamps_->has_own_spam_verdict()};
  }

  // Ask after `finish`.
  bool is_marked_not_ham() const {
    return file_.label == Label::ham && stamps_ && stamps_->is_in_junk_or_trash(input_.folders);
  }

 private:
  const MailFile& file_;
  const MailInput& input_;
  Excerpter excerpter_;
  std::optional<version1::FormerIdMaker> former_id_;
  std::optional<Stamps> stamps_;
};

// Names and delivers the messages of one file.
class FileMessages : public MessageReceiver {
 public:
  FileMessages(const MailFile& file, const MailInput& input, const SiteMarks& marks, const Deliver& deliver)
      : file_(file), input_(input), marks_(marks), deliver_(deliver) {}

  void append(std::string_view bytes) override { maker().feed(bytes); }

  void end_message(bool is_live, bool is_last) override {
    if (is_live) {
      const bool is_alone = ++count_ == 1 && is_last;
      Mail mail = is_alone ? maker().finish(file_.path, folder_of(file_.path))
                           : maker().finish(fmt::format("{}:{}", file_.path, count_), file_.path);
      // Whoever names one message as ham knows better than its old label.
      if ((file_.is_in_folder || !is_alone) && maker().is_marked_not_ham()) {
        ++marked_not_ham_;
      } else {
        deliver_(std::move(mail));
      }
    }
    maker_.reset();
  }

  void end_fetched_message(std::string source) {
    deliver_(maker().finish(std::move(source), file_.path));
    maker_.reset();
  }

  size_t marked_not_ham() const { return marked_not_ham_; }

 private:
  MailMaker& maker() { return maker_ ? *maker_ : maker_.emplace(file_, input_, marks_); }

  const MailFile& file_;
  const MailInput& input_;
  const SiteMarks& marks_;
  const Deliver& deliver_;
  std::optional<MailMaker> maker_;
  size_t count_ = 0;
  size_t marked_not_ham_ = 0;
};

}  // namespace

OpenFile::OpenFile(const MailFile& file)
    : file_(file),
      stream_(file.path, file.kind == Kind::standard_input),
      start_(recognise(stream_.next_block())) {}

bool OpenFile::may_hold_much_mail() const {
  const bool has_many =
      start_.form == Form::mbox || start_.form == Form::postcat || start_.form == Form::doveadm;
  return file_.kind == Kind::unknown && has_many && stream_.may_exceed(kLargeFileBytes);
}

// The surer it is that a file is meant as a message, the less it has to look like one.
bool OpenFile::is_mail() const {
  switch (start_.form) {
    case Form::message:
    case Form::mbox:
      return true;
    case Form::postcat:
    case Form::doveadm:
      return file_.kind != Kind::maildir_entry;
    case Form::some_fields:
      return file_.kind != Kind::unknown && file_.kind != Kind::pipe;
    case Form::other:
      return file_.kind == Kind::message;
    case Form::unread:
      break;
  }
  return false;
}

Note OpenFile::read(const MailInput& input, const SiteMarks& marks, const Deliver& deliver) {
  FileMessages messages(file_, input, marks, deliver);
  const std::string_view advice = is_mail() ? pass_messages(messages) : start_.advice;
  if (is_mail() && advice.empty() && stream_.error().empty() && messages.marked_not_ham() == 0) return {};
  return [advice, name = name_for_users(file_.path), error = stream_.error(), was_mail = is_mail(),
          marked = messages.marked_not_ham()](ReadSummary& summary) {
    summary.marked_not_ham += marked;
    if (!error.empty()) {
      summary.errors.push_back(error);
    } else if (!advice.empty()) {
      summary.unread[advice].push_back(name);
    } else if (!was_mail) {
      summary.not_mail.push_back(name);
    }
  };
}

// Returns advice if the form turns out to be one that is not read.
std::string_view OpenFile::pass_messages(MessageReceiver& receiver) {
  const auto split = [this](auto splitter) {
    const bool is_whole = pass_bytes([&](std::string_view bytes) { splitter.feed(bytes); });
    return !is_whole || splitter.finish();
  };
  if (start_.form == Form::postcat) return split(PostcatSplitter(receiver)) ? "" : kPostcatAdvice;
  if (start_.form == Form::doveadm) {
    split(DoveadmSplitter(receiver));
  } else if (start_.form == Form::mbox) {
    const bool is_single = file_.kind == Kind::message || file_.kind == Kind::maildir_entry;
    MboxSplitter splitter(receiver, is_single ? MboxSplitter::Messages::one : MboxSplitter::Messages::many);
    if (pass_bytes([&](std::string_view bytes) { splitter.feed(bytes); })) splitter.finish();
  } else if (pass_bytes([&](std::string_view bytes) { receiver.append(bytes); })) {
    receiver.end_message(true, true);
  }
  return {};
}

// False after an error.
bool OpenFile::pass_bytes(const std::function<void(std::string_view)>& take) {
  for (auto block = start_.bytes; !block.empty(); block = stream_.next_block()) take(block);
  return stream_.error().empty();
}

Note read_fetched(const MailFile& file, const MailInput& input, const SiteMarks& marks,
                  const Deliver& deliver) {
  FileMessages messages(file, input, marks, deliver);
  std::string error =
      input.fetch({[&](std::string_view bytes) { messages.append(bytes); },
                   [&](std::string source) { messages.end_fetched_message(std::move(source)); }});
  if (error.empty()) return {};
  return [error = std::move(error)](ReadSummary& summary) { summary.errors.push_back(error); };
}

}  // namespace nbmilter
