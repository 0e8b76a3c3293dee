#include "core/mailbox/stamps.h"

#include "core/mail/header_text.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Small, so that little of the body is walked.
constexpr size_t kSliceBytes = 1024;
constexpr size_t kMaxLabelsBytes = 4096;

}  // namespace

void Stamps::feed(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size() && !is_past_header_; at += kSliceBytes) {
    walker_.feed(bytes.substr(at, kSliceBytes));
  }
}

void Stamps::field(const Entity& /*entity*/, std::string_view name, std::string_view value) {
  if (is_past_header_) return;
  // The field's name is a setting, and other filters use the same one, so its value has to tell.
  if (value.starts_with("Yes, score=") && value.contains(" probability=")) has_own_spam_verdict_ = true;
  // Gmail's comes first. A later one is the sender's.
  if (gmail_labels_.empty() && equal_ignoring_case(name, "x-gmail-labels")) {
    gmail_labels_ = value.substr(0, kMaxLabelsBytes);
  }
}

bool Stamps::is_in_junk_or_trash(const FolderNames& names) const {
  if (gmail_labels_.empty()) return false;
  std::string labels = decode_header_text(gmail_labels_);
  std::erase_if(labels, [](char c) { return c == '"' || c == '\\'; });
  for (std::string_view rest = labels; !rest.empty();) {
    if (is_junk_or_trash(role_of_folder(trim(take_until(rest, ',')), names))) return true;
  }
  return false;
}

}  // namespace nbmilter
