"""Sort a stack of pancakes, a tuple, in the fewest flips."""

from collections import deque

import clew

SMALL, LARGE = (2, 4, 6, 1, 5, 3), (3, 1, 2, 6, 4, 9, 5, 10, 8, 7)


def flip(stack, k):
    return stack[:k][::-1] + stack[k:]


class Pancakes(clew.Problem):
    revisit = False

    def __init__(self, stack):
        self.stack, self.goal = stack, tuple(sorted(stack))

    def start(self):
        return self.stack

    def choices(self, stack):
        return range(2, len(stack) + 1)

    def extend(self, stack, k):
        return flip(stack, k)

    def is_solution(self, stack):
        return stack == self.goal


def with_clew(start, **options):
    return len(clew.best(Pancakes(start), **options).solution)


def plain(start):
    goal = tuple(sorted(start))
    seen, queue = {start}, deque([(start, 0)])
    while queue:
        stack, flips = queue.popleft()
        for k in range(2, len(stack) + 1):
            flipped = flip(stack, k)
            if flipped == goal:
                return flips + 1
            if flipped not in seen:
                seen.add(flipped)
                queue.append((flipped, flips + 1))
    return None
