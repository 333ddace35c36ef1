"""The part of a record that describes the scores."""
