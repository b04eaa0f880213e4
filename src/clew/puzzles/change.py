"""Making change: the plain formulation first, then those for large amounts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, compress
from typing import Any

from clew.problem import Path, Problem
from clew.results import InputError
from clew.scene import Grid

US_COINS = 1, 5, 10, 25, 50, 100
MAX_DIGITS, MAX_COINS, MAX_CHOICES = 100, 10_000, 10_000_000
ALL_DRAWN = 12  # of more kinds of coin, a picture has only those that are used
Coins = Iterable[int] | Mapping[int, int | None]
Owing = tuple[int, int]  # which coin is next, and the amount left
# Also the place of the digit, and a flag for each coin whose digits so far exceed its supply's.
Halved = tuple[int, int, int, int]


class Handful(tuple[tuple[int, int], ...]):
    """Pairs of a coin and how many of it, the largest coin first."""

    def __str__(self) -> str:
        return " + ".join(map(term, self)) or "no coins"


@lru_cache(1 << 14)  # a listing prints the same few over and over
def term(pair: tuple[int, int]) -> str:
    return f"{pair[1]} x {pair[0]}"


class Change(Problem):
    """Pay an amount exactly. A choice is how many to take of the next coin, from the largest.

    `coins` has their values, or maps each value to its supply, where None means no limit.

    >>> import clew
    >>> clew.count(Change(100)), clew.count(Change(100, {25: 4, 10: 5, 5: None}))
    (293, 22)
    >>> clew.best(Change(30, [1, 10, 25]))
    Best(solution=((10, 3),), cost=3)
    """

    merge = True

    def __init__(self, amount: int = 100, coins: Coins = US_COINS) -> None:
        self.amount = whole("the amount", amount, least=0)
        self.purse = usable(self.amount, coins)
        self.coins, self.supply = [*self.purse], [*self.purse.values()]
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
        rows.append(["left", "", "", "=", self.amount - sum(row[-1] for row in rows)])
        labels = {(r, c): str(item) for r, row in enumerate(rows) for c, item in enumerate(row)}
        return Grid(len(rows), 5, labels)

    def label(self, path: Path) -> str:
        return f"{path[-1]} x {self.coins[len(path) - 1]}"

    def for_verb(self, verb: str) -> Problem:
        if verb in ("solve", "best"):
            greedy = (Fewest if verb == "best" else NearlyGreedy)(self.amount, self.purse)
            check_width(map(min, self.supply, self.coins[1:]), verb)
            return greedy
        if verb == "solutions":
            check_width(self.supply[:-1], "list")
            return self
        return min(self, Halving(self.amount, self.purse), key=lambda problem: problem.work())

    def work(self) -> int:
        """At most how many choices a merged count tries."""
        total, states, unit = 0, 1, 0
        for coin, supply, worth in zip(self.coins, self.supply, self.worth, strict=False):
            total += (states := states * (1 + min(supply, worth // coin)))
            unit = math.gcd(unit, coin)
            states = min(states, 1 + min(self.amount, worth) // unit)
        return total

    def ladder(self) -> dict[str, Problem]:
        check_width(self.supply, "compare")
        return {
            "any number of each coin": AnyNumbers(self.amount, self.purse),
            "never overpay": NeverOverpay(self.amount, self.purse),
            "leave what can be paid": Unmerged(self.amount, self.purse),
            "merge equal remainders": Change(self.amount, self.purse),
            "binary digits": Halving(self.amount, self.purse),
        }


class Formulation(Change):
    def for_verb(self, verb: str) -> Problem:
        return self


class Unmerged(Formulation):
    merge = False


class NeverOverpay(Unmerged):
    def choices(self, state: Owing) -> range:
        at = state[0]
        return range(self.supply[at] if at < len(self.coins) else -1, -1, -1)

    def allows(self, state: Owing, number: int) -> bool:
        at, left = state
        return number * self.coins[at] <= left


class AnyNumbers(NeverOverpay):
    """Generate and test: adds up only when every coin has its number."""

    def allows(self, state: Owing, number: int) -> bool:
        return True

    def is_solution(self, state: Owing) -> bool:
        at, left = state
        return at == len(self.coins) and left == 0

    def tree_widths(self) -> list[int]:
        return [supply + 1 for supply in self.supply]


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
    """The state also has the number of coins taken."""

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


class Halving(Formulation):
    """Chooses the numbers of coins a binary digit at a time, from the lowest.

    Once every coin has its digit, what is left must be even, and is halved. So the remainders at
    one depth differ by less than twice the sum of the coins, however large the amount. That sum
    is made smaller by taking a coin such as 100 as four of 25.
    """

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

    def allows(self, state: Halved, digit: int) -> bool:
        return True

    def label(self, path: Path) -> str:
        return str(path[-1])

    def numbers(self, path: Path) -> list[int]:
        return [
            sum(digit << place for place, digit in enumerate(path[at :: self.last + 1])) >> twos
            for at, (_, twos, _, _) in enumerate(self.parts)
        ]

    def work(self) -> int:
        spread = 2 * sum(odd for odd, *_ in self.parts)
        states = sum(min(spread, self.amount >> place) for place in range(self.places))
        return 2 * len(self.coins) * self.flags * states


def whole(name: str, number: Any, least: int) -> int:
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


def check_width(numbers: Iterable[int], verb: str) -> None:
    if max(numbers, default=0) > MAX_CHOICES:
        raise InputError(
            f"{verb} would try over {MAX_CHOICES:,} numbers of one coin; count and sample need not"
        )
