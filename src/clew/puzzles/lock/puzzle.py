"""`Lock`, which tests a dial as early as it can, and its table of methods."""

from clew import Method, Portfolio
from clew.puzzles.lock.dials import Dialed
from clew.puzzles.lock.plain import OpenLock

Setting = tuple[int, int]  # how many dials are set, and their positions as the digits of a number


class Lock(Dialed, Portfolio):
    """Find the combination that opens a lock. Positions go from 0.

    A silent lock can be tested only with the last dial. One that `clicks` gives away each dial.
    Without a `combination`, a lock of a given size always has the same arbitrary one.

    >>> import clew
    >>> search = clew.Search(Lock(3, 60, combination=(17, 42, 8), clicks=True))
    >>> list(search.solutions()), search.stats.tests
    ([(17, 42, 8)], 180)
    """

    checkpoint_version = 1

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

    def methods(self) -> list[Method]:
        return [
            Method(
                "plain", every_combination, shown=lambda lock, _: not lock.clicks, compared=False
            ),
            Method("try every combination", every_combination),
            Method(
                "test the last dial",
                lambda lock: lock,
                fits=lambda lock: not lock.clicks,
                chosen=lambda lock, verb: True,
                compared=False,
            ),
            Method("listen for clicks", clicking, chosen=lambda lock, verb: lock.clicks),
        ]


class EveryCombination(Dialed, OpenLock):
    """The hooks of `plain.py`, with pictures. Wrong combinations are nodes, and not just tests."""

    def tree_widths(self) -> list[int]:
        return [self.positions] * self.dials


def every_combination(lock: Lock) -> EveryCombination:
    return EveryCombination(lock.dials, lock.positions, combination=lock.combination)


def clicking(lock: Lock) -> Lock:
    """The same lock, with dials that click."""
    if lock.clicks:
        return lock
    return Lock(lock.dials, lock.positions, combination=lock.combination, clicks=True)
