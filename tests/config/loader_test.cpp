#include "config/loader.h"

#include <gtest/gtest.h>

#include <array>

#include "config/setting_table.h"
#include "core/classifiers/classifier.h"
#include "core/failure.h"
#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

Settings parse(const std::string& text) {
  return parse_settings(text, "/etc/site/test.yaml");
}

std::string shown(const Settings& settings) {
  std::string text;
  for (const Setting& setting : setting_table())
    text += std::string(setting.name) + ": " + setting.show(settings) + "\n";
  return text;
}

std::string refusal(const std::string& text) {
  try {
    parse(text);
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.exit_status(), EX_CONFIG);
    return failure.what();
  }
  return "accepted";
}

TEST(Loader, AFileWithNoSettingsGivesTheDefaults) {
  for (const char* text : {"", "\n\n", "# comment\n", "---\n", "---\n...\n", "\xEF\xBB\xBF", "{}"}) {
    EXPECT_EQ(shown(parse(text)), shown({})) << text;
  }
}

TEST(Loader, ReadsValuesIntoTheirMembers) {
  const Settings settings = parse(
      "prior: 0.2\nthreshold: 0.8\nquarantine_threshold: 0.9\nreject_threshold: 0.99\nsocket_mode: 0640\n"
      "classifier: logistic\nlogistic_stem: false\nretain_days: 30\nflag_header: X-Junk\nsubject_tag: "
      "'[SPAM]'\n");
  EXPECT_EQ(settings.prior, 0.2);
  EXPECT_EQ(settings.threshold, 0.8);
  EXPECT_EQ(settings.quarantine_threshold, 0.9);
  EXPECT_EQ(settings.reject_threshold, 0.99);
  EXPECT_EQ(settings.socket_mode, 0640U);
  EXPECT_EQ(settings.training.classifier, "logistic");
  EXPECT_FALSE(settings.training.logistic.stem);
  EXPECT_EQ(settings.learning.retain_days, 30U);
  EXPECT_EQ(settings.site_marks().header_names,
            (std::vector<std::string>{"X-Spam", "X-Junk", "X-Spam-Status"}));
  EXPECT_EQ(settings.site_marks().subject_tag, "[SPAM]");
}

TEST(Loader, TakesWhatPeopleTypeAsTheCleanForm) {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"\xEF\xBB\xBFprior: 0.2\r\n\r\nthreshold: 0.9\r\n", "prior: 0.2\nthreshold: 0.9"},
      {std::string("\xFF\xFEp\0r\0i\0o\0r\0:\0 \0.\0002\0", 20), "prior: 0.2"},
      {"prior:\t0.2\t# why\n", "prior: 0.2"},
      {"---\nprior: '0.2'\n---\n", "prior: 0.2"},
      {"# old Mac\rprior: 0.2\r", "prior: 0.2"},
      {"prior:\u00a00.2", "prior: 0.2"},
      {"prior: 0,2", "prior: 0.2"},
      {"threshold: 99.9%", "threshold: 0.999"},
      {"threshold: 99,5 %", "threshold: 0.995"},
      {"retain_messages: 50,000", "retain_messages: 50000"},
      {"dry_run: Yes\nreject_threshold: OFF\nsubject_tag: off", "dry_run: true"},
      {"classifier: Subject", "classifier: subject"},
      {"socket_mode: 666", "socket_mode: 0666"},
      {"state_dir: ../state", "state_dir: /etc/state"},
      {"listen: inet:25000@localhost", "listen: inet:localhost:25000"},
      {"listen: inet6:25000@::1", "listen: inet:[::1]:25000"},
      {"listen: local:/run/a.sock", "listen: unix:/run/a.sock"},
      {"trusted_networks: 10.0.0.0/8, [::1]/128 192.0.2.7",
       "trusted_networks: [10.0.0.0/8, '::1', 192.0.2.7/32]"},
      {"allowed_senders:\n- <Ann@Example.org>\n- '*@b.example'\n-\n",
       "allowed_senders: [ann@example.org, b.example]"},
      {"never_reject: postmaster", "never_reject: [postmaster@]"},
      {"never_reject:", "never_reject: []"},
      {"junk_folders: Bulk Mail, Spam", "junk_folders: [Bulk Mail, Spam]"},
  };
  for (const auto& [typed, clean] : forms) {
    EXPECT_EQ(shown(parse(typed)), shown(parse(clean))) << typed;
    EXPECT_NE(shown(parse(typed)), shown({})) << typed;
  }
}

