#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/learning/selection.h"
#include "core/mailbox/file_start.h"
#include "core/os/files.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/site/privileges.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;

std::string as_mboxrd(const Record& record) {
  std::string text(kOwnFromLine);
  if (record.arrival) text += fmt::format("{}: {}\n", kArrivalField, record.arrival->text());
  for (std::string_view message = record.excerpt.bytes; !message.empty();) {
    const std::string_view line = take_until(message, '\n');
    if (line.substr(std::min(line.find_first_not_of('>'), line.size())).starts_with("From ")) text += '>';
    (text += line) += '\n';
  }
  return text + '\n';
}

// The files of one export. They are removed unless all of them get written.
class Export {
 public:
  explicit Export(fs::path folder) : folder_(std::move(folder)) {}
  Export(const Export&) = delete;
  ~Export() {
    for (const fs::path& path : written_) unlink(path.c_str());
  }

  void write(const Corpus& corpus, std::string_view prefix) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error)
      throw Failure(EX_CANTCREAT,
                    fmt::format("cannot make the folder {}: {}", folder_.string(), error.message()));
    for (const Label label : {Label::ham, Label::spam}) {
      const fs::path path = folder_ / fmt::format("{}{}.mbox", prefix, name_of(label));
      const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
      written_.push_back(path);
      for (size_t index = 0; index < corpus.size(); ++index) {
        if (corpus.label(index) == label) write_all(file.get(), as_mboxrd(corpus.record(index)), path);
      }
      if (fsync(file.get()) != 0) fail_on_file("write", path);
      summary_ += fmt::format("Wrote {} messages to {}.\n", corpus.count(label), printable(path.string()));
    }
  }

  std::string finish() {
    written_.clear();
    return summary_;
  }

 private:
  fs::path folder_;
  std::vector<fs::path> written_;
  std::string summary_;
};

int export_store(const std::string& folder, const Settings& settings) {
  if (folder.empty()) throw Failure(EX_USAGE, "name a folder for the mbox files: nbmilter export DIR");
  SiteStore store(settings);
  const Transaction snapshot(store.database(), Access::read);
  store.database().verify();
  Selection selection = select_messages(list_messages(store.database()));
  std::vector<Entry> unused = std::move(selection.over_share);
  unused.insert(unused.end(), selection.set_aside.begin(), selection.set_aside.end());

  as_caller([&] {
    Export files(folder);
    files.write(StoreCorpus(store.database(), selection.chosen), "");
    if (!unused.empty()) files.write(StoreCorpus(store.database(), unused), "unused-");
    fmt::print("{}", files.finish());
  });
  return EX_OK;
}

}  // namespace

Action export_command(Arguments& arguments) {
  auto folder = std::make_shared<std::string>();
  arguments.text("DIR", "", *folder, "Where to write ham.mbox and spam.mbox, which must not exist");
  arguments.examples("`nbmilter train --ham DIR/ham.mbox --spam DIR/spam.mbox` gives the same model again.");
  return [folder](const Invocation& invocation) { return export_store(*folder, invocation.settings()); };
}

}  // namespace nbmilter
