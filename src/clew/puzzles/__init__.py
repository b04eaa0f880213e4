"""The classic puzzles, each an ordinary problem."""

from importlib import import_module
from typing import TYPE_CHECKING

from clew.puzzles.change import Change
from clew.puzzles.lock import Lock
from clew.puzzles.magic.square import MagicSquare
from clew.puzzles.maze.walking import Maze
from clew.puzzles.queens.board import Queens
from clew.puzzles.tiles.board import Tiles
from clew.puzzles.unscramble.letters import Unscramble

if TYPE_CHECKING:
    from clew.puzzles.color.coloring import Coloring
    from clew.puzzles.cover import read_cover
    from clew.puzzles.cycles import Cycles
    from clew.puzzles.polyomino.tiling import Polyomino
    from clew.puzzles.sudoku.grid import Sudoku, read_sudokus
    from clew.puzzles.tour.walking import Tour

_LAZY = {
    "Tour": "tour.walking",
    "Cycles": "cycles",
    "Coloring": "color.coloring",
    "Polyomino": "polyomino.tiling",
    "Sudoku": "sudoku.grid",
    "read_cover": "cover",
    "read_sudokus": "sudoku.grid",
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
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'clew.puzzles' has no attribute {name!r}")
        return getattr(import_module(f"clew.puzzles.{_LAZY[name]}"), name)
