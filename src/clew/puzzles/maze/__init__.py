"""Paths through mazes. Read `plain` first, and then `methods`, the table of the faster ways."""

from clew.puzzles.maze.walking import Maze

__all__ = ["Maze"]
