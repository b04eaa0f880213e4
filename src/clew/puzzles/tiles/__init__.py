"""Edge matching. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.tiles.puzzle import Tiles

__all__ = ["Tiles"]
