"""A count that knows its parts by key, so that all that adds up counts also adds up a tally."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Hashable
from typing import Any, Self

from clew.engine.data.outlines import is_plain
from clew.engine.variants import Counted
from clew.problem import Problem, State, hook_of
from clew.results import ProblemError

Parts = dict[Hashable, int]


class Total(int):
    """The sum of `parts`, which never change."""

    parts: Parts

    def __new__(cls, parts: Parts, total: int | None = None) -> Self:
        self = super().__new__(cls, sum(parts.values()) if total is None else total)
        self.parts = parts
        return self

    def __add__(self, other: int) -> Total:
        if not other:
            return self
        fewer, more = sorted([self.parts, parts_of(other)], key=len)
        parts = more | {key: more.get(key, 0) + count for key, count in fewer.items()}
        return Total(parts, int(self) + int(other))

    __radd__ = __add__

    def __reduce__(self) -> tuple[Any, ...]:
        return Total, (self.parts,)


def parts_of(total: int) -> Parts:
    assert isinstance(total, Total) or not total
    return total.parts if isinstance(total, Total) else {}


def as_counter(total: int) -> Counter[Any]:
    """In the order of the keys, so that it does not matter which worker came first."""
    counts = [item for item in parts_of(total).items() if item[1]]
    try:
        return Counter(dict(sorted(counts)))
    except TypeError:
        return Counter(dict(sorted(counts, key=repr)))


class Scorer:
    """Counts the nodes of a `Counted` problem, for a walker that runs as Python."""

    def __init__(self, problem: Counted) -> None:
        self.counts = hook_of(problem.inner, "is_solution")
        self.key, self.stops = problem.key, problem.stops
        self.parts: Parts = {}

    def add(self, state: State, weight: int) -> None:
        key = None if self.key is None else self.key(state)
        try:
            self.parts[key] += weight
        except (KeyError, TypeError):
            self.parts[checked(key)] = weight

    def ends(self, state: State, weight: int = 1) -> bool:
        """Count a node if it is a solution, and return whether its branch ends."""
        if not self.counts(state):
            return False
        self.add(state, weight)
        return self.stops

    def take(self) -> int:
        """What it has counted since the last time."""
        parts, self.parts = self.parts, {}
        return sum(parts.values()) if self.key is None else Total(parts)


def scorer_for(problem: Problem) -> Scorer | None:
    return Scorer(problem) if isinstance(problem, Counted) else None


def checked(key: Any) -> Hashable:
    """Workers have copies, which must be equal just when the keys are."""
    if not is_plain(key) or key != key:
        raise ProblemError(
            f"the key of a tally gave {reprlib.repr(key)}: "
            "it must give a value such as a number, a string or a tuple"
        )
    return key  # type: ignore[no-any-return]
