"""Magic squares: the plain formulation in `square`, and faster ones beside it."""

from clew.puzzles.magic.square import MagicSquare

__all__ = ["MagicSquare"]
