dnl For /etc/mail/sendmail.mc, before the MAILER lines.
dnl With no F= flag, mail is accepted while nbmilter is down.
dnl Sendmail is quicker over a unix socket, which mta.md in the manual describes.
INPUT_MAIL_FILTER(`nbmilter', `S=inet:8897@127.0.0.1, T=C:10s;S:30s;R:30s;E:1m')dnl
