"""The simple cycles of a graph. Read `plain.py` first, and then the table in `puzzle.py`."""

from clew.puzzles.cycles.puzzle import Cycles

__all__ = ["Cycles"]
