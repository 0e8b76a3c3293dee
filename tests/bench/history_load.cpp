// Feeds made-up outcomes to the daemon's own recorder, and prints the microseconds of CPU that each added.
// usage: history_load CONFIG MESSAGES MESSAGES_A_SECOND [REFUSED_MESSAGE...]
#include <fmt/format.h>

#include <atomic>
#include <ctime>

#include "config/loader.h"
#include "core/features/features.h"
#include "core/os/files.h"
#include "daemon/service/history_job.h"

namespace nbmilter {
namespace {

constexpr size_t kMostWaiting = 5000;  // few enough that none is dropped

SessionOutcome made_up(size_t number, const std::vector<Record>& refused) {
  const size_t scattered = number * 2654435761;
  SessionOutcome outcome;
  Envelope& envelope = outcome.envelope;
  envelope.sender = fmt::format("s{}@from{}.example", scattered % 1'000'000, scattered % 50'000);
  envelope.client = {parse_ip_address("192.0.2.7"), 40000, "mail.example.org", "mail.example.org"};
  envelope.recipients = {fmt::format("u{}@to{}.example", scattered % 10'000, scattered % 100)};
  envelope.queue_id = fmt::format("{:010X}", number);
  outcome.from_field = fmt::format("Some Name <{}>", envelope.sender);
  Judgement& judgement = outcome.findings.judgement;
  judgement.model = "3fa2c1d0";
  judgement.shares = {{"prior", 0}, {"baseline", 1}};
  for (const std::string_view name : kChannelNames) judgement.shares.push_back({name, -1});
  if (!refused.empty()) {
    outcome.record = refused[number % refused.size()];
    outcome.decision.verdict = Verdict::spam;
    outcome.decision.disposition = Disposition::reject;
  }
  return outcome;
}

// The CPU seconds of all threads.
double cost_of(size_t messages, size_t rate, const std::function<void(size_t)>& send) {
  const std::clock_t before = std::clock();
  const auto start = std::chrono::steady_clock::now();
  for (size_t number = 0; number < messages; ++number) {
    if (number % 100 == 0)
      std::this_thread::sleep_until(start + std::chrono::microseconds(number * kSecond / rate));
    send(number);
  }
  return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
}

int measure(const std::vector<std::string>& words) {
  auto snapshot = std::make_shared<const Snapshot>(load_settings(words.at(1)), Knowledge());
  const size_t messages = std::stoul(words.at(2));
  const size_t rate = std::stoul(words.at(3));
  std::vector<Record> refused;
  for (const std::string& path : std::span(words).subspan(4)) refused.push_back(make_record(read_file(path)));

  const double without = cost_of(messages, rate, [&](size_t number) { made_up(number, refused); });
  std::atomic<size_t> written = 0;
  const auto count = [&](const RecorderRound& round) { written += round.deliveries.size(); };
  Recorder recorder([&] { return snapshot; }, {writing_the_history(), count});
  const double with = cost_of(messages, rate, [&](size_t number) {
    while (number > written + kMostWaiting) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    recorder.add(made_up(number, refused));
    if (number + 1 == messages) recorder.finish();
  });
  fmt::print("{:.1f}\n", 1e6 * (with - without) / static_cast<double>(messages));
  return unrecorded_messages() == 0 ? EX_OK : EX_IOERR;
}

}  // namespace
}  // namespace nbmilter

int main(int argc, char** argv) try {
  return nbmilter::measure({argv, argv + argc});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return EX_USAGE;
}
