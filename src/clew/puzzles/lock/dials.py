"""What every formulation of the lock shares: its dials, and their picture."""

import random
from collections.abc import Iterable

from clew import Grid, InputError, Problem
from clew.problem import Path
from clew.scene import Cell, Color

MAX_DIALS, MAX_POSITIONS = 1000, 1_000_000


class Dialed(Problem):
    """A lock of a given size. A choice is the position of its next dial."""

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
        self.secret = 0  # the combination as the digits of a number
        for position in self.combination:
            self.secret = self.secret * self.positions + position

    def picture(self, path: Path) -> Grid:
        labels = {(0, dial): "?" for dial in range(self.dials)}
        labels |= {(0, dial): str(position) for dial, position in enumerate(path)}
        tells = self.clicks or tuple(path) == self.combination
        colors: dict[Cell, Color] = {
            (0, dial): "finish" if tells and position == self.combination[dial] else "visited"
            for dial, position in enumerate(path)
        }
        grid = Grid(1, self.dials, labels, colors)
        if self.clicks and path:
            grid.caption = "It clicks." if colors[0, len(path) - 1] == "finish" else "No click."
        elif len(path) == self.dials and not tells:
            grid.caption, grid.ending = "The lock stays shut.", "That is not the combination."
        return grid

    def state_label(self, path: Path) -> str:
        return f"{len(path)} of {self.dials} dials set"


def checked_combination(dials: int, positions: int, given: Iterable[int] | None) -> tuple[int, ...]:
    """The given combination if it fits the dials, or an arbitrary one if none is given."""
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
