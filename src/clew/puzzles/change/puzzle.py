"""`Change`, and its table of methods."""

from collections.abc import Iterable
from typing import Any

from clew import InputError, Method, Portfolio, Problem
from clew.engine.variants import Affordable
from clew.puzzles.change.brute_force import AnyNumbers, NeverOverpay
from clew.puzzles.change.greedy import Fewest, NearlyGreedy
from clew.puzzles.change.halving import Halving
from clew.puzzles.change.purse import Purse
from clew.puzzles.change.remainders import Payable, Priced, Unmerged

MAX_CHOICES = 10_000_000
MOST_SHOWN = 100  # coins, for which the explorer shows the plain search
MERGING = "count", "sample"  # the verbs that gain by merging
COSTLESS = "count", "solve", "solutions", "sample"


class Change(Payable, Portfolio):
    """Pay an amount exactly. A choice is how many to take of the next coin, from the largest.

    `coins` has their values, or maps each value to its supply, where None means no limit.

    >>> import clew
    >>> clew.count(Change(100)), clew.count(Change(100, {25: 4, 10: 5, 5: None}))
    (293, 22)
    >>> clew.best(Change(30, [1, 10, 25]))
    Best(solution=((10, 3),), cost=3)
    """

    checkpoint_version = 1

    def methods(self) -> list[Method]:
        return [
            Method(
                "plain",
                lambda p: exhaustive(p, NeverOverpay),
                shown=lambda p, goal: sum(p.supply) <= MOST_SHOWN,
                compared=False,
            ),
            Method("any number of each coin", lambda p: exhaustive(p, AnyNumbers)),
            Method("never overpay", lambda p: exhaustive(p, NeverOverpay)),
            Method(
                "leave what can be paid", listing, COSTLESS, chosen=lambda p, v: v == "solutions"
            ),
            Method(
                "merge equal remainders", lambda p: p, COSTLESS, chosen=lambda p, v: v in MERGING
            ),
            Method(
                "merge equal remainders",
                priced,
                ["tally"],
                chosen=lambda p, v: True,
                compared=False,
            ),
            Method("binary digits", halving, COSTLESS, chosen=halving_pays),
            Method(
                "nearly greedy",
                lambda p: greedy(p, NearlyGreedy, "solve"),
                ["solve"],
                chosen=lambda p, verb: True,
                compared=False,
            ),
            Method(
                "branch and bound",
                lambda p: greedy(p, Fewest, "best"),
                ["best"],
                chosen=lambda p, verb: True,
                compared=False,
            ),
        ]

    def up_to_cost(self, max_cost: Any) -> Problem:
        return Affordable(priced(self), max_cost)


def priced(change: Change) -> Priced:
    check_width(change.supply[:-1], "a search by the number of coins")
    return Priced(change.amount, change.purse)


def exhaustive(change: Change, kind: type[Purse]) -> Purse:
    check_width(change.supply, "the plain search")
    return kind(change.amount, change.purse)


def listing(change: Change) -> Purse:
    check_width(change.supply[:-1], "list")  # the last coin has to pay what is left
    return Unmerged(change.amount, change.purse)


def greedy(change: Change, kind: type[Purse], verb: str) -> Purse:
    check_width(map(min, change.supply, change.coins[1:]), verb)
    return kind(change.amount, change.purse)


def halving(change: Change) -> Halving:
    return Halving(change.amount, change.purse)


def halving_pays(change: Change, verb: str) -> bool:
    return verb in MERGING and halving(change).work() < change.work()


def check_width(numbers: Iterable[int], who: str) -> None:
    """Refuse a search that has too many choices at one node."""
    if max(numbers, default=0) > MAX_CHOICES:
        raise InputError(
            f"{who} would try over {MAX_CHOICES:,} numbers of one coin; count and sample need not"
        )
