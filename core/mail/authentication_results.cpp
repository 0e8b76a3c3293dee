#include "core/mail/authentication_results.h"

#include <optional>

#include "core/text/ascii.h"
#include "core/text/host.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxResults = 12;
constexpr size_t kMaxFieldSize = 4000;
constexpr size_t kMaxResultWord = 16;

// A field's words, without its comments. The sender chooses some of what stands in comments and quotes, so
// nothing in them may end a word or a result.
class Words {
 public:
  explicit Words(std::string_view field) : rest_(field) {}

  bool skip(char sign) {
    skip_blanks();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // In lower case and without quotes, up to a blank, a comment, a semicolon or one of `ends`.
  std::string take(std::string_view ends = {}) {
    skip_blanks();
    std::string word;
    for (bool is_quoted = false; !rest_.empty(); rest_.remove_prefix(1)) {
      const char c = rest_.front();
      if (!is_quoted && (is_space(c) || c == '(' || c == ';' || ends.contains(c))) break;
      if (c == '"') {
        is_quoted = !is_quoted;
        continue;
      }
      if (is_quoted && c == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      word += to_lower(rest_.front());
    }
    return word;
  }

  bool is_at_end_of_result() {
    skip_blanks();
    return rest_.empty() || rest_.front() == ';';
  }

 private:
  void skip_blanks() {
    for (size_t open = 0; !rest_.empty(); rest_.remove_prefix(1)) {
      const char c = rest_.front();
      if (open == 0 && c != '(' && !is_space(c)) return;
      if (c == '(') ++open;
      if (c == ')') --open;
      if (c == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
    }
  }

  std::string_view rest_;
};

bool names_domain(std::string_view method, std::string_view property) {
  if (method == "dkim") return property == "header.d" || property == "header.i";
  return property == (method == "spf" ? "smtp.mailfrom" : "header.from");
}

bool is_property_type(std::string_view type) {
  return type == "header" || type == "smtp" || type == "policy" || type == "body";
}

// Reads the rest of a result. The first property that names a domain counts, but header.d outranks header.i.
// Nothing if it is malformed.
std::optional<std::string> take_domain(Words& words, std::string_view method) {
  std::string domain;
  bool is_settled = false;
  while (!words.is_at_end_of_result()) {
    std::string property = words.take("=.");
    if (is_property_type(property) && words.skip('.')) {
      property += "." + words.take("=");
    } else if (property != "reason") {
      return std::nullopt;
    }
    if (!words.skip('=')) return std::nullopt;
    const std::string value = words.take();
    if (is_settled || !names_domain(method, property)) continue;
    domain = value.substr(value.rfind('@') + 1);
    is_settled = property != "header.i";
  }
  return domain;
}

// Nothing if any is malformed.
std::optional<std::vector<AuthenticationResult>> take_results(Words& words) {
  if (!std::ranges::all_of(words.take(), is_digit)) return std::nullopt;  // the version, if there is one
  std::vector<AuthenticationResult> results;
  while (words.skip(';')) {
    std::string method = words.take("=/");
    if ((method.empty() || method == "none") && words.is_at_end_of_result()) continue;
    if (words.skip('/')) words.take("=");  // the method's version
    if (!words.skip('=')) return std::nullopt;
    std::string result = words.take();
    std::optional<std::string> domain = take_domain(words, method);
    if (!domain) return std::nullopt;
    results.push_back({std::move(method), std::move(result), std::move(*domain)});
  }
  return words.is_at_end_of_result() ? std::optional(results) : std::nullopt;
}

}  // namespace

bool AuthenticationResults::read(std::string_view field, std::span<const std::string> servers) {
  Words words(field);
  // OpenDKIM may add a slash and the queue id.
  const std::string server = words.take();
  const auto is_writer = [&](const std::string& name) {
    return server == name || server.starts_with(name + "/");
  };
  if (std::ranges::none_of(servers, is_writer)) return false;
  // OpenDKIM removes only the forged fields that it can read, so one that is odd in any way is not believed.
  const auto found = field.size() <= kMaxFieldSize ? take_results(words) : std::nullopt;
  if (!found) return false;
  const std::vector<AuthenticationResult> earlier = results_;
  for (const auto& [method, result, domain] : *found) {
    if (!std::ranges::contains(earlier, method, &AuthenticationResult::method)) add(method, result, domain);
  }
  return true;
}

void AuthenticationResults::add(std::string_view method, std::string_view result, std::string_view domain) {
  if (method != "dkim" && method != "spf" && method != "dmarc") return;
  if (result.empty() || result.size() > kMaxResultWord || !std::ranges::all_of(result, is_lower)) return;
  AuthenticationResult added{std::string(method), std::string(result), canonical_host(domain)};
  if (results_.size() < kMaxResults && !std::ranges::contains(results_, added))
    results_.push_back(std::move(added));
}

}  // namespace nbmilter
