"""The plain search on a purse, and the same without its one test."""

from clew.puzzles.change.plain import MakeChange, Owing
from clew.puzzles.change.purse import Purse


class NeverOverpay(Purse, MakeChange):
    """The hooks of `plain.py`, with pictures and the usual form of solution."""


class AnyNumbers(NeverOverpay):
    """Generate and test: adds up only when every coin has its number."""

    def allows(self, state: Owing, number: int) -> bool:
        return True

    def is_solution(self, state: Owing) -> bool:
        at, left, _ = state
        return at == len(self.coins) and left == 0

    def tree_widths(self) -> list[int]:
        return [supply + 1 for supply in self.supply]
