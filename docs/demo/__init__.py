"""Shows nbmilter at work in a scratch folder. All the mail in and from this package is made up."""
