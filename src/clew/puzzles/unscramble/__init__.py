"""Anagrams: the plain formulation in `letters`, and a faster one in `phrases`."""

from clew.puzzles.unscramble.letters import Unscramble

__all__ = ["Unscramble"]
