"""The classic puzzles, each an ordinary problem. A command loads only the one that it needs.

Each is a package. Its `plain.py` is the textbook formulation, each faster method has a file of its
own, and one table, `methods()`, says when each is chosen.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clew.puzzles.change import Change
    from clew.puzzles.color import Coloring
    from clew.puzzles.cover import read_cover
    from clew.puzzles.cycles import Cycles
    from clew.puzzles.lock import Lock
    from clew.puzzles.magic import MagicSquare
    from clew.puzzles.maze import Maze
    from clew.puzzles.polyomino import Polyomino
    from clew.puzzles.queens import Queens
    from clew.puzzles.sudoku import Sudoku, read_sudokus, solve_sudokus
    from clew.puzzles.tiles import Tiles
    from clew.puzzles.tour import Tour
    from clew.puzzles.unscramble import Unscramble

_LAZY = {
    "Change": "change",
    "Coloring": "color",
    "Cycles": "cycles",
    "Lock": "lock",
    "MagicSquare": "magic",
    "Maze": "maze",
    "Polyomino": "polyomino",
    "Queens": "queens",
    "Sudoku": "sudoku",
    "Tiles": "tiles",
    "Tour": "tour",
    "Unscramble": "unscramble",
    "read_cover": "cover",
    "read_sudokus": "sudoku",
    "solve_sudokus": "sudoku",
}

__all__ = [
    "Change",
    "Coloring",
    "Cycles",
    "Lock",
    "MagicSquare",
    "Maze",
    "Polyomino",
    "Queens",
    "Sudoku",
    "Tiles",
    "Tour",
    "Unscramble",
    "read_cover",
    "read_sudokus",
    "solve_sudokus",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'clew.puzzles' has no attribute {name!r}")
        return getattr(import_module(f"clew.puzzles.{_LAZY[name]}"), name)
