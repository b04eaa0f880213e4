"""Exact cover. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.cover.puzzle import read_cover

__all__ = ["read_cover"]
