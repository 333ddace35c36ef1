"""Counts to a record."""
