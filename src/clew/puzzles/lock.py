"""A combination lock: generate-and-test at its plainest, and what one clue saves."""

import random
from collections.abc import Iterable

from clew.problem import Path, Problem
from clew.results import InputError
from clew.scene import Cell, Color, Grid

MAX_DIALS, MAX_POSITIONS = 1000, 1_000_000
Setting = tuple[int, int]  # how many dials are set, and their positions as the digits of a number


class Lock(Problem):
    """Find the combination that opens a lock. Positions go from 0.

    A silent lock can be tested only with the last dial. One that `clicks` gives away each dial.
    Without a `combination`, a lock of a given size always has the same arbitrary one.

    >>> import clew
    >>> search = clew.Search(Lock(3, 60, combination=(17, 42, 8), clicks=True))
    >>> list(search.solutions()), search.stats.tests
    ([(17, 42, 8)], 180)
    """

    def __init__(
        self,
        dials: int = 3,
        positions: int = 60,
        *,
        combination: Iterable[int] | None = None,
        clicks: bool = False,
    ) -> None:
        self.combination = checked_combination(dials, positions, combination)
        self.dials, self.positions, self.clicks = int(dials), int(positions), clicks
        self.secret = 0
        for position in self.combination:
            self.secret = self.secret * self.positions + position

    def start(self) -> Setting:
        return 0, 0

    def choices(self, state: Setting) -> range:
        return range(self.positions if state[0] < self.dials else 0)

    def allows(self, state: Setting, position: int) -> bool:
        dial, number = state
        if self.clicks:
            return position == self.combination[dial]
        return dial + 1 < self.dials or number * self.positions + position == self.secret

    def extend(self, state: Setting, position: int) -> Setting:
        dial, number = state
        return dial + 1, number * self.positions + position

    def is_solution(self, state: Setting) -> bool:
        dial, number = state
        return dial == self.dials and number == self.secret

    def picture(self, path: Path) -> Grid:
        labels = {(0, dial): "?" for dial in range(self.dials)}
        labels |= {(0, dial): str(position) for dial, position in enumerate(path)}
        tells = self.clicks or tuple(path) == self.combination
        colors: dict[Cell, Color] = {
            (0, dial): "finish" if tells and position == self.combination[dial] else "visited"
            for dial, position in enumerate(path)
        }
        return Grid(1, self.dials, labels, colors)

    def state_label(self, path: Path) -> str:
        return f"{len(path)} of {self.dials} dials set"

    def ladder(self) -> dict[str, Problem]:
        size, combination = (self.dials, self.positions), self.combination
        return {
            "try every combination": EveryCombination(*size, combination=combination),
            "listen for clicks": Lock(*size, combination=combination, clicks=True),
        }


class EveryCombination(Lock):
    """A silent lock whose wrong combinations are nodes too, and not just tests that fail."""

    def allows(self, state: Setting, position: int) -> bool:
        return True

    def tree_widths(self) -> list[int]:
        return [self.positions] * self.dials


def checked_combination(dials: int, positions: int, given: Iterable[int] | None) -> tuple[int, ...]:
    for name, number, most in ("dials", dials, MAX_DIALS), ("positions", positions, MAX_POSITIONS):
        if not hasattr(number, "__index__") or not 1 <= number <= most:
            raise InputError(f"the number of {name} must be from 1 to {most:,}, not {number!r}")
    if given is None:
        chance = random.Random(0)
        return tuple(int(chance.random() * positions) for _ in range(dials))
    combination = tuple(given)
    if len(combination) != dials:
        raise InputError(f"the combination has {len(combination)} numbers, for {dials} dials")
    for position in combination:
        if not hasattr(position, "__index__") or not 0 <= position < positions:
            raise InputError(f"{position!r} is not on a dial, which goes from 0 to {positions - 1}")
    return tuple(map(int, combination))
