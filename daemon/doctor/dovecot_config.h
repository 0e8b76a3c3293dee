// What doveconf says, in the terms of either of Dovecot's configuration languages.
#pragma once

#include <map>
#include <string>

namespace nbmilter {

inline constexpr const char* kDoveconf = "/usr/bin/doveconf";

// Whether Dovecot is 2.3, the last version with the old language. Throws Failure if it cannot start.
bool is_dovecot_2_3();

// Dovecot's settings for one protocol.
class DovecotSettings {
 public:
  // Throws Failure if doveconf cannot read them.
  DovecotSettings(bool is_2_3, const std::string& protocol);

  bool is_2_3() const { return is_2_3_; }

  // A setting inside a section is named "section/name". Those of 2.3's plugin section are found by name
  // alone.
  std::string value(const std::string& name) const;
  bool lists(const std::string& name, const std::string& word) const;

  // Each takes the name of one of nbmilter's Sieve scripts.
  bool runs_on_delivery(const std::string& script) const;
  bool runs_on_imap_events(const std::string& script) const;

 private:
  bool names_script(const std::string& prefix, const std::string& script) const;
  // The sieve_script section of 2.4 that names the script, with a slash, or nothing.
  std::string section_of(const std::string& script) const;

  bool is_2_3_;
  std::map<std::string, std::string> values_;
};

}  // namespace nbmilter
