"""The figures, each drawn from a record alone."""
