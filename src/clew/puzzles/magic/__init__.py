"""Magic squares. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.magic.puzzle import MagicSquare

__all__ = ["MagicSquare"]
