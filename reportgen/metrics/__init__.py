"""The catalogue of metrics, by family."""
