"""A combination lock. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.lock.puzzle import Lock

__all__ = ["Lock"]
