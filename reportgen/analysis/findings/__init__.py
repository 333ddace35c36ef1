"""Rules that point out what a reviewer should know."""
