"""Which column plays which role, and its cells as labels and numbers."""
