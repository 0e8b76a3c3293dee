require ["vnd.dovecot.pipe", "copy", "imapsieve", "environment", "variables"];

# nbmilter knows the names of Trash, and learns nothing from a move there.
if environment :matches "imap.mailbox" "*" {
  set "folder" "${1}";
}
if environment :matches "imap.user" "*" {
  pipe :copy "nbmilter-report" ["--ham", "--user=${1}", "--moved-to=${folder}"];
}
