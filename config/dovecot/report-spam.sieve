# The 95-nbmilter.conf of 0.1.0 runs this in place of report.sieve.
require ["vnd.dovecot.pipe", "copy", "imapsieve", "environment", "variables"];

if environment :matches "imap.user" "*" {
  pipe :copy "nbmilter-report" ["--spam", "--user=${1}"];
}
