#include "daemon/service/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

bool stderr_is_journal() {
  const char* stream = std::getenv("JOURNAL_STREAM");
  struct stat status {};
  return stream != nullptr && fstat(STDERR_FILENO, &status) == 0 &&
         fmt::format("{}:{}", status.st_dev, status.st_ino) == stream;
}

bool is_printable_ascii(char c) {
  return c >= ' ' && c <= '~';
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

}  // namespace

void log(Level level, std::string_view text) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  constexpr std::array kSyslogPrefixes = {"<6>", "<4>", "<3>"};
  // The journal adds the time itself, and takes the level from a prefix.
  static const bool journal = stderr_is_journal();
  static spdlog::logger logger = [] {
    spdlog::logger made("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(journal ? "%v" : "%Y-%m-%dT%H:%M:%S.%e%z %l %v");
    return made;
  }();
  const auto index = static_cast<size_t>(level);
  logger.log(kLevels[index], "{}{}", journal ? kSyslogPrefixes[index] : "",
             std::ranges::all_of(text, is_printable_ascii) ? text : std::string_view(printable(text)));
}

std::string message_line(std::string_view queue_id, const Client& client, const SessionOutcome& outcome) {
  constexpr size_t kMaxQueueIdBytes = 64;
  const auto& [findings, decision, time] = outcome;
  std::string line = "message";
  append_pair(line, "queue_id", queue_id.substr(0, kMaxQueueIdBytes));
  append_pair(line, "client", client.address ? text_of(*client.address) : "");
  append_pair(line, "verdict", name_of(decision.verdict));
  append_pair(line, "score",
              findings.judgement.score ? fmt::format("{:.3f}", findings.judgement.score->log_odds) : "");
  append_pair(line, "action", name_of(decision.disposition));
  append_pair(line, "model", findings.judgement.model);
  append_pair(line, "time_ms", fmt::format("{:.3f}", time.count() * 1000));
  if (decision.reprieve) {
    append_pair(line, "would", name_of(decision.reprieve->from));
    append_pair(line, "reason", decision.reprieve->reason);
  }
  if (!findings.exemption.empty()) append_pair(line, "reason", findings.exemption);
  if (findings.judgement.limits.any()) append_pair(line, "limits", findings.judgement.limits.names());
  if (!findings.error.empty()) append_pair(line, "error", findings.error);
  return line;
}

}  // namespace nbmilter
