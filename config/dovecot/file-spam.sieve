require ["environment", "fileinto", "ihave", "mailbox", "variables"];

# nbmilter removes a sender's headers only under the names that it uses itself, so no other name counts.
set "flag_header" "X-Spam-Flag";
set "status_header" "X-Spam-Status";
# The 95-nbmilter.conf of 0.1.0 does not enable this extension.
if ihave "vnd.dovecot.environment" {
  if environment :matches "vnd.dovecot.config.nbmilter_flag_header" "?*" { set "flag_header" "${0}"; }
  if environment :matches "vnd.dovecot.config.nbmilter_status_header" "?*" { set "status_header" "${0}"; }
}

# Held mail comes here only once the postmaster has released it.
if allof (header :is "${flag_header}" "YES",
          not header :matches "${status_header}" "Yes, * action=quarantine") {
  fileinto :create "Junk";
  stop;
}
