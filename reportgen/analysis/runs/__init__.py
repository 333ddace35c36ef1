"""Rank runs, pool their seeds and follow their history, from their records alone."""
