"""Sudoku, from 4 by 4 to 16 by 16."""

from clew.puzzles.sudoku.grid import Sudoku, read_sudokus

__all__ = ["Sudoku", "read_sudokus"]
