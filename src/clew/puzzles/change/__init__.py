"""Making change. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.change.puzzle import Change

__all__ = ["Change"]
