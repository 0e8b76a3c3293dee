#include "daemon/service/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "core/store/entry.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

bool stderr_is_journal() {
  const char* stream = std::getenv("JOURNAL_STREAM");
  struct stat status{};
  return stream != nullptr && fstat(STDERR_FILENO, &status) == 0 &&
         fmt::format("{}:{}", status.st_dev, status.st_ino) == stream;
}

void append_pair(std::string& line, std::string_view key, std::string_view value) {
  const auto is_plain = [](char c) {
    return is_printable_ascii(c) && c != ' ' && c != '"' && c != '=' && c != '\\';
  };
  line.append(" ").append(key).append("=");
  if (std::ranges::all_of(value, is_plain)) {
    line += value.empty() ? "-" : value;
  } else {
    line += json_string(value);
  }
}

// Writes to stderr once the queue is empty, and then rests. So a busy daemon wakes the log's thread, and the
// log's reader, for many lines at a time.
class BatchingSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit BatchingSink(spdlog::details::thread_pool& queue) : queue_(queue) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    formatter_->format(message, lines_);
    const bool is_last = queue_.queue_size() == 0;
    if (is_last || lines_.size() > kBatchBytes) flush_();
    if (is_last) std::this_thread::sleep_for(kRest);
  }

  void flush_() override {
    std::fwrite(lines_.data(), 1, lines_.size(), stderr);
    lines_.clear();
  }

  // Under PIPE_BUF, so that no other writer to a pipe can come between the halves of a line.
  static constexpr size_t kBatchBytes = 3000;
  static constexpr std::chrono::milliseconds kRest{10};
  spdlog::details::thread_pool& queue_;
  spdlog::memory_buf_t lines_;
};

// A thread of spdlog's does the writing. If stderr is stuck, the oldest waiting lines make way.
class QueuedLog {
 public:
  QueuedLog() {
    // The journal adds the time itself, and takes the level from a prefix.
    logger_->set_pattern(is_journal_ ? "%v" : "%Y-%m-%dT%H:%M:%S.%e%z %l %v");
  }

  void write(Level level, std::string_view line) {
    constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    constexpr std::array kSyslogPrefixes = {"<6>", "<4>", "<3>"};
    const auto index = static_cast<size_t>(level);
    logger_->log(kLevels[index], "{}{}", is_journal_ ? kSyslogPrefixes[index] : "", line);
  }

  // Once lines flow again, since the warning would otherwise be dropped too.
  void own_up_to_drops() {
    const size_t total = dropped();
    if (total == owned_up_to_ || !is_idle()) return;
    const size_t before = owned_up_to_.exchange(total);
    if (total > before)
      write(Level::warning, fmt::format("the log was not read in time; dropped={}", total - before));
  }

  void add_flush() { logger_->flush(); }
  size_t dropped() const { return queue_->overrun_counter(); }
  bool is_idle() const { return queue_->queue_size() == 0; }

 private:
  static constexpr size_t kWaitingLines = 2048;

  const bool is_journal_ = stderr_is_journal();
  std::shared_ptr<spdlog::details::thread_pool> queue_ = [] {
    spdlog::init_thread_pool(kWaitingLines, 1);
    return spdlog::thread_pool();
  }();
  std::shared_ptr<spdlog::logger> logger_ = spdlog::create_async_nb<BatchingSink>("nbmilter", *queue_);
  std::atomic<size_t> owned_up_to_ = 0;
};

QueuedLog& the_log() {
  static QueuedLog instance;
  return instance;
}

}  // namespace

void log(Level level, std::string_view text) {
  the_log().own_up_to_drops();
  the_log().write(level,
                  std::ranges::all_of(text, is_printable_ascii) ? text : std::string_view(printable(text)));
}

size_t dropped_log_lines() {
  return the_log().dropped();
}

void finish_log() {
  // The queue is empty as soon as its last entry is taken, which is before that is done. So the first of
  // these writes what is left, and the second has nothing to do.
  the_log().add_flush();
  the_log().add_flush();
  for (int waited = 0; waited < 1000 && !the_log().is_idle(); ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::string message_line(const SessionOutcome& outcome) {
  const Client& client = outcome.envelope.client;
  const Findings& findings = outcome.findings;
  const Decision& decision = outcome.decision;
  std::string line = "message";
  append_pair(line, "queue_id", outcome.envelope.queue_id.substr(0, kMaxQueueIdBytes));
  append_pair(line, "client", client.address ? text_of(*client.address) : "");
  append_pair(line, "verdict", name_of(decision.verdict));
  append_pair(line, "score",
              findings.judgement.score ? fmt::format("{:.3f}", findings.judgement.score->log_odds) : "");
  append_pair(line, "action", name_of(decision.disposition));
  append_pair(line, "model", findings.judgement.model);
  append_pair(line, "time_ms", fmt::format("{:.3f}", outcome.time.count() * 1000));
  if (decision.reprieve) append_pair(line, "would", name_of(decision.reprieve->from));
  if (const std::string_view reason = reason_for(findings, decision); !reason.empty())
    append_pair(line, "reason", reason);
  if (!outcome.envelope.login.empty()) append_pair(line, "login", user_name(outcome.envelope.login));
  if (findings.login_spam > 0) append_pair(line, "login_spam", std::to_string(findings.login_spam));
  if (decision.removed_verdict != IncomingVerdict::none)
    append_pair(line, "removed_verdict", name_of(decision.removed_verdict));
  if (findings.judgement.limits.any()) append_pair(line, "limits", findings.judgement.limits.names());
  if (!findings.error.empty()) append_pair(line, "error", findings.error);
  return line;
}

}  // namespace nbmilter
