"""Decide, once and on the merged counts, what the labels and the scores mean."""
