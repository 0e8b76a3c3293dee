#include "core/text/host.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <unicode/uidna.h>

#include <array>
#include <atomic>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxHost = 253;

// By UTS 46, as browsers do it. Empty if it fails.
template <class Convert>
std::string converted(std::string_view name, Convert convert) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUIDNAPointer kIdna(
      uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE, &status));
  if (kIdna.isNull()) return {};
  std::array<char, 4 * kMaxHost> result{};
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  const int32_t size = convert(kIdna.getAlias(), name.data(), static_cast<int32_t>(name.size()),
                               result.data(), static_cast<int32_t>(result.size()), &info, &status);
  return U_SUCCESS(status) != 0 ? std::string(result.data(), static_cast<size_t>(size)) : "";
}

size_t domain_start(std::string_view host) {
  const std::string name(host);
  const char* domain = psl_registrable_domain(psl_builtin(), name.c_str());
  return domain == nullptr ? 0 : static_cast<size_t>(domain - name.c_str());
}

// Mail names the same hosts again and again, and the list is slow to search. The answers belong to no thread,
// since libmilter's come and go. A thread that finds one in use searches the list instead of waiting.
size_t remembered_domain_start(std::string_view host) {
  struct Answer {
    std::atomic_flag is_in_use;
    uint8_t start = 0;
    uint8_t host_size = 0;
    std::array<char, 61> host{};
  };
  static constinit std::array<Answer, 4096> answers;
  Answer& answer = answers[std::hash<std::string_view>()(host) % answers.size()];
  if (host.size() > answer.host.size() || answer.is_in_use.test_and_set(std::memory_order_acquire))
    return domain_start(host);
  if (std::string_view(answer.host.data(), answer.host_size) != host) {
    answer.start = static_cast<uint8_t>(domain_start(host));
    answer.host_size = static_cast<uint8_t>(host.copy(answer.host.data(), host.size()));
  }
  const size_t start = answer.start;
  answer.is_in_use.clear(std::memory_order_release);
  return start;
}

}  // namespace

std::string canonical_host(std::string_view name) {
  std::string host = is_all_ascii(name) ? lower_case(name) : converted(name, uidna_nameToASCII_UTF8);
  if (host.ends_with('.')) host.pop_back();
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || c == '.' || c == '-' || c == '_'; };
  if (host.empty() || host.size() > kMaxHost || !std::ranges::all_of(host, is_allowed)) return {};
  in_addr number{};
  std::array<char, INET_ADDRSTRLEN> dotted{};
  if (!is_digit(host.front()) || inet_aton(host.c_str(), &number) == 0) return host;
  return inet_ntop(AF_INET, &number, dotted.data(), dotted.size());
}

std::string readable_host(const std::string& host) {
  return host.contains("xn--") ? converted(host, uidna_nameToUnicodeUTF8) : host;
}

bool is_numeric_host(std::string_view host) {
  const auto in_number = [](char c) { return is_digit(c) || c == '.'; };
  return !host.empty() && (std::ranges::all_of(host, in_number) || host.contains(':'));
}

std::string_view registered_domain(std::string_view host) {
  const bool has_subdomain = host.find('.') != host.rfind('.');
  if (!has_subdomain || host.size() > kMaxHost || is_numeric_host(host)) return host;
  return host.substr(remembered_domain_start(host));
}

}  // namespace nbmilter
