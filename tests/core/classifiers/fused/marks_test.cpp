#include "core/classifiers/fused/marks.h"

#include <gmock/gmock.h>

#include "tests/core/classifiers/fused/site_mail.h"

namespace nbmilter {
namespace {

using testing::HasSubstr;

const std::vector<Change> kMarks = {
    [](Letter& letter) { letter.fields += "Gateway-Class: bulk\nX-Moved-To: Quarantine\n"; },
    [](Letter& letter) { letter.fields.insert(0, "Received: from quarantine.example by store.example\n"); },
    [](Letter& letter) { letter.subject.insert(0, "[Suspect mail] "); },
    [](Letter& letter) { letter.subject.insert(0, "【广告】"); },
    [](Letter& letter) {
      letter.text.insert(
          0, fmt::format("Our gateway has rated this message {} out of 1000, so take good care.\n",
                         letter.text.size()));
    },
    [](Letter& letter) { letter.text += "\nThis message was scanned by the gateway."; }};

std::string as_learned(const Corpus& corpus, const Letter& letter) {
  Record record = make_record(letter.bytes());
  const Message message = fused::Marks(corpus).read_without(record);
  std::string text;
  for (const auto& [name, value] : message.fields) text += fmt::format("{}: {}\n", name, value);
  return text + message.subject + "\n" + message.text();
}

TEST(Marks, OfEitherClassAreTakenOff) {
  const Letter plain(Label::spam, 1000);
  const std::string expected = as_learned(site_mail(), plain);
  for (const Change& mark : kMarks) {
    Letter marked = plain;
    mark(marked);
    EXPECT_EQ(as_learned(site_mail(unchanged, mark), marked), expected);
    EXPECT_EQ(as_learned(site_mail(mark, unchanged), marked), expected);
  }
}

TEST(Marks, AreFoundOnMostOfAClassAndAFewStrays) {
  std::mt19937 random;
  const auto on_percent = [&](size_t percent) {
    return [&random, percent](Letter& letter) {
      if (random() % 100 < percent) kMarks[0](letter);
    };
  };
  Letter marked(Label::spam, 1000);
  kMarks[0](marked);
  EXPECT_THAT(as_learned(site_mail(on_percent(1), on_percent(60)), marked),
              testing::Not(HasSubstr("Gateway")));
}

TEST(Marks, IncludeAFieldOnBothClassesWhoseValueIsTheVerdict) {
  const auto rated = [](const char* verdict) {
    return [verdict](Letter& letter) { letter.fields += fmt::format("X-Gate: {}\n", verdict); };
  };
  const auto model = Model::train(site_mail(rated("clean"), rated("dirty")), {});
  EXPECT_GE(flagged(*model, Label::spam, rated("clean")), 97);
}

TEST(Marks, AreNotListFieldsOrTheWholeTextOfOneCampaign) {
  const auto campaign = [](Letter& letter) { letter.text = Letter(Label::spam, 0).text; };
  Letter letter(Label::spam, 0);
  letter.fields += Letter::kListFields;
  const std::string learned = as_learned(site_mail(unchanged, campaign), letter);
  EXPECT_THAT(learned, HasSubstr("List-Id"));
  EXPECT_THAT(learned, HasSubstr(letter.text.substr(0, 200)));
}

TEST(Marks, DoNotSpoilTheModel) {
  const auto with_all = [](Letter& letter) {
    for (const Change& mark : kMarks) mark(letter);
  };
  EXPECT_GE(flagged(*Model::train(site_mail(unchanged, with_all), {}), Label::spam), 97);
  EXPECT_EQ(flagged(*Model::train(site_mail(with_all, unchanged), {}), Label::ham), 0);
}

}  // namespace
}  // namespace nbmilter
