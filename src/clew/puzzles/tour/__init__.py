"""Tours of boards and graphs. Read `plain` first, and then `methods`, the table of faster ways."""

from clew.puzzles.tour.puzzle import Tour

__all__ = ["Tour"]
