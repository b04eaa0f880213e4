"""Sudoku. Read `plain.py` first, and then the table of methods in `puzzle.py`."""

from clew.puzzles.sudoku.many import solve_sudokus
from clew.puzzles.sudoku.puzzle import Sudoku, read_sudokus

__all__ = ["Sudoku", "read_sudokus", "solve_sudokus"]
