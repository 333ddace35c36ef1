"""Practice problems."""
