require ["fileinto", "mailbox"];

# Held mail comes here only once the postmaster has released it.
# If you rename either header in nbmilter.yaml, rename it here: a sender could write the old one.
if allof (header :is "X-Spam-Flag" "YES",
          not header :matches "X-Spam-Status" "Yes, * action=quarantine") {
  fileinto :create "Junk";
  stop;
}
