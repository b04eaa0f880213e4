"""Sampling queens without counting them: shuffle the columns until no two queens attack.

Every order of the columns is as likely as any other, so every solution is too. Sixteen queens take
about a million shuffles, but most end at a clash within four rows.
"""

from typing import Any

from clew import Grid, Trusted
from clew.problem import Path
from clew.puzzles.queens.board import draw
from clew.puzzles.trials import WORD, Trials

SIZES = range(4, 33)  # for which five random bits can name a column


class Shuffles(Trials, Trusted):
    """A trial is a shuffle, which succeeds if it is peaceful. Its notes are its columns."""

    def __init__(self, n: int, seed: Any) -> None:
        super().__init__(seed)
        self.n = n

    def succeeds(self, counter: int, notes: list[int] | None) -> bool:
        free, left, right = (1 << self.n) - 1, 0, 0
        while True:
            counter += 1
            word = self.random_word(counter)
            for shift in range(0, 60, 5):
                column = word >> shift & 31
                if not free >> column & 1:  # so draw again
                    continue
                bit = 1 << column
                if bit & (left | right):
                    return False
                if notes is not None:
                    notes.append(column)
                free, left, right = free ^ bit, (left | bit) << 1 & WORD, (right | bit) >> 1
                if not free:
                    return True

    def solution(self, path: Path) -> tuple[int, ...]:
        return tuple(self.notes_of(path))

    def picture(self, path: Path) -> Grid:
        return draw(self.n, enumerate(self.solution(path)))
