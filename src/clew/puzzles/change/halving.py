"""Counts the ways to pay a large amount, in work that grows with its digits."""

from clew.problem import Path
from clew.puzzles.change.purse import Coins, Purse

# Which coin is next, the amount left, the place of the digit, and a flag for each coin whose
# digits so far exceed its supply's.
Halved = tuple[int, int, int, int]


class Halving(Purse):
    """Chooses the numbers of coins a binary digit at a time, from the lowest.

    Once every coin has its digit, what is left must be even, and is halved. So the remainders at
    one depth differ by less than twice the sum of the coins, however large the amount. That sum
    is made smaller by taking a coin such as 100 as four of 25.
    """

    merge = True

    def __init__(self, amount: int, coins: Coins) -> None:
        super().__init__(amount, coins)
        self.places = amount.bit_length() if self.coins else 0
        self.last = len(self.coins) - 1
        self.parts: list[tuple[int, int, int, int]] = []
        self.flags = 1  # one for each coin whose supply can run out
        for coin, supply in self.purse.items():
            twos, scarce = (coin & -coin).bit_length() - 1, supply < amount // coin
            self.parts.append((coin >> twos, twos, supply << twos, self.flags * scarce))
            self.flags <<= scarce

    def start(self) -> Halved:
        return 0, self.amount, 0, 0

    def choices(self, state: Halved) -> range:
        at, left, place, over = state
        if place == self.places:
            return range(0)
        odd, twos, supply, flag = self.parts[at]
        room = supply >> place
        fits = place >= twos and odd <= left and room > (1 if over & flag else 0)
        if at < self.last:
            return range(1 + fits)
        return range(left & 1, 1 + (left & 1 & fits))

    def extend(self, state: Halved, digit: int) -> Halved:
        at, left, place, over = state
        odd, _, supply, flag = self.parts[at]
        if digit != supply >> place & 1:
            over = over | flag if digit else over & ~flag
        if at < self.last:
            return at + 1, left - digit * odd, place, over
        return 0, (left - digit * odd) >> 1, place + 1, over

    def is_solution(self, state: Halved) -> bool:
        return state[1] == 0

    def label(self, path: Path) -> str:
        return str(path[-1])

    def numbers(self, path: Path) -> list[int]:
        return [
            sum(digit << place for place, digit in enumerate(path[at :: self.last + 1])) >> twos
            for at, (_, twos, _, _) in enumerate(self.parts)
        ]

    def work(self) -> int:
        """At most how many choices a merged count tries."""
        spread = 2 * sum(odd for odd, *_ in self.parts)
        states = sum(min(spread, self.amount >> place) for place in range(self.places))
        return 2 * len(self.coins) * self.flags * states
