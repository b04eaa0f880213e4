"""Readers of the files that people keep their puzzles in."""
