"""The record: its types, and how a saved one is opened."""
