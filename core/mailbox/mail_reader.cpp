#include "core/mailbox/mail_reader.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "core/mailbox/open_file.h"
#include "core/os/ordered_pool.h"

namespace nbmilter {
namespace {

constexpr size_t kBatchSize = 16;  // files or messages in one job

using Kind = MailFile::Kind;
using Steps = OrderedPool::Steps;

// Ham, spam, or neither.
size_t group_of(const MailInput& input) {
  return input.label ? static_cast<size_t>(*input.label) : 2;
}

class Reader {
 public:
  Reader(std::span<const MailInput> inputs, const SiteMarks& marks, const MailWork& work,
         ReadSummary& summary)
      : inputs_(inputs), marks_(marks), work_(work), summary_(summary) {}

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
    for (const auto& count : messages_by_group_) summary_.messages += count;
    for (const MailInput& input : inputs_) {
      if (messages_by_group_[group_of(input)] == 0)
        summary_.without_mail.push_back(name_for_users(input.path));
    }
  }

 private:
  // What may hold any amount of mail waits for its turn, so that its results need not be kept.
  void read_in_job(const MailFile& file, Steps& steps) {
    if (file.kind != Kind::pipe && file.kind != Kind::standard_input && file.kind != Kind::fetched) {
      if (OpenFile opened(file); !opened.may_hold_much_mail()) {
        const auto collect = [&](Mail mail) { steps.push_back(work_on(std::move(mail))); };
        if (Note note = opened.read(inputs_[file.input], marks_, collect)) {
          steps.emplace_back([this, note = std::move(note)] { note(summary_); });
        }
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
    const MailInput& input = inputs_[file.input];
    const Note note = file.kind == Kind::fetched ? read_fetched(file, input, marks_, collect)
                                                 : OpenFile(file).read(input, marks_, collect);
    add_job();
    pool.finish();
    if (note) note(summary_);
  }

  std::function<void()> work_on(Mail mail) {
    ++messages_by_group_[group_of(inputs_[mail.input])];
    return work_(std::move(mail));
  }

  std::span<const MailInput> inputs_;
  const SiteMarks& marks_;
  const MailWork& work_;
  ReadSummary& summary_;
  std::array<std::atomic<size_t>, 3> messages_by_group_{};
};

}  // namespace

ReadSummary read_mail(std::span<const MailInput> inputs, const SiteMarks& marks, const MailWork& work) {
  ReadSummary summary;
  Reader(inputs, marks, work, summary).read_all(list_mail_files(inputs, summary));
  return summary;
}

}  // namespace nbmilter
