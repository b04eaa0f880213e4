"""The most valuable knapsack of objects of a small class, with a greedy bound found by bisect."""

import random
from bisect import bisect_right
from itertools import accumulate

import clew

SMALL, LARGE = 16, 110  # items


class Item:
    def __init__(self, weight, value):
        self.weight, self.value = weight, value

    def density(self):
        return self.value / self.weight


class Knapsack(clew.Problem):
    def __init__(self, n):
        dice = random.Random(4)
        weights = [dice.randint(100, 1000) for _ in range(n)]
        self.items = sorted((Item(w, w + 100) for w in weights), key=Item.density, reverse=True)
        self.weights = [0, *accumulate(item.weight for item in self.items)]
        self.values = [0, *accumulate(item.value for item in self.items)]

    def start(self):
        return 0, self.weights[-1] // 2, 0

    def choices(self, state):
        i, room, _ = state
        return [True, False] if self.items[i].weight <= room else [False]

    def extend(self, state, take):
        i, room, value = state
        item = self.items[i]
        return (i + 1, room - item.weight, value + item.value) if take else (i + 1, room, value)

    def is_solution(self, state):
        return state[0] == len(self.items)

    def cost(self, state):
        return -state[2]

    def bound(self, state):
        return -self.at_most(*state)

    def at_most(self, i, room, value):
        """The value of filling the room greedily, with a part of the last item."""
        limit = self.weights[i] + room
        j = bisect_right(self.weights, limit) - 1
        value += self.values[j] - self.values[i]
        if j < len(self.items):
            value += int((limit - self.weights[j]) * self.items[j].density())
        return value


def with_clew(n, **options):
    return -clew.best(Knapsack(n), **options).cost


def plain(n):
    sack, best = Knapsack(n), -1

    def pack(i, room, value):
        nonlocal best
        if sack.at_most(i, room, value) <= best:
            return
        if i == n:
            best = value
            return
        item = sack.items[i]
        if item.weight <= room:
            pack(i + 1, room - item.weight, value + item.value)
        pack(i + 1, room, value)

    pack(*sack.start())
    return best
