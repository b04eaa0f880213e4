"""Finds the first way and the fewest coins, by trying only numbers near the greedy one."""

from typing import Any

from clew.puzzles.change.remainders import Unmerged


class NearlyGreedy(Unmerged):
    """Keeps the first solution and the first of the fewest, and few others.

    Among any c smaller coins, some add up to a multiple of the coin c, and can be traded for at
    most d of it, where d is the next coin. So it never pays to hold back more than d.
    """

    revisit = False

    def choices(self, state: Any) -> range:
        at, (most, least) = state[0], self.limits(state)
        if at + 1 < len(self.coins):
            least = max(least, most - self.coins[at + 1])
        return range(most, least - 1, -1)


class Fewest(NearlyGreedy):
    """Branch and bound. The state also has the number of coins taken."""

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
