#include "core/classifiers/origins.h"

#include <map>

#include "core/classifiers/class_sample.h"
#include "core/mail/address.h"

namespace nbmilter {
namespace {

constexpr size_t kSampleSize = 200;
// Of each class. Fewer may have no domain in common by chance, and so may mail to thousands of domains.
constexpr size_t kFewestAddressed = 40;
constexpr double kLeastToHome = 0.1;
// Mail from one site has 8% or more in common; that from two has a little, through the large providers.
constexpr double kMostInCommon = 0.03;

// The share of a class that is addressed to each domain. Empty if too few messages name one.
std::map<std::string, double> recipients(const Corpus& corpus, Label label) {
  std::map<std::string, double> shares;
  size_t addressed = 0;
  for (const size_t index : sample_of_class(corpus, label, kSampleSize)) {
    const std::string host = mail_domain(corpus.record(index).excerpt.field("to"));
    if (host.empty()) continue;
    ++addressed;
    ++shares[std::string(registered_domain(host))];
  }
  if (addressed < kFewestAddressed) return {};
  for (auto& [domain, share] : shares) share /= static_cast<double>(addressed);
  return shares;
}

}  // namespace

bool come_from_different_places(const Corpus& corpus) {
  const std::map<std::string, double> of_spam = recipients(corpus, Label::spam);
  double to_home = 0;
  double in_common = 0;
  for (const auto& [domain, share] : recipients(corpus, Label::ham)) {
    to_home = std::max(to_home, share);
    if (const auto found = of_spam.find(domain); found != of_spam.end())
      in_common += std::min(share, found->second);
  }
  return !of_spam.empty() && to_home >= kLeastToHome && in_common < kMostInCommon;
}

}  // namespace nbmilter
