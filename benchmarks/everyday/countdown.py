"""The numbers round of Countdown: count the ways to reach a target by arithmetic."""

from itertools import combinations

import clew

SMALL, LARGE = ((2, 3, 7, 25), 154), ((1, 1, 1, 1, 1, 2, 3), 11)  # the numbers and the target


def steps(numbers):
    """The positions of two of the sorted numbers, with each result that they can make."""
    for i, j in combinations(range(len(numbers)), 2):
        a, b = numbers[i], numbers[j]
        yield i, j, "+", a + b
        if a > 1:
            yield i, j, "*", a * b
        if a < b:
            yield i, j, "-", b - a
        if a > 1 and b % a == 0:
            yield i, j, "/", b // a


def after(numbers, step):
    i, j, _, result = step
    rest = [x for k, x in enumerate(numbers) if k not in (i, j)]
    return tuple(sorted([*rest, result]))


class Countdown(clew.Problem):
    def __init__(self, numbers, target):
        self.numbers, self.target = numbers, target

    def start(self):
        return self.numbers

    def choices(self, numbers):
        return steps(numbers)

    def extend(self, numbers, step):
        return after(numbers, step)

    def is_solution(self, numbers):
        return self.target in numbers


def with_clew(game, **options):
    return clew.count(Countdown(*game), **options)


def plain(game):
    start, target = game

    def ways(numbers):
        if target in numbers:
            return 1
        return sum(ways(after(numbers, step)) for step in steps(numbers))

    return ways(start)
