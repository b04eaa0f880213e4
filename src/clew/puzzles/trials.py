"""Sampling without a count: make random trials, and keep those that give a solution."""

import random
from abc import abstractmethod
from typing import Any

from clew import Draws
from clew.models.formulation import table
from clew.problem import Path

BASE = 256
LEVELS = 7  # each picks a digit of the trial's number, so that workers can share them
WORD = (1 << 64) - 1
Number = tuple[int, int]  # how many digits, and their value


class Trials(Draws):
    """The solutions are those that succeed among a long series of trials, which a seed fixes."""

    def __init__(self, seed: Any) -> None:
        generator = random.Random(seed)
        self.key = table([generator.getrandbits(64), generator.getrandbits(64)], largest=WORD)

    @abstractmethod
    def succeeds(self, counter: int, notes: list[int] | None) -> bool:
        """Make the trial that uses the random words after `counter`, and add it to any `notes`."""

    def start(self) -> Number:
        return 0, 0

    def choices(self, state: Number) -> range:
        return range(BASE)

    def allows(self, state: Number, digit: int) -> bool:
        digits, number = self.extend(state, digit)
        return digits < LEVELS or self.succeeds(number << 8, None)

    def extend(self, state: Number, digit: int) -> Number:
        return state[0] + 1, state[1] * BASE + digit

    def is_solution(self, state: Number) -> bool:
        return state[0] == LEVELS

    def random_word(self, counter: int) -> int:
        return mixed(mixed(counter ^ self.key[0]) ^ self.key[1])

    def notes_of(self, path: Path) -> list[int]:
        state, notes = self.start(), list[int]()
        for digit in path:
            state = self.extend(state, digit)
        self.succeeds(state[1] << 8, notes)
        return notes


def mixed(word: int) -> int:
    """The output function of the SplitMix64 generator."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD
    return word ^ word >> 31
