// The pieces of what `explain` says, as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "core/text/json.h"

namespace nbmilter {

// It must not outlive its record.
struct MessageAccount {
  Message message;
  Judgement judgement;
  Explanation explanation;
  std::vector<Explanation::Clue> toward_spam;
  std::vector<Explanation::Clue> toward_ham;
};

// With at most `top` clues each way.
MessageAccount account_for(const Record& record, const Knowledge& knowledge, size_t top,
                           std::span<const std::string> recipients = {});

// What was read, the shares and the clues.
Json account_as_json(const MessageAccount& account);
std::string account_as_text(const MessageAccount& account);

Json shares_as_json(const Shares& shares);
std::string shares_as_text(const Shares& shares);

}  // namespace nbmilter
