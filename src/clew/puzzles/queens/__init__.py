"""N-queens: the plain formulation in `board`, and faster ones for each verb beside it."""

from clew.puzzles.queens.board import Queens

__all__ = ["Queens"]
