#include "core/mailbox/mail_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/mail/excerpter.h"
#include "core/mail/version1/former_id.h"
#include "core/mailbox/file_start.h"
#include "core/mailbox/file_stream.h"
#include "core/mailbox/mail_files.h"
#include "core/mailbox/mbox_splitter.h"
#include "core/os/ordered_pool.h"

namespace nbmilter {
namespace {

constexpr size_t kBatchSize = 16;  // files or messages in one job
// A larger mbox is shared out message by message.
constexpr size_t kLargeMboxBytes = 1 << 20;

using Form = FileStart::Form;
using Kind = MailFile::Kind;
using Steps = OrderedPool::Steps;
using Deliver = std::function<void(Mail)>;

// Turns the bytes of one file's messages into Mails.
class MailMaker : public MboxSplitter::Receiver {
 public:
  MailMaker(const MailFile& file, const SiteMarks& marks, const Deliver& deliver)
      : file_(file), marks_(marks), deliver_(deliver), excerpter_(marks) {
    if (file.wants_former_ids) former_id_.emplace(marks);
  }

  void append(std::string_view bytes) override {
    excerpter_.feed(bytes);
    if (former_id_) former_id_->feed(bytes);
  }

  void end_message(bool is_live, bool is_last) override {
    if (is_live) {
      const bool is_alone = ++count_ == 1 && is_last;
      deliver_({file_.input, is_alone ? file_.path : fmt::format("{}:{}", file_.path, count_),
                std::string(is_alone ? folder_of(file_.path) : file_.path), file_.label, excerpter_.finish(),
                former_id_ ? former_id_->finish() : ""});
    }
    if (is_last) return;
    excerpter_ = Excerpter(marks_);
    if (former_id_) former_id_.emplace(marks_);
  }

 private:
  const MailFile& file_;
  const SiteMarks& marks_;
  const Deliver& deliver_;
  Excerpter excerpter_;
  std::optional<version1::FormerIdMaker> former_id_;
  size_t count_ = 0;
};

// One file, opened and recognised.
class OpenFile {
 public:
  explicit OpenFile(const MailFile& file)
      : file_(file),
        stream_(file.path, file.kind == Kind::standard_input),
        start_(recognise(stream_.next_block())) {}

  bool is_large_mbox() const {
    return file_.kind == Kind::unknown && start_.form == Form::mbox && stream_.may_exceed(kLargeMboxBytes);
  }

  // Returns the step that notes in `summary` what was wrong with the file, if anything was.
  std::function<void()> read(const SiteMarks& marks, const Deliver& deliver, ReadSummary& summary) {
    const bool is_mail = start_.form != Form::other || file_.kind == Kind::message ||
                         (file_.kind == Kind::standard_input && !start_.bytes.empty());
    if (is_mail) read_messages(MailMaker(file_, marks, deliver));
    if (!stream_.error().empty())
      return [&summary, error = stream_.error()] { summary.errors.push_back(error); };
    if (!is_mail) return [&summary, path = file_.path] { summary.not_mail.push_back(path); };
    return {};
  }

 private:
  // A message that an error cut short is dropped.
  void read_messages(MailMaker maker) {
    if (start_.form != Form::mbox) {
      for (auto block = start_.bytes; !block.empty(); block = stream_.next_block()) maker.append(block);
      if (stream_.error().empty()) maker.end_message(true, true);
      return;
    }
    const bool is_single = file_.kind == Kind::message || file_.kind == Kind::maildir_entry;
    MboxSplitter splitter(maker, is_single ? MboxSplitter::Messages::one : MboxSplitter::Messages::many);
    for (auto block = start_.bytes; !block.empty(); block = stream_.next_block()) splitter.feed(block);
    if (stream_.error().empty()) splitter.finish();
  }

  const MailFile& file_;
  FileStream stream_;
  FileStart start_;
};

class Reader {
 public:
  Reader(const SiteMarks& marks, const MailWork& work, ReadSummary& summary)
      : marks_(marks), work_(work), summary_(summary) {}

  void read_all(std::span<const MailFile> files) {
    // Few files may be large ones, so they are shared out one by one.
    const size_t batch_size = std::clamp<size_t>(files.size() / 64, 1, kBatchSize);
    OrderedPool pool;
    while (!files.empty()) {
      const auto batch = files.first(std::min(files.size(), batch_size));
      files = files.subspan(batch.size());
      pool.add([this, batch] {
        Steps steps;
        for (const MailFile& file : batch) read_in_job(file, steps);
        return steps;
      });
    }
    pool.finish();
  }

 private:
  // What may hold any amount of mail waits for its turn, so that its results need not be kept.
  void read_in_job(const MailFile& file, Steps& steps) {
    if (file.kind != Kind::pipe && file.kind != Kind::standard_input) {
      if (OpenFile opened(file); !opened.is_large_mbox()) {
        steps.push_back(opened.read(
            marks_, [&](Mail mail) { steps.push_back(work_on(std::move(mail))); }, summary_));
        return;
      }
    }
    steps.emplace_back([this, &file] { share_out(file); });
  }

  void share_out(const MailFile& file) {
    OrderedPool pool;
    std::vector<Mail> batch;
    const auto add_job = [&] {
      pool.add([this, mails = std::exchange(batch, {})]() mutable {
        Steps steps;
        for (Mail& mail : mails) steps.push_back(work_on(std::move(mail)));
        return steps;
      });
    };
    const auto collect = [&](Mail mail) {
      if (batch.size() == kBatchSize) add_job();
      batch.push_back(std::move(mail));
    };
    const auto note_fault = OpenFile(file).read(marks_, collect, summary_);
    add_job();
    pool.finish();
    if (note_fault) note_fault();
  }

  std::function<void()> work_on(Mail mail) {
    ++messages_;
    return work_(std::move(mail));
  }

  const SiteMarks& marks_;
  const MailWork& work_;
  ReadSummary& summary_;
  std::atomic_ref<size_t> messages_{summary_.messages};
};

}  // namespace

ReadSummary read_mail(std::span<const MailInput> inputs, const SiteMarks& marks, const MailWork& work) {
  ReadSummary summary;
  Reader(marks, work, summary).read_all(list_mail_files(inputs, summary));
  return summary;
}

}  // namespace nbmilter
