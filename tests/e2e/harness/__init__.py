"""Drives a built nbmilter from outside, beside private copies of the real servers."""
