"""Sampling queens without counting them: shuffle the columns until no two queens attack.

Every order of the columns is as likely as any other, so every solution is too. Sixteen queens take
about a million shuffles, but most end at a clash within four rows.
"""

import random
from typing import Any

from clew import Draws, Grid, Trusted
from clew.models.formulation import table
from clew.problem import Path
from clew.puzzles.queens.board import draw

SIZES = range(4, 33)  # for which five random bits can name a column
BASE = 256
LEVELS = 7  # each picks a digit of the shuffle's number, so that workers can share them
WORD = (1 << 64) - 1
Number = tuple[int, int]  # how many digits, and their value


class Shuffles(Draws, Trusted):
    """The solutions are the peaceful ones among a long series of shuffles, which a seed fixes."""

    def __init__(self, n: int, seed: Any) -> None:
        self.n = n
        generator = random.Random(seed)
        self.key = table([generator.getrandbits(64), generator.getrandbits(64)], largest=WORD)

    def start(self) -> Number:
        return 0, 0

    def choices(self, state: Number) -> range:
        return range(BASE)

    def allows(self, state: Number, digit: int) -> bool:
        digits, number = self.extend(state, digit)
        return digits < LEVELS or self.shuffle(number, None)

    def extend(self, state: Number, digit: int) -> Number:
        return state[0] + 1, state[1] * BASE + digit

    def is_solution(self, state: Number) -> bool:
        return state[0] == LEVELS

    def shuffle(self, number: int, board: list[int] | None) -> bool:
        """Whether the shuffle of that number is peaceful. It puts its columns on any `board`."""
        free, left, right = (1 << self.n) - 1, 0, 0
        counter = number << 8
        while True:
            counter += 1
            word = mixed(mixed(counter ^ self.key[0]) ^ self.key[1])
            for shift in range(0, 60, 5):
                column = word >> shift & 31
                if not free >> column & 1:  # so draw again
                    continue
                bit = 1 << column
                if bit & (left | right):
                    return False
                if board is not None:
                    board.append(column)
                free, left, right = free ^ bit, (left | bit) << 1 & WORD, (right | bit) >> 1
                if not free:
                    return True

    def solution(self, path: Path) -> tuple[int, ...]:
        state, board = self.start(), list[int]()
        for digit in path:
            state = self.extend(state, digit)
        self.shuffle(state[1], board)
        return tuple(board)

    def picture(self, path: Path) -> Grid:
        return draw(self.n, enumerate(self.solution(path)))


def mixed(word: int) -> int:
    """The output function of the SplitMix64 generator."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD
    return word ^ word >> 31
