"""Anagrams. Read `plain.py` first, and then the table of methods in `letters.py`."""

from clew.puzzles.unscramble.letters import Unscramble

__all__ = ["Unscramble"]
