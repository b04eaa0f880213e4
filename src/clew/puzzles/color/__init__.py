"""Graph coloring: the plain formulation in `coloring`, and faster ones beside it."""

from clew.puzzles.color.coloring import Coloring

__all__ = ["Coloring"]
