#include "core/model/sender_habits.h"

#include <xxhash.h>

#include <map>

#include "core/mail/address.h"
#include "core/mail/author.h"
#include "core/os/parallel.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Of a domain's ham, lists apart.
constexpr size_t kLeastPasses = 3;
constexpr size_t kPassesForEachFailure = 9;
// One forgery that was left in an inbox must not open a route.
constexpr size_t kLeastSightings = 3;

enum Kind : uint8_t { kDomain, kList, kRoute };

uint64_t hash_of(Kind kind, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), kind);
}

// The part in angle brackets, since the name before it may change. Empty for other mail.
std::string list_of(const Message& message) {
  const std::string_view field = message.field("list-id");
  return lower_case(field.substr(field.rfind('<') + 1));
}

uint64_t route_of(const Message& message, const Arrival& arrival) {
  const std::string list = list_of(message);
  const std::string client =
      arrival.client_name.empty() ? arrival.network() : std::string(registered_domain(arrival.client_name));
  return hash_of(kRoute, (list.empty() ? mail_domain(message.field("from")) : list) + " " + client);
}

// What one ham shows; 0 for each that it does not.
struct Sighting {
  uint64_t passing_domain = 0;
  uint64_t failing_domain = 0;
  uint64_t list = 0;
  uint64_t route = 0;
};

Sighting sighting_in(const Record& record) {
  Message header;
  header.fields = record.excerpt.fields();
  header.limits = record.limits;
  header.arrival = record.arrival;
  const Author author = Author::of(header);
  Sighting sighting;
  if (const std::string list = list_of(header); !list.empty()) {
    sighting.list = hash_of(kList, list);
  } else if (author.is_verified()) {
    sighting.passing_domain = hash_of(kDomain, author.domain);
  } else if (author.authorship == Authorship::unverified) {
    sighting.failing_domain = hash_of(kDomain, author.domain);
  }
  if (record.arrival && record.arrival->client && (sighting.list != 0 || !author.is_verified()))
    sighting.route = route_of(header, *record.arrival);
  return sighting;
}

}  // namespace

std::vector<uint64_t> SenderHabits::learn(const Corpus& corpus) {
  std::vector<Sighting> sightings(corpus.size());
  parallel_for(corpus.size(), [&](size_t index) {
    if (corpus.label(index) == Label::ham) sightings[index] = sighting_in(corpus.record(index));
  });
  struct Tally {
    size_t passes = 0;
    size_t failures = 0;
    size_t sightings = 0;
  };
  std::map<uint64_t, Tally> tallies;
  for (const Sighting& sighting : sightings) {
    ++tallies[sighting.passing_domain].passes;
    ++tallies[sighting.failing_domain].failures;
    ++tallies[sighting.list].sightings;
    ++tallies[sighting.route].sightings;
  }
  tallies.erase(0);
  std::vector<uint64_t> hashes;
  for (const auto& [hash, tally] : tallies) {
    if (tally.sightings >= kLeastSightings ||
        tally.passes >= std::max(kLeastPasses, kPassesForEachFailure * tally.failures)) {
      hashes.push_back(hash);
    }
  }
  return hashes;
}

bool SenderHabits::normally_passes(std::string_view domain) const {
  return std::ranges::binary_search(hashes_, hash_of(kDomain, domain));
}

bool SenderHabits::knows_list_of(const Message& message) const {
  return std::ranges::binary_search(hashes_, hash_of(kList, list_of(message)));
}

bool SenderHabits::knows_route_of(const Message& message) const {
  return message.arrival && std::ranges::binary_search(hashes_, route_of(message, *message.arrival));
}

}  // namespace nbmilter
