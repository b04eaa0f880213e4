"""The classic puzzles, each an ordinary problem. A command loads only the one that it needs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clew.puzzles.change import Change
    from clew.puzzles.color.coloring import Coloring
    from clew.puzzles.cover import read_cover
    from clew.puzzles.cycles import Cycles
    from clew.puzzles.lock import Lock
    from clew.puzzles.magic.square import MagicSquare
    from clew.puzzles.maze.walking import Maze
    from clew.puzzles.polyomino.tiling import Polyomino
    from clew.puzzles.queens.board import Queens
    from clew.puzzles.sudoku.grid import Sudoku, read_sudokus
    from clew.puzzles.tiles.board import Tiles
    from clew.puzzles.tour.walking import Tour
    from clew.puzzles.unscramble.letters import Unscramble

_LAZY = {
    "Change": "change",
    "Coloring": "color.coloring",
    "Cycles": "cycles",
    "Lock": "lock",
    "MagicSquare": "magic.square",
    "Maze": "maze.walking",
    "Polyomino": "polyomino.tiling",
    "Queens": "queens.board",
    "Sudoku": "sudoku.grid",
    "Tiles": "tiles.board",
    "Tour": "tour.walking",
    "Unscramble": "unscramble.letters",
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
