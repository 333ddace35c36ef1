"""Intervals and tests: the only owner of uncertainty."""
