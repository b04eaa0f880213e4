"""The problems of the sample checkpoints. Their rules must never change.

`python stored.py` writes the samples of the present format that are missing.
"""

import enum
from contextlib import suppress
from dataclasses import dataclass
from math import comb
from pathlib import Path
from typing import NamedTuple

import clew
from clew.puzzles import Queens
from clew.search.checkpoints.store import VERSION

SIDE = 9


class Step(enum.Enum):
    EAST = 1, 0
    NORTH = 0, 1
    BOTH = 1, 1


class Point(NamedTuple):
    x: int
    y: int


class Delannoy(clew.Problem):
    """King's paths across a board, with an enum for choices and a named tuple for states."""

    def __init__(self, side, merge=False):
        self.side, self.merge = side, merge

    def start(self):
        return Point(0, 0)

    def choices(self, point):
        return list(Step)

    def allows(self, point, step):
        return max(a + b for a, b in zip(point, step.value, strict=True)) <= self.side

    def extend(self, point, step):
        return Point(point.x + step.value[0], point.y + step.value[1])

    def is_solution(self, point):
        return f"{point.x:>{SIDE}} {point.y}".split() == [str(self.side)] * 2


@dataclass
class Dice(clew.Problem):
    """Throws of n dice that total 3n."""

    n: int
    merge = True

    def start(self):
        return 0, -3 * self.n, False

    def choices(self, state):
        return range(1, 7 if state[0] < self.n else 0)

    def extend(self, state, pips):
        return state[0] + 1, state[1] + pips, pips > 3

    def is_solution(self, state):
        return state[0] == self.n and state[1] == 0


@dataclass
class Coins(clew.Problem):
    """The fewest coins, with many ties and no bound."""

    amount: int
    coins: tuple = (2, 3, 5, 7)

    def start(self):
        return self.amount, 0

    def choices(self, state):
        return [coin for coin in self.coins if coin <= state[0]]

    def extend(self, state, coin):
        return state[0] - coin, state[1] + 1

    def is_solution(self, state):
        return state[0] == 0

    def cost(self, state):
        return state[1]

    def solution(self, path):
        return "+".join(map(str, path))


@dataclass
class Jugs(clew.Problem):
    """The fewest fillings, emptyings and pourings that leave the goal in one of two jugs."""

    large: int
    small: int
    goal: int
    revisit = False

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(6)

    def extend(self, state, move):
        a, b = state
        if move < 2:
            return (self.large, b) if move else (a, self.small)
        if move < 4:
            return (0, b) if move == 2 else (a, 0)
        poured = min(a, self.small - b) if move == 4 else -min(b, self.large - a)
        return a - poured, b + poured

    def is_solution(self, state):
        return state[0] == self.goal or state[1] == self.goal


class PricedJugs(Jugs):
    """The least water in the jugs at the end."""

    def cost(self, state):
        return sum(state)


class Bins(clew.Problem):
    """Ways to put the numbers below n into three bins. A choice is a bin, which is a list."""

    def __init__(self, n, room):
        self.n, self.room, self.bins = n, room, [[], [], []]

    def start(self):
        return 0

    def choices(self, item):
        return self.bins

    def allows(self, item, bin):
        return sum(bin) + item <= self.room and f"{item:>{SIDE}}" != "never compiled"

    def extend(self, item, bin):
        bin.append(item)
        return item + 1

    def retract(self, item, bin):
        bin.pop()

    def is_solution(self, item):
        return item == self.n


def two_tours(n):
    """Two independent parts, each too wide for a sweep, whose weighted sums are to be least."""
    names = [(part, at) for part in range(2) for at in range(n)]
    model = clew.Constraints(dict.fromkeys(names, range(n)))
    for part in range(2):
        model.all_different([(part, at) for at in range(n)])
    model.minimize({(part, at): (at * (part + 3)) % 5 + 1 for part, at in names})
    return model


def dice(n):
    """The count, by inclusion and exclusion."""
    return sum((-1) ** k * comb(n, k) * comb(3 * n - 6 * k - 1, n - 1) for k in range(n // 3 + 1))


def langford(n):
    options = [(f"pair {k}", a, a + k + 1) for k in range(1, n + 1) for a in range(2 * n - k - 1)]
    return clew.ExactCover(options)


def differ(one, other):
    return abs(one - other) > 1


def spaced(n):
    """Orders of n numbers in which no neighbors are consecutive."""
    model = clew.Constraints(dict.fromkeys(range(n), range(n)))
    model.all_different(range(n))
    model.linear({0: 1, n - 1: 1}, ">=", 1)
    for at in range(n - 1):
        model.require(differ, [at, at + 1])
    return model


POURS = tuple(map(int, "14341434143434143414343414341434")), 32
PRICED_POURS = tuple(map(int, "01343414341434")), 6
TOURS = {divmod(at, 8): int(value) for at, value in enumerate("6140372560245713")}

# By name: the verb, the problem, where to stop it, and the answer.
SAMPLES = {
    "tasks": ("count", Delannoy(6), {"max_nodes": 9000}, 8989),
    "states": ("count", Delannoy(30, merge=True), {"max_nodes": 9000}, 9642641465118083682429),
    "words": ("count", Dice(60), {"max_nodes": 25_000, "engine": "compiled"}, dice(60)),
    "best": ("best", Coins(24), {"max_nodes": 2000}, ("3+7+7+7", 4)),
    "queens": ("count", Queens(8), {"max_nodes": 900}, 92),
    "cover": ("count", langford(8), {"max_nodes": 600}, 300),
    "constraints": ("count", spaced(8), {"max_nodes": 2000}, 5242),
    "finished": ("count", Queens(9), {}, 352),
    "ranks": ("count", Bins(9, 13), {"max_nodes": 1500, "workers": 1}, 666),  # with a witness
    "visited": ("best", Jugs(53, 37, 1), {"max_nodes": 5}, POURS),
    "visited-words": ("best", Jugs(53, 37, 1), {"max_nodes": 20, "engine": "compiled"}, POURS),
    "visited-costs": ("best", PricedJugs(7, 5, 1), {"max_nodes": 60}, PRICED_POURS),
    "preparing": ("best", two_tours(8), {"max_nodes": 2500}, (TOURS, 112)),
}
SINCE_FORMAT_2 = "ranks", "visited", "visited-words", "visited-costs", "preparing"

if __name__ == "__main__":
    # The plain puzzle, as if of an earlier release: its faster formulations may change.
    Queens.for_verb = clew.Problem.for_verb
    for name, (verb, problem, options, _) in SAMPLES.items():
        if not (file := Path(__file__).with_name(f"{name}.v{VERSION}.sqlite")).exists():
            with suppress(clew.Incomplete):
                getattr(clew, verb)(problem, checkpoint=file, **{"engine": "python"} | options)
