"""The classic puzzles, each an ordinary problem."""

from clew.puzzles.color.coloring import Coloring
from clew.puzzles.cycles import Cycles
from clew.puzzles.queens.board import Queens
from clew.puzzles.tour.walking import Tour

__all__ = ["Coloring", "Cycles", "Queens", "Tour"]
