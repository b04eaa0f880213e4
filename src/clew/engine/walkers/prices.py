"""What the walkers that compare states by price share.

A state's price is its cost if it is a solution, and else its bound. A path is the number of each of
its choices, among all that `choices` offered.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from operator import le
from typing import Any, NamedTuple

from clew.engine.task import Incumbent
from clew.engine.walkers.moves import Link, MoveGenerator, unwind
from clew.engine.wrappers import hashable, kept
from clew.problem import State
from clew.results import ProblemError

Numbers = tuple[int, ...]
Amounts = tuple[Any, ...]
NO_CEILING = Incumbent(None, False)


class Pricing(NamedTuple):
    """Which hooks a search calls."""

    cost: bool
    bound: bool
    amounts: int | None  # how many `dominance` gives, or None if a state is its own key


class Found(NamedTuple):
    """A solution."""

    numbers: Numbers
    cost: Any


def is_under(price: Any, ceiling: Incumbent) -> bool:
    cost, ties = ceiling
    return cost is None or bool(price < cost or (ties and price == cost))


def covers(one: Amounts, other: Amounts) -> bool:
    return all(map(le, one, other))


def dominance_of(told: Any, count: int | None = None) -> tuple[Hashable, Amounts]:
    """What the hook has returned, if it is well formed."""
    is_pair = isinstance(told, tuple | list) and len(told) == 2
    if not (is_pair and isinstance(told[1], tuple | list)):
        raise ProblemError(f"dominance returned {told!r}, not a key and a tuple of amounts")
    if count not in (None, len(told[1])):
        raise ProblemError(f"dominance gave {len(told[1])} amounts, but {count} for the start")
    return hashable(told[0], "dominance"), tuple(map(kept, told[1]))


class Pricer:
    """Calls the hooks in Python, as `keys/pricing.py` does in compiled code."""

    def __init__(self, move_generator: MoveGenerator, pricing: Pricing) -> None:
        self.move_generator, self.pricing = move_generator, pricing
        self.problem, self.root = move_generator.problem, move_generator.root
        self.beyond: Any = None  # the least price that was not under the ceiling
        self.link: Any = None  # of the state whose hooks are running, for error messages

    def bound(self, state: State) -> Any:
        return kept(self.problem.bound(state)) if self.pricing.bound else 0

    def is_open(self, bound: Any, ceiling: Incumbent) -> bool:
        return not self.pricing.bound or is_under(bound, ceiling)

    def offers(self, state: State, ceiling: Incumbent) -> Iterator[tuple[int, State, Any]]:
        """The label, state and price of each child under the ceiling. A label is twice the number
        of the choice, plus 1 for a solution."""
        generator, first = self.move_generator, self.move_generator.tests + 1
        for _, child, _, solved in generator.moves(state):
            if solved:
                price = kept(self.problem.cost(child)) if self.pricing.cost else 0
            else:
                price = self.bound(child)
            if is_under(price, ceiling) if solved else self.is_open(price, ceiling):
                yield 2 * (generator.tests - first) + bool(solved), child, price
            elif self.beyond is None or price < self.beyond:
                self.beyond = price
        generator.trying = ()

    def key(self, state: State) -> tuple[Hashable, Amounts]:
        if self.pricing.amounts is None:
            return hashable(
                state, "merge = True" if self.problem.revisit else "revisit = False"
            ), ()
        return dominance_of(self.problem.dominance(state), self.pricing.amounts)


def numbers_of(link: Link) -> Numbers:
    """The path of a link in Python, which is the parent's link and a label."""
    return tuple(label >> 1 for label in unwind(link))
