"""Batches to counts: the last stage that sees rows."""
