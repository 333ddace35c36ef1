"""Optional links to other tools."""
