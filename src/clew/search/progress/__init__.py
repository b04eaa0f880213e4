"""Tells how far a search is, and guesses how long it will take."""
