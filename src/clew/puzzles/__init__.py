"""The classic puzzles, each an ordinary problem."""

from clew.puzzles.queens.board import Queens

__all__ = ["Queens"]