TEST(Loader, NamesTheFileTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"treshold: 0.9", R"(:2: unknown setting "treshold"; the nearest is "threshold")"},
      {"Reject-Threshold: 0.99", R"(the nearest is "reject_threshold")"},
      {"keep_models: 3", ":2: keep_models: it is already set on line 1"},
      {"prior: 1", R"(:2: prior: "1" is not a number above 0 and below 1)"},
      {"prior: nan", "is not a number"},
      {"prior:", ":2: prior: "},
      {"prior: [0.2]", "expected one value"},
      {"threshold: 95", "is not a probability"},
      {"threshold: off", "is not a probability"},
      {"reject_threshold: 0", "is not off or a probability"},
      {"reject_threshold: 0.5", ":2: reject_threshold: \"0.5\" is below threshold"},
      {"quarantine_threshold: 0.5", "is below threshold"},
      {"retain_days: -1", "is not a whole number from 1 to 36500"},
      {"retain_days: 1.5", "is not a whole number"},
      {"dry_run: maybe", "is not true or false"},
      {"classifier: bayes", "is not one of fused, occurrence, subject, logistic"},
      {"listen: inet:8897", "write inet:127.0.0.1:8897"},
      {"listen: inet:localhost:70000", "a port from 1 to 65535"},
      {"listen: unix:milter.sock", "full path"},
      {"listen: unix:/" + std::string(200, 'a'), "longer than"},
      {"socket_mode: 0980", "octal"},
      {"state_dir: ~/state", "is not a path"},
      {"trusted_networks:\n  - ::1\n  - 10.0.0.0/33", ":4: trusted_networks: \"10.0.0.0/33\" is not"},
      {"trusted_networks: 10.1.2.3/8", "write 10.0.0.0/8 for the network or 10.1.2.3 for the host"},
      {"allowed_senders: ['*.example.org']", "is not an address"},
      {"allowed_senders: ['@']", "is not an address"},
      {"subject_tag: [SPAM]", "put quotes"},
      {"subject_tag: ***SPAM***", "put quotes"},
      {R"(reject_text: "go\r\n250 ok")", "is not one line"},
      {"flag_header: Subject", "starts with X-"},
      {"flag_header: x-spam", "another header that nbmilter writes"},
      {"recipient_thresholds:\n  a.example:\n    reject: 0.99", R"(:4: unknown setting "reject")"},
      {"recipient_thresholds:\n  a.example: 0.99", ":3: a.example: expected thresholds"},
      {"recipient_thresholds:\n  a.example: {}\n  A.example: {}", "another spelling"},
      {"recipient_thresholds:\n  a.example: {threshold: 0.9, reject_threshold: 0.8}", "must not be below"},
      {"\tprior: 0.2", "indent with spaces"},
      {"prior:0.2", "a space after the colon"},
      {"junk_folders: M\xfcll", "save the file as UTF-8"},
      {"prior = 0.2", "`name: value`"},
      {"---\nprior: 0.2", ":3: a second YAML document"},
      {"never_reject: &loop [*loop]", "nested too deeply"},
  };
  for (const auto& [line, cause] : faults) {
    const std::string message = refusal("keep_models: 2\n" + line + "\n");
    EXPECT_TRUE(message.starts_with("/etc/site/test.yaml:")) << line << "\n" << message;
    EXPECT_NE(message.find(cause), std::string::npos) << line << "\n" << message;
  }
}

