#include "daemon/commands/mail_arguments.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "core/failure.h"

namespace nbmilter {
namespace {

constexpr const char* kIndexHelp = R"(Lines of "spam PATH" or "ham PATH", relative to FILE's folder)";

// A path that cannot be resolved is left for the reader to report.
std::filesystem::path resolved(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? std::filesystem::path(path) : real;
}

// Ham beats spam, so `--ham * --spam junk` would turn all of the spam into ham.
void refuse_overlap(const std::vector<std::string>& ham, const std::vector<std::string>& spam) {
  std::set<std::filesystem::path> wanted;
  for (const std::string& path : ham) wanted.insert(resolved(path));
  for (const std::string& path : spam) {
    if (wanted.contains(resolved(path))) {
      throw Failure(EX_USAGE, fmt::format("{} is given as both ham and spam", path));
    }
  }
}

}  // namespace

void MailArguments::declare_paths(Arguments& arguments) {
  takes_paths_ = true;
  arguments.list("PATH", "", paths_, "A message, mbox, Maildir or folder (default: standard input)");
}

void MailArguments::declare_index(Arguments& arguments) {
  arguments.text("--index", "FILE", index_, kIndexHelp);
}

void MailArguments::declare_labelled(Arguments& arguments, const std::string& role) {
  const std::string prefix = role.empty() ? "--" : "--" + role + "-";
  const std::string purpose = role.empty() ? "" : " to " + role + " on";
  const std::string forms = purpose + ": a message, mbox, Maildir or folder";
  arguments.list(prefix + "ham", "PATH", ham_, "Wanted mail" + forms);
  arguments.list(prefix + "spam", "PATH", spam_, "Spam" + forms);
  arguments.text(prefix + "index", "FILE", index_, role.empty() ? kIndexHelp : "An index of mail" + purpose);
}

std::vector<MailInput> MailArguments::inputs(std::optional<Label> label, const FolderNames& folders) const {
  refuse_overlap(ham_, spam_);
  std::vector<MailInput> inputs;
  const auto add = [&](const std::vector<std::string>& paths, std::optional<Label> their_label) {
    for (const std::string& path : paths) {
      inputs.push_back({path == "-" ? MailInput::Kind::standard_input : MailInput::Kind::path, path,
                        their_label, folders});
    }
  };
  add(takes_paths_ && empty() ? std::vector<std::string>{"-"} : paths_, label);
  add(ham_, Label::ham);
  add(spam_, Label::spam);
  if (!index_.empty()) inputs.push_back({MailInput::Kind::index, index_, std::nullopt});
  return inputs;
}

}  // namespace nbmilter
