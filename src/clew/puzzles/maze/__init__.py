"""Mazes: the plain formulation in `walking`, faster ones beside it, and the file readers."""

from clew.puzzles.maze.walking import Maze

__all__ = ["Maze"]
