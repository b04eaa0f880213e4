"""Constraints over variables with finite domains."""
