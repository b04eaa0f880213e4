"""Bin packing: the fewest bins of 100, for items that were cut from full bins."""

import math
import random

import clew

SMALL, LARGE = 8, 11  # full bins


def items(bins):
    dice, sizes = random.Random(5), []
    for _ in range(bins):
        a, b = dice.randint(25, 48), dice.randint(22, 32)
        sizes += [a, b, 100 - a - b]
    return sorted(sizes, reverse=True)


class Bins(clew.Problem):
    def __init__(self, sizes, cap):
        self.sizes, self.cap, self.bins = sizes, cap, []

    def start(self):
        return 0

    def choices(self, k):
        loads = [sum(b) for b in self.bins]
        return [
            i
            for i, load in enumerate(loads)
            if load + self.sizes[k] <= self.cap and load not in loads[:i]
        ] + [len(loads)]

    def extend(self, k, i):
        if i == len(self.bins):
            self.bins.append([])
        self.bins[i].append(self.sizes[k])
        return k + 1

    def retract(self, k, i):
        self.bins[i].pop()
        if not self.bins[i]:
            self.bins.pop()

    def is_solution(self, k):
        return k == len(self.sizes)

    def cost(self, k):
        return len(self.bins)

    def bound(self, k):
        waste = sum(self.cap - sum(b) for b in self.bins if self.cap - sum(b) < self.sizes[-1])
        return max(len(self.bins), -(-(sum(self.sizes) + waste) // self.cap))


def with_clew(bins, **options):
    return clew.best(Bins(items(bins), 100), **options).cost


def plain(bins):
    p, best = Bins(items(bins), 100), math.inf

    def go(k):
        nonlocal best
        if p.bound(k) >= best:
            return
        if k == len(p.sizes):
            best = len(p.bins)
            return
        for i in p.choices(k):
            p.extend(k, i)
            go(k + 1)
            p.retract(k, i)

    go(0)
    return best
