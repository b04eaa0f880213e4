"""Polyomino tilings. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.polyomino.puzzle import Polyomino

__all__ = ["Polyomino"]
