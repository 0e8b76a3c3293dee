"""Measures nbmilter beside other filters, on public mail. docs/speed.md describes the method."""
