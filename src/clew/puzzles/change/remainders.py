"""Prunes by the remainder: a number of coins must leave what the smaller coins might pay."""

import math
from itertools import accumulate
from typing import Any

from clew.puzzles.change.purse import US_COINS, Coins, Purse


class Payable(Purse):
    """A state is which coin is next, and the amount left. Equal ones are counted together."""

    merge = True

    def __init__(self, amount: int = 100, coins: Coins = US_COINS) -> None:
        super().__init__(amount, coins)
        # What the coins after each one are worth together, and what divides all of them.
        later = [*self.purse.items()][:0:-1]
        self.worth = [*accumulate((coin * number for coin, number in later), initial=0)][::-1]
        self.divisor = [*accumulate((coin for coin, _ in later), math.gcd, initial=0)][::-1]

    def start(self) -> Any:
        return 0, self.amount

    def choices(self, state: Any) -> range:
        most, least = self.limits(state)
        return range(most, least - 1, -1)

    def limits(self, state: Any) -> tuple[int, int]:
        """The most of the next coin that fit, and the least that leave no more than the rest."""
        at, left = state[:2]
        if at == len(self.coins):
            return -1, 0
        coin = self.coins[at]
        return min(self.supply[at], left // coin), max(0, -((self.worth[at] - left) // coin))

    def allows(self, state: Any, number: int) -> bool:
        at, left = state[0], state[1] - number * self.coins[state[0]]
        if at + 1 == len(self.coins):
            return True  # `choices` has left nothing
        fewest = -(-left // self.coins[at + 1])  # and even the smallest coins must not overpay
        return bool(left % self.divisor[at] == 0 and fewest * self.coins[-1] <= left)

    def extend(self, state: Any, number: int) -> Any:
        at, left = state
        return at + 1, left - number * self.coins[at]

    def is_solution(self, state: Any) -> bool:
        return bool(state[1] == 0)

    def work(self) -> int:
        """At most how many choices a merged count tries."""
        total, states, unit = 0, 1, 0
        for coin, supply, worth in zip(self.coins, self.supply, self.worth, strict=False):
            total += (states := states * (1 + min(supply, worth // coin)))
            unit = math.gcd(unit, coin)
            states = min(states, 1 + min(self.amount, worth) // unit)
        return total


class Unmerged(Payable):
    """The same tree, with every path walked."""

    merge = False


class Priced(Payable):
    """The state also has the number of coins taken, which is the cost."""

    def start(self) -> tuple[int, int, int]:
        return 0, self.amount, 0

    def extend(self, state: tuple[int, int, int], number: int) -> tuple[int, int, int]:
        at, left, taken = state
        return at + 1, left - number * self.coins[at], taken + number

    def cost(self, state: tuple[int, int, int]) -> int:
        return state[2]

    def bound(self, state: tuple[int, int, int]) -> int:
        """Pay with the largest coins that there are, as if the last could be cut."""
        first, left, taken = state
        for at in range(first, len(self.coins)):
            coin, supply = self.coins[at], self.supply[at]
            if coin * supply >= left:
                return taken - -left // coin
            left, taken = left - coin * supply, taken + supply
        return taken
