"""Files and frames to batches of columns, and the rules for reading labels."""
