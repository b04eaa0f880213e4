"""The least disliked roster of nurses: one shift a day, no early after a night, equal loads."""

import math
import random
from collections import Counter

import clew

SMALL, LARGE = 2, 6  # days
NURSES = [f"nurse{i}" for i in range(5)]
SHIFTS = ["early", "late", "night"]


class Roster(clew.Problem):
    def __init__(self, days):
        dice = random.Random(24)
        self.slots = [(d, s) for d in range(days) for s in SHIFTS]
        self.most = math.ceil(len(self.slots) / len(NURSES))
        self.dislike = {
            (n, d, s): dice.randrange(10) + 2 * i
            for i, n in enumerate(NURSES)
            for d, s in self.slots
        }
        self.roster, self.load = {}, Counter()

    def start(self):
        return 0, 0

    def choices(self, state):
        d, s = self.slots[state[0]]
        return sorted(NURSES, key=lambda n: self.dislike[n, d, s])

    def allows(self, state, n):
        d, s = self.slots[state[0]]
        if self.load[n] >= self.most:
            return False
        if any(self.roster.get((d, t)) == n for t in SHIFTS):
            return False
        return not (s == "early" and self.roster.get((d - 1, "night")) == n)

    def extend(self, state, n):
        k, total = state
        self.roster[self.slots[k]] = n
        self.load[n] += 1
        return k + 1, total + self.dislike[(n, *self.slots[k])]

    def retract(self, state, n):
        del self.roster[self.slots[state[0]]]
        self.load[n] -= 1

    def is_solution(self, state):
        return state[0] == len(self.slots)

    def cost(self, state):
        return state[1]

    def bound(self, state):
        return state[1] + sum(
            min(self.dislike[n, d, s] for n in NURSES if self.load[n] < self.most)
            for d, s in self.slots[state[0] :]
        )


def with_clew(days, **options):
    return clew.best(Roster(days), **options).cost


def plain(days):
    p, best = Roster(days), math.inf

    def go(state):
        nonlocal best
        if p.bound(state) >= best:
            return
        if state[0] == len(p.slots):
            best = state[1]
            return
        for n in p.choices(state):
            if p.allows(state, n):
                go(p.extend(state, n))
                p.retract(state, n)

    go((0, 0))
    return best
