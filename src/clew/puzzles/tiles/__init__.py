"""Edge matching: the plain formulation in `board`, with its reader and a faster search."""

from clew.puzzles.tiles.board import Tiles

__all__ = ["Tiles"]
