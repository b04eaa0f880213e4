"""The cheapest values for a part whose one rule is a sum, by dynamic programming with dominance.

A price on weight, the multiplier, gives each variable a favorite value and every other a regret.
A solution costs a fixed floor, plus its regrets, plus the price of the weight that it leaves
unused. So only states of little regret matter, and that limit rises until it proves a solution.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from clew.models.constraints.rules import Linear
from clew.models.constraints.solving.answers import Found
from clew.models.constraints.solving.flat import LARGEST, Unfit
from clew.models.constraints.solving.machine import Machine, zeros
from clew.models.constraints.solving.merging import LINK, REGRET, STATE, WEIGHT, Pass
from clew.problem import Path

MAX_CELLS = 1 << 24  # of the links, and of the states at one depth
CELL_BYTES = 40  # in all the arrays together
PRECISION = 12  # the least bits of the multiplier


class Item(NamedTuple):
    """One value of a variable."""

    regret: int
    weight: int
    literal: int


class Knapsack:
    """Raises `Unfit` where the numbers or the states are too many."""

    def __init__(self, rule: Linear, domains: list[list[int]], prices: dict[int, int]) -> None:
        self.low, self.high = rule.low, rule.high
        options = [
            [(prices.get(x, 0), weight, x) for x, weight in own.items()]
            for own in rule.shares(domains)
        ]
        if sum(min(own)[1] for own in options) < self.low:  # so that `high` is what binds
            options = [[(cost, -weight, x) for cost, weight, x in own] for own in options]
            self.low, self.high = -self.high, -self.low
        costs, weights = (sum(max(abs(o[at]) for o in own) for own in options) for at in (0, 1))
        scale = 1 << PRECISION + max(weights.bit_length() - costs.bit_length(), 0)
        self.multiplier = multiplier(options, scale, self.high, scale * costs)
        if scale * costs + (self.multiplier + 1) * weights > LARGEST:
            scale, self.multiplier = 1, 0
        if costs + weights > LARGEST:
            raise Unfit
        self.low, self.high = max(self.low, -weights - 1), min(self.high, weights + 1)
        self.items, self.scale, self.steps = [], scale, 0
        for own in options:
            priced = sorted((scale * cost + self.multiplier * w, w, x) for cost, w, x in own)
            self.items.append([Item(price - priced[0][0], w, x) for price, w, x in priced])
        self.items.sort(key=lambda own: -own[:2][-1].regret)  # the doubtful ones go last
        self.most_regret = sum(own[-1].regret for own in self.items)

    def solutions(self, machine: Machine, steps: int) -> Iterator[Found | None]:
        """Ever cheaper solutions, and None after each variable. Takes at most so many states."""
        limit, self.steps = self.scale, steps
        while True:
            links, states = zeros(2), zeros(0)
            for level in self.levels(machine, limit, links):
                states = level
                yield None
            ends = [states[at : at + STATE] for at in range(0, len(states), STATE)]
            end = min(ends, key=self.excess, default=None)
            excess = self.excess(end) if end else 4 * self.most_regret + self.scale
            # A cheaper solution would have less excess by `scale`, and no more regret than that.
            is_proved = limit >= min(excess - self.scale, self.most_regret)
            if end:
                yield Found(self.path(end[LINK], links), 0 if is_proved else excess // self.scale)
            if is_proved:
                return
            limit = min(4 * limit, excess)

    def excess(self, state: array[int]) -> int:
        """How far a solution's cost, times `scale`, lies above the floor."""
        return state[REGRET] + self.multiplier * (self.high - state[WEIGHT])

    def levels(self, machine: Machine, limit: int, links: array[int]) -> Iterator[array[int]]:
        """The states after each variable, which have at most so much regret."""
        items = [[item for item in own if item.regret <= limit] for own in self.items]
        least, most = (
            [*accumulate((end(item.weight for item in own) for own in items[::-1]), initial=0)]
            for end in (min, max)
        )
        order = Pass(links=len(links), max_regret=min(limit, LARGEST), multiplier=self.multiplier)
        room = min(MAX_CELLS, (machine.run.options.max_memory or LARGEST) // CELL_BYTES)
        states, first = zeros(STATE), 0
        for ahead, own, every in zip(range(len(items))[::-1], items, self.items, strict=True):
            order.lightest, order.heaviest = self.low - most[ahead], self.high - least[ahead]
            order.safe, merged = self.low - least[ahead], zeros(0)
            for at, item in enumerate(own):
                order.earlier, order.others = len(states), len(merged)
                order.weight, order.regret, order.value = (
                    item.weight,
                    item.regret,
                    at and first + at,
                )
                size = len(states) + len(merged)
                self.steps -= size // STATE
                if max(size, order.links) > room or self.steps < 0:
                    raise Unfit
                links.extend(zeros(max(order.links + len(states) - len(links), 0)))
                machine.is_compiled()
                merged, others = zeros(size), merged
                del merged[machine(order, states, others, merged, links) :]
                machine.run.tick()
            machine.run.tick(nodes=1)
            states, first = merged, first + len(every)
            yield states

    def path(self, link: int, links: array[int]) -> Path:
        numbered = [(place, item) for place, own in enumerate(self.items) for item in own]
        literals = [own[0].literal for own in self.items]
        while link:
            place, item = numbered[links[link]]
            literals[place], link = item.literal, links[link + 1]
        return tuple(literals)


def multiplier(options: list[list[tuple[int, int, int]]], scale: int, room: int, most: int) -> int:
    """About the least price on weight at which the favorite values fit. Any price is exact."""

    def fits(price: int) -> bool:
        favorites = (min([(scale * c + price * w, w) for c, w, _ in own]) for own in options)
        return sum(weight for _, weight in favorites) <= room

    low, high = -1, 0
    while high <= 2 * most and not fits(high):
        low, high = high, 16 * high + scale
    while high - low > max(high >> 2 * PRECISION, 1):
        middle = (low + high) // 2
        low, high = (low, middle) if fits(middle) else (middle, high)
    return high
