dnl For /etc/mail/sendmail.mc, before the MAILER lines. nbmilter.yaml needs the same socket:
dnl   listen: unix:/run/nbmilter/milter.sock
dnl With no F= flag, mail is accepted while nbmilter is down.
INPUT_MAIL_FILTER(`nbmilter', `S=unix:/run/nbmilter/milter.sock, T=C:10s;S:30s;R:30s;E:1m')dnl
