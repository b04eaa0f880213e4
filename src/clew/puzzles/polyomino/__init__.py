"""Tiling a board with polyominoes."""
