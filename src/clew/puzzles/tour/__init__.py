"""Tours: the plain formulation in `walking`, and faster ones beside it."""

from clew.puzzles.tour.walking import Tour

__all__ = ["Tour"]
