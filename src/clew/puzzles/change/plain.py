"""Making change, as in a textbook. Copy this file and run it."""

import clew

Owing = tuple[int, int, int]  # which coin is next, the amount left, and the coins used


class MakeChange(clew.Problem):
    """Pay an amount exactly. A choice is how many to take of the next coin."""

    def __init__(self, amount: int, coins: list[int], supply: list[int]) -> None:
        self.amount, self.coins, self.supply = amount, coins, supply

    def start(self) -> Owing:
        return 0, self.amount, 0

    def choices(self, state: Owing) -> range:
        at, _, _ = state
        if at == len(self.coins):
            return range(0)
        return range(self.supply[at], -1, -1)  # the most first

    def allows(self, state: Owing, number: int) -> bool:
        at, left, _ = state
        return number * self.coins[at] <= left

    def extend(self, state: Owing, number: int) -> Owing:
        at, left, used = state
        return at + 1, left - number * self.coins[at], used + number

    def is_solution(self, state: Owing) -> bool:
        _, left, _ = state
        return left == 0

    def cost(self, state: Owing) -> int:
        _, _, used = state
        return used


if __name__ == "__main__":
    change = MakeChange(30, coins=[25, 10, 1], supply=[1, 3, 30])
    print(clew.count(change), clew.best(change))
