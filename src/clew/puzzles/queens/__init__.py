"""N-queens. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.queens.puzzle import Queens

__all__ = ["Queens"]
