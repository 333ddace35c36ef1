"""How numbers, labels and names are written."""
