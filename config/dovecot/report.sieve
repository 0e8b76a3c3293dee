# Runs for every copy, append and change of flags, and starts nbmilter only for those that are reports.
require ["copy", "duplicate", "environment", "imap4flags", "imapsieve", "regex", "variables",
         "vnd.dovecot.environment", "vnd.dovecot.imapsieve", "vnd.dovecot.pipe"];

set :lower "changed" " ${env.imap.changedflags} ";
if allof (environment :is "imap.cause" "FLAG", not string :contains "${changed}" "junk ") {
  stop;
}

# The names of core/mailbox/folder_roles.cpp. Sieve ignores the case of ASCII letters only.
set "names" "junk|junk e-?mail|junk ?mail|junk-e-mail|spam|bulk mail|spamverdacht|pourriels?";
set "names" "${names}|courrier ind(é|É)sirable|((é|É)l(é|É)ments )?ind(é|É)sirables|(correo )?no deseado";
set "names" "${names}|correo basura|(posta )?indesiderata|lixo eletr(ô|Ô)nico|lixo elec?tr(ó|Ó)nico";
set "names" "${names}|ongewenste e-mail|ongewenst|skr(ä|Ä)ppost|s(ø|Ø)ppelpost|u(ø|Ø)nsket (post|e-post|mail)";
set "names" "${names}|roskaposti|wiadomo(ś|Ś)ci-(ś|Ś)mieci|niechciane|nevy(žá|ŽÁ)dan(á|Á) po(š|Š)ta";
set "names" "${names}|lev(é|É)lszem(é|É)t|(ö|Ö)nemsiz e-posta|gereksiz|(с|С)пам|СПАМ";
set "names" "${names}|(н|Н)ежелательная (п|П)очта|НЕЖЕЛАТЕЛЬНАЯ ПОЧТА|(н|Н)ебажана (п|П)ошта|НЕБАЖАНА ПОШТА";
set "names" "${names}|(α|Α)νεπιθύμητα|ΑΝΕΠΙΘΎΜΗΤΑ|迷惑メール|垃圾邮件|垃圾郵件|정크 메일|스팸|스팸메일함";
if environment :matches "vnd.dovecot.config.nbmilter_junk_folders" "?*" { set "names" "${names}|${0}"; }
set "junk_folder" "(^|[./])(${names})($|[./])";
if environment :regex "imap.mailbox" "${junk_folder}" { set "in_junk" "yes"; }

# Other filters use this header's name too, so its form has to tell.
set "status_header" "X-Spam-Status";
if environment :matches "vnd.dovecot.config.nbmilter_status_header" "?*" { set "status_header" "${0}"; }
set "spam_status" "Yes, score=* probability=*";

if environment :is "imap.cause" "FLAG" {
  # A keyword that goes as \Seen or the like changes was only overwritten.
  if not string :contains "${changed}" "\\" { set "gone" "removed"; }
  if string :contains "${changed}" [" $junk ", " junk "] {
    if hasflag ["$Junk", "Junk"] { set "junk" "added"; } else { set "junk" "${gone}"; }
  }
  if string :contains "${changed}" [" $notjunk ", " notjunk ", " nonjunk "] {
    if hasflag ["$NotJunk", "NotJunk", "NonJunk"] { set "not_junk" "added"; } else { set "not_junk" "${gone}"; }
  }
  # Mail programs also set these by themselves, to match the folder. Only a contradiction is a report.
  if string :is "${junk}" "${not_junk}" {
    stop;
  } elsif string :is "${in_junk}" "yes" {
    if string :is "${not_junk}" "added" { set "label" "ham"; }
    if string :is "${not_junk}" "removed" { set "label" "spam"; }
  } elsif string :is "${junk}" "added" {
    set "label" "spam";
  } elsif string :is "${junk}" "removed" {
    set "label" "ham";
  } elsif allof (string :is "${not_junk}" "added",
                 anyof (hasflag ["$Junk", "Junk"], header :matches "${status_header}" "${spam_status}")) {
    set "label" "ham";
  }
} elsif string :is "${in_junk}" "yes" {
  set "label" "spam";
} elsif environment :is "imap.cause" "COPY" {
  if environment :regex "vnd.dovecot.mailbox-from" "${junk_folder}" { set "label" "ham"; }
} elsif allof (environment :is "imap.mailbox" "INBOX", not hasflag ["$Junk", "Junk", "\\Deleted"]) {
  # An append has no source. The message was in Junk if nbmilter tagged it or the user lately reported it.
  # Asking for a mark sets it for the rest of the second, so a message appended twice finds one, but not two.
  if anyof (header :matches "${status_header}" "${spam_status}",
            allof (duplicate :handle "nbmilter-1" :last :seconds 0,
                   duplicate :handle "nbmilter-2" :last :seconds 0)) {
    set "label" "ham";
  }
}

if string :is "${label}" "spam" {
  # These tests set the two marks, for the two days that Dovecot allows.
  if duplicate :handle "nbmilter-1" :last :seconds 172800 {}
  if duplicate :handle "nbmilter-2" :last :seconds 172800 {}
  pipe :copy "nbmilter-report" ["--spam", "--user=${env.imap.user}"];
} elsif allof (string :is "${label}" "ham", string :is "${in_junk}" "yes") {
  pipe :copy "nbmilter-report" ["--ham", "--user=${env.imap.user}"];
} elsif string :is "${label}" "ham" {
  # nbmilter knows the names of Trash, and learns nothing from a move there.
  pipe :copy "nbmilter-report" ["--ham", "--user=${env.imap.user}", "--moved-to=${env.imap.mailbox}"];
}
