"""Finds the first way and the fewest coins, by trying only numbers near the greedy one."""

from typing import Any

from clew.puzzles.change.remainders import Priced, Unmerged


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


class Fewest(NearlyGreedy, Priced):
    """Branch and bound among those."""
