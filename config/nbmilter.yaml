# nbmilter's settings. `man nbmilter.yaml` lists them all; the lines below show the defaults.
# After a change: systemctl reload nbmilter, or send the daemon SIGHUP.

# Where the MTA finds the filter: inet:HOST:PORT or unix:PATH. A change needs a restart.
#listen: inet:127.0.0.1:8897

# Probabilities of spam. From threshold up a message is marked; from the others up it is also
# held or refused. `nbmilter evaluate --max-ham-loss 0.1%` recommends values for your mail.
#threshold: 0.95
#quarantine_threshold: off
#reject_threshold: off

# Only log what would have been held or refused.
#dry_run: false

# Put before the Subject of spam. Keep the quotes: "[SPAM]".
#subject_tag: ""

# The headers that nbmilter writes. It removes any that a message already has under these names, so beside
# rspamd, spamass-milter or amavis, choose others: X-Nbmilter, X-Nbmilter-Flag and X-Nbmilter-Status.
#verdict_header: X-Spam
#flag_header: X-Spam-Flag
#status_header: X-Spam-Status

# Clients whose mail is not scored, such as [192.0.2.0/24, "2001:db8::/32"].
#trusted_networks: []

# The names in your own verifier's Authentication-Results. `nbmilter doctor` prints the line.
#authentication_servers: []

# Addresses and domains in From. Allowing needs a verifier.
#allowed_from: []
#blocked_from: []

# Hold a login's spam past this many in an hour.
#outgoing_spam_limit: off

# How long `nbmilter history` knows who wrote to whom, and the text of refused or held mail; or off.
#history_days: 30

# Have the daemon train, such as every 1h. For a container, or any host without systemd's timer.
#train_every: off

# Prometheus metrics on 127.0.0.1, such as 9897. A change needs a restart.
#metrics_port: off
