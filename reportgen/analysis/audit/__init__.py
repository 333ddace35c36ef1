"""Refuse a saved record whose figures contradict its counts, or its verdicts its figures.

Only what holds under every method is checked, so that a record stays valid when a method improves.
"""
