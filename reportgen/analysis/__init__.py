"""Measure a settled dataset, draw conclusions, and assemble the record."""
