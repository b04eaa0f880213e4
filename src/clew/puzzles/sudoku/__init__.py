"""Sudoku, from 4 by 4 to 16 by 16."""
