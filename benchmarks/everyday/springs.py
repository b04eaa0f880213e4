"""Advent of Code 2023, day 12: the ways to fill in rows of springs, merged on what is left."""

import random
from functools import cache

import clew

SMALL, LARGE = 3, 1000  # records


def unfolded_records(n):
    """Random rows, partly hidden, and the sizes of their groups; five copies of each."""
    dice, records = random.Random(12), {}
    for i in range(n):
        springs = "".join(dice.choices("#..", k=19)) + "#"
        groups = tuple(len(group) for group in springs.split(".") if group)
        row = "".join(ch if dice.random() < 0.1 else "?" for ch in springs)
        records[f"line {i}"] = "?".join([row] * 5) + ".", groups * 5
    return records


class Springs(clew.Problem):
    merge = True

    def __init__(self, records):
        self.records = records

    def start(self):
        return "start", ()

    def choices(self, state):
        row, groups = state
        if row == "start":
            yield from self.records
        if not row:
            return
        if row[0] in ".?":
            yield "."
        if (
            groups
            and len(row) > groups[0]
            and "." not in row[: groups[0]]
            and row[groups[0]] != "#"
        ):
            yield "#"

    def extend(self, state, choice):
        row, groups = state
        if row == "start":
            return self.records[choice]
        return (row[1:], groups) if choice == "." else (row[groups[0] + 1 :], groups[1:])

    def is_solution(self, state):
        return state[0] != "start" and not state[1] and "#" not in state[0]


def with_clew(n, **options):
    return clew.count(Springs(unfolded_records(n)), **options)


def plain(n):
    p = Springs(unfolded_records(n))

    @cache
    def go(state):
        return 1 if p.is_solution(state) else sum(go(p.extend(state, c)) for c in p.choices(state))

    return go(p.start())
