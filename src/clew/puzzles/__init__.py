"""The classic puzzles, each an ordinary problem."""

from clew.puzzles.change import Change
from clew.puzzles.color.coloring import Coloring
from clew.puzzles.cycles import Cycles
from clew.puzzles.lock import Lock
from clew.puzzles.magic.square import MagicSquare
from clew.puzzles.maze.walking import Maze
from clew.puzzles.queens.board import Queens
from clew.puzzles.tiles.board import Tiles
from clew.puzzles.tour.walking import Tour
from clew.puzzles.unscramble.letters import Unscramble

__all__ = [
    "Change",
    "Coloring",
    "Cycles",
    "Lock",
    "MagicSquare",
    "Maze",
    "Queens",
    "Tiles",
    "Tour",
    "Unscramble",
]
