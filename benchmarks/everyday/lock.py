"""LeetCode 752: the fewest turns that open a lock, whose wheels are a string, around dead ends."""

import random
from collections import deque

import clew

SMALL, LARGE = "555", "555555"  # the combination


def dead_ends(target):
    dice = random.Random(7)
    codes = {"".join(dice.choices("0123456789", k=len(target))) for _ in range(200)}
    return codes - {target, "0" * len(target)}


def turns(code):
    for i, digit in enumerate(code):
        for step in (1, -1):
            yield code[:i] + str((int(digit) + step) % 10) + code[i + 1 :]


class Lock(clew.Problem):
    revisit = False

    def __init__(self, target):
        self.target, self.dead = target, dead_ends(target)

    def start(self):
        return "0" * len(self.target)

    def choices(self, code):
        return turns(code)

    def allows(self, code, turned):
        return turned not in self.dead

    def extend(self, code, turned):
        return turned

    def is_solution(self, code):
        return code == self.target


def with_clew(target, **options):
    return clew.best(Lock(target), **options).cost


def plain(target):
    start, dead = "0" * len(target), dead_ends(target)
    seen, queue = {start}, deque([(start, 0)])
    while queue:
        code, steps = queue.popleft()
        if code == target:
            return steps
        for turned in turns(code):
            if turned not in dead and turned not in seen:
                seen.add(turned)
                queue.append((turned, steps + 1))
    return None
