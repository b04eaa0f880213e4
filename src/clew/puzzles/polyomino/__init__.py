"""Tiling a board with polyominoes."""

from clew.puzzles.polyomino.tiling import Polyomino

__all__ = ["Polyomino"]
