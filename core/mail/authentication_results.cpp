#include "core/mail/authentication_results.h"

#include "core/text/ascii.h"
#include "core/text/host.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxResults = 12;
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
      if (!is_quoted && (is_space(c) || c == '(' || c == ';' || ends.find(c) != std::string_view::npos))
        break;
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

  // False if there is none.
  bool go_to_next_result() {
    while (!is_at_end_of_result()) take();
    return skip(';');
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

// The first property that names one counts, but header.d outranks header.i.
std::string take_domain(Words& words, std::string_view method) {
  std::string domain;
  bool is_settled = false;
  while (!words.is_at_end_of_result()) {
    std::string property = words.take("=.");
    if (words.skip('.')) property += "." + words.take("=");
    if (!words.skip('=')) continue;
    const std::string value = words.take();
    if (is_settled || !names_domain(method, property)) continue;
    domain = value.substr(value.rfind('@') + 1);
    is_settled = property != "header.i";
  }
  return domain;
}

}  // namespace

bool AuthenticationResults::read(std::string_view field, std::span<const std::string> servers) {
  Words words(field);
  if (std::ranges::find(servers, words.take()) == servers.end()) return false;
  while (words.go_to_next_result()) {
    const std::string method = words.take("=/");
    if (words.skip('/')) words.take("=");  // the method's version
    if (!words.skip('=')) continue;
    const std::string result = words.take();
    add(method, result, take_domain(words, method));
  }
  return true;
}

void AuthenticationResults::add(std::string_view method, std::string_view result, std::string_view domain) {
  if (method != "dkim" && method != "spf" && method != "dmarc") return;
  if (result.empty() || result.size() > kMaxResultWord || !std::ranges::all_of(result, is_lower)) return;
  AuthenticationResult added{std::string(method), std::string(result), canonical_host(domain)};
  if (results_.size() < kMaxResults && std::ranges::find(results_, added) == results_.end())
    results_.push_back(std::move(added));
}

}  // namespace nbmilter