TEST(Loader, RefusesAPasswordWithoutShowingIt) {
  for (const char* text :
       {"store: postgresql://ann:hunter2@db/mail", "store: postgres://ann:hunter2/x@db/mail",
        "store: postgresql://db/mail?password=hunter2", "store: postgresql://db/mail?pass%77ord=hunter2",
        "store: postgresql://db/mail?sslpassword=hunter2", "store: postgresql://db/?password=hunter2%",
        "store: host=db password=hunter2", "store:postgresql://ann:hunter2@db/mail",
        "prior: 0.2\nstore:postgresql://ann:hunter2@db/mail\n",
        "prior: 0.2\n  store:postgresql://ann:hunter2@db/mail\n"}) {
    const std::string message = refusal(text);
    EXPECT_NE(message, "accepted") << text;
    EXPECT_EQ(message.find("hunter2"), std::string::npos) << message;
  }
  for (const std::string uri :
       {"postgresql://ann@db:5432/mail?sslmode=require", "postgresql:///mail?host=/run/db"}) {
    EXPECT_EQ(parse("store: " + uri).store, uri);
  }
}

TEST(SettingTable, WhatItShowsReadsBackTheSame) {
  const Settings settings = parse(
      "listen: inet:[::1]:25\nreject_text: 'No: \"100%\" #1'\nsubject_tag: '[SPAM]'\njunk_folders: ['a, b', "
      "Müll]\n"
      "trusted_networks: ['2001:db8::/32', 10.0.0.0/8]\nrecipient_thresholds: {a.example: {reject_threshold: "
      "off}}\n");
  EXPECT_EQ(shown(parse(shown(settings))), shown(settings));
}

TEST(SettingTable, EveryEngineCanBeNamed) {
  for (const Engine& engine : engines()) {
    EXPECT_EQ(parse("classifier: " + std::string(engine.name)).training.classifier, engine.name);
  }
  EXPECT_EQ(engines().size(), 4U);
}

TEST(SettingTable, TheManPageHasEachSettingWithItsDefaultAndNoOther) {
  constexpr std::array kApplies = {"reload", "restart", "training"};
  std::string expected;
  for (const Setting& setting : setting_table()) {
    expected += "\\fB" + std::string(setting.name) + "\\fR: " + setting.show({}) + " (" +
                kApplies[static_cast<size_t>(setting.applies)] + ")\n";
  }
  const std::string page = read_file("docs/nbmilter.yaml.5");
  std::string entries;
  for (std::string_view rest = page; !rest.empty();) {
    if (take_until(rest, '\n') == ".TP") entries.append(take_until(rest, '\n')).append("\n");
  }
  for (size_t at = 0; (at = entries.find("\\-", at)) != std::string::npos;) entries.erase(at, 1);
  EXPECT_EQ(entries, expected);
}

TEST(SettingTable, TheShippedConfigShowsTheDefaults) {
  const std::string shipped = read_file("config/nbmilter.yaml");
  EXPECT_EQ(shown(parse(shipped)), shown({}));
  size_t examples = 0;
  for (std::string_view rest = shipped; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    if (line.size() < 2 || !is_letter(line[1])) continue;
    ++examples;
    EXPECT_EQ(shown(parse(std::string(line.substr(1)))), shown({})) << line;
  }
  EXPECT_GT(examples, 4U);
}

TEST(Network, HoldsJustItsAddresses) {
  const auto holds = [](const char* network, const char* address) {
    return Network::parse(network).contains(parse_ip_address(address).value());
  };
  EXPECT_TRUE(holds("192.0.2.128/25", "192.0.2.255"));
  EXPECT_FALSE(holds("192.0.2.128/25", "192.0.2.127"));
  EXPECT_TRUE(holds("192.0.2.0/24", "::ffff:192.0.2.7"));
  EXPECT_FALSE(holds("0.0.0.0/0", "2001:db8::1"));
  EXPECT_TRUE(holds("2001:db8::/33", "2001:db8:7fff::1"));
  EXPECT_FALSE(holds("2001:db8::/33", "2001:db8:8000::1"));
}

}  // namespace
}  // namespace nbmilter
