"""What every formulation of change shares: the coins, and how a payment is shown."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

from clew import Grid, InputError, Problem
from clew.problem import Path

US_COINS = 1, 5, 10, 25, 50, 100
MAX_DIGITS, MAX_COINS = 100, 10_000
ALL_DRAWN = 12  # of more kinds of coin, a picture has only those that are used
Coins = Iterable[int] | Mapping[int, int | None]


class Handful(tuple[tuple[int, int], ...]):
    """Pairs of a coin and how many of it, the largest coin first."""

    def __str__(self) -> str:
        return " + ".join(map(term, self)) or "no coins"


@lru_cache(1 << 14)  # a listing prints the same few over and over
def term(pair: tuple[int, int]) -> str:
    return f"{pair[1]} x {pair[0]}"


class Purse(Problem):
    """An amount, and the coins that could help to pay it, from the largest."""

    def __init__(self, amount: int = 100, coins: Coins = US_COINS) -> None:
        self.amount = whole("the amount", amount, least=0)
        self.purse = usable(self.amount, coins)
        self.coins, self.supply = [*self.purse], [*self.purse.values()]

    def numbers(self, path: Path) -> Sequence[int]:
        """How many of each coin a path has taken."""
        return path

    def solution(self, path: Path) -> Handful:
        numbers = self.numbers(path)
        return Handful(compress(zip(self.coins, numbers, strict=False), numbers))

    def picture(self, path: Path) -> Grid:
        numbers = dict(self.solution(path))
        shown = self.coins if len(self.coins) <= ALL_DRAWN else numbers
        rows: list[list[Any]] = [
            [numbers.get(coin, 0), "x", coin, "=", numbers.get(coin, 0) * coin] for coin in shown
        ]
        rows.append(["left", "", "", "=", left := self.amount - sum(row[-1] for row in rows)])
        labels = {(r, c): str(item) for r, row in enumerate(rows) for c, item in enumerate(row)}
        grid, decided = Grid(len(rows), 5, labels), len(self.numbers(path))
        if left and path:
            grid.caption = grid.ending = self.objection(left, self.coins[decided:])
            for r in (r for r, coin in enumerate(shown) if coin == self.coins[decided - 1]):
                color = "conflict" if grid.caption else "current"
                grid.colors = {(r, c): color for c in range(5)}
        return grid

    def objection(self, left: int, smaller: list[int]) -> str:
        """Why the coins that are still to be decided plainly cannot pay what is left."""
        if left < 0:
            return f"That is {-left} too much."
        if not smaller:
            return f"No coin is left to pay the last {left}."
        fewest = -(-left // smaller[0])
        is_hopeless = left % math.gcd(*smaller) or fewest * smaller[-1] > left
        return f"The smaller coins cannot make {left}." if is_hopeless else ""

    def state_label(self, path: Path) -> str:
        return f"{self.amount - sum(coin * number for coin, number in self.solution(path))} to pay"

    def label(self, path: Path) -> str:
        return f"{path[-1]} x {self.coins[len(path) - 1]}"


def whole(name: str, number: Any, least: int) -> int:
    """The number as an int, if it is one and within bounds."""
    if not hasattr(number, "__index__") or number < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {number!r}")
    if number >= 10**MAX_DIGITS:
        raise InputError(f"{name} is over the limit of {MAX_DIGITS} digits")
    return int(number)


def usable(amount: int, coins: Coins) -> dict[int, int]:
    """How many of each coin could be used, from the largest coin, without those that cannot."""
    if not isinstance(coins, Mapping):
        values = list(coins)
        coins = dict.fromkeys(values)
        if len(coins) < len(values):
            raise InputError("a coin is repeated: give each once, with its supply if it is limited")
    if len(coins) > MAX_COINS:
        raise InputError(f"there are more than {MAX_COINS:,} kinds of coin")
    purse = {}
    for value, supply in coins.items():
        coin = whole("a coin", value, least=1)
        limit = amount if supply is None else whole("a coin's supply", supply, least=0)
        purse[coin] = min(limit, amount // coin)
    return {coin: purse[coin] for coin in sorted(purse, reverse=True) if purse[coin]}
