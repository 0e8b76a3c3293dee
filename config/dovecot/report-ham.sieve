# The 95-nbmilter.conf of 0.1.0 runs this in place of report.sieve.
require ["vnd.dovecot.pipe", "copy", "imapsieve", "environment", "variables"];

# nbmilter knows the names of Trash, and learns nothing from a move there.
if environment :matches "imap.mailbox" "*" {
  set "folder" "${1}";
}
if environment :matches "imap.user" "*" {
  pipe :copy "nbmilter-report" ["--ham", "--user=${1}", "--moved-to=${folder}"];
}
