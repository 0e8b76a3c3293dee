#include "daemon/site/sent_mail.h"

#include <xxhash.h>

#include <algorithm>
#include <unordered_map>

#include "core/store/entry.h"
#include "core/store/letter_rows.h"
#include "core/store/scans.h"
#include "core/text/escape.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

// The training that follows deals with a model that cannot be used.
std::shared_ptr<const Model> usable_model(const Settings& settings) try {
  return load_live_model(settings.state_dir);
} catch (const UnusableModel&) {
  return nullptr;
}

}  // namespace

SentMailReader::SentMailReader(Database& store, const Settings& settings)
    : store_(store), settings_(settings), knowledge_(Knowledge::of(usable_model(settings), settings.prior)) {}

ReadSummary SentMailReader::read(const Mailboxes& mailboxes, const std::string& name,
                                 const Mailbox& mailbox) {
  const std::string scan_name = "sent from " + printable(name);
  const std::vector<uint64_t> last_scan = read_scan(store_, scan_name);
  std::vector<uint64_t> scan;
  std::unordered_map<std::string_view, uint64_t> keys_by_source;
  std::vector<MailInput> inputs;
  for (const Folder& folder : mailbox.folders) {
    if (folder.role != FolderRole::sent) continue;
    std::vector<const FiledMessage*> unread;
    for (const FiledMessage& message : folder.messages) {
      const uint64_t key = XXH3_64bits(message.unique.data(), message.unique.size());
      if (std::ranges::binary_search(last_scan, key)) {
        scan.push_back(key);
      } else {
        keys_by_source[message.source] = key;
        unread.push_back(&message);
      }
    }
    std::ranges::move(mailboxes.inputs(mailbox, folder, unread), std::back_inserter(inputs));
  }
  if (keys_by_source.empty()) return {};

  LetterWriter writer(store_);
  const Timestamp now = current_time();
  ReadSummary summary =
      read_mail_as_caller(inputs, settings_.site_marks(), [&](const Mail& mail) -> std::function<void()> {
        const auto key = keys_by_source.find(mail.source);
        if (key == keys_by_source.end()) return {};
        const Message message = read_message(mail.record);
        std::optional<Letter> letter = Letter::of(message, user_name(mailbox.user));
        if (letter && judge_outgoing(message, knowledge_).is_spam(settings_.threshold)) letter.reset();
        const Timestamp sent_at =
            std::clamp<int64_t>(mail.record.excerpt.date().value_or(0), 0, now / kSecond) * kSecond;
        return [&, key, sent_at, letter = std::move(letter)] {
          if (letter) writer.write(*letter, sent_at, now);
          scan.push_back(key->second);
        };
      });
  std::ranges::sort(scan);
  write_scan(store_, scan_name, scan);
  return summary;
}

}  // namespace nbmilter
