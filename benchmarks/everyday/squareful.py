"""LeetCode 996: the orders of a multiset in which neighbors add up to squares, with a Counter."""

import math
from collections import Counter

import clew

SMALL, LARGE = 12, 24  # numbers
NUMBERS = [1, 3, 6, 8, 10, 15, 17, 19] * 4


def is_square(n):
    return math.isqrt(n) ** 2 == n


class Squareful(clew.Problem):
    def __init__(self, numbers):
        self.left, self.size, self.order = Counter(numbers), len(numbers), []

    def start(self):
        return self.order

    def choices(self, order):
        return [x for x, copies in self.left.items() if copies > 0]

    def allows(self, order, x):
        return not order or is_square(order[-1] + x)

    def extend(self, order, x):
        self.left[x] -= 1
        order.append(x)
        return order

    def retract(self, order, x):
        self.left[x] += 1
        order.pop()

    def is_solution(self, order):
        return len(order) == self.size


def with_clew(n, **options):
    return clew.count(Squareful(NUMBERS[:n]), **options)


def plain(n):
    left, order = Counter(NUMBERS[:n]), []

    def orders():
        if len(order) == n:
            return 1
        total = 0
        for x, copies in left.items():
            if copies > 0 and (not order or is_square(order[-1] + x)):
                left[x] -= 1
                order.append(x)
                total += orders()
                order.pop()
                left[x] += 1
        return total

    return orders()
