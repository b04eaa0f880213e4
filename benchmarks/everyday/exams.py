"""Give each exam a day, so that no two with a student in common clash: coloring, with dicts."""

import random
from collections import defaultdict
from itertools import combinations

import clew

SMALL, LARGE = 20, 48  # exams
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri"]


def make_clashes(n):
    """Random clashes that agree with a hidden timetable."""
    dice, clashes = random.Random(6), defaultdict(set)
    hidden = {f"exam{i}": dice.choice(DAYS) for i in range(n)}
    for a, b in combinations(hidden, 2):
        if hidden[a] != hidden[b] and dice.random() < 15 / n:
            clashes[a].add(b)
            clashes[b].add(a)
    return clashes


class Timetable(clew.Problem):
    def __init__(self, clashes):
        self.clashes = clashes
        self.exams = sorted(clashes, key=lambda exam: -len(clashes[exam]))

    def start(self):
        return {}

    def choices(self, days):
        return DAYS

    def allows(self, days, day):
        exam = self.exams[len(days)]
        return all(days.get(other) != day for other in self.clashes[exam])

    def extend(self, days, day):
        return {**days, self.exams[len(days)]: day}

    def is_solution(self, days):
        return len(days) == len(self.exams)

    def solution(self, path):
        return dict(zip(self.exams, path, strict=True))


def with_clew(n, **options):
    return clew.solve(Timetable(make_clashes(n)), **options)


def plain(n):
    clashes = make_clashes(n)
    exams = sorted(clashes, key=lambda exam: -len(clashes[exam]))

    def assign(days):
        if len(days) == len(exams):
            return days
        exam = exams[len(days)]
        for day in DAYS:
            if all(days.get(other) != day for other in clashes[exam]):
                found = assign({**days, exam: day})
                if found:
                    return found
        return None

    return assign({})
