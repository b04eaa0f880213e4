"""Graph coloring. Read `plain` first, and then `methods`, the table of the faster ways."""

from clew.puzzles.color.puzzle import Coloring

__all__ = ["Coloring"]
