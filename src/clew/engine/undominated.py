"""Dominance for a depth-first search, which is all that suits hooks that change data in place."""

from collections.abc import Iterable
from typing import Any

from clew.engine.walkers.prices import covers
from clew.engine.wrappers import Carrying, Wrapped
from clew.problem import Choice, Problem, State

ENTRY_BYTES, MOST_BYTES = 400, 1 << 26


class Undominated(Carrying):
    """Carries the depth, and whether no earlier state at that depth dominates this one.

    The table has only what one walker has met since its last replay, all of which comes earlier in
    depth-first order. So the first of the cheapest solutions is never dropped, whatever it holds.
    """

    def __init__(self, inner: Problem, max_memory: int) -> None:
        super().__init__(inner)
        self.room = min(max_memory // 2, MOST_BYTES)
        self.most = max_memory // ENTRY_BYTES

    def wrap(self, start: State) -> Wrapped:
        self.fronts: dict[Any, list[Any]] = {}
        self.held = 0
        return start, 0, True

    def extend(self, state: Wrapped, choice: Choice) -> Wrapped:
        child, depth = self.inner.extend(state[0], choice), state[1] + 1
        return child, depth, bool(self.inner.is_solution(child)) or self.admit(child, depth)

    def admit(self, state: State, depth: int) -> bool:
        key, given = self.inner.dominance(state)
        place, amounts = (depth, key), tuple(given)
        if place not in self.fronts:
            if self.held < self.most:
                self.fronts[place], self.held = [amounts], self.held + 1
            return True
        front, beaten = self.fronts[place], -1
        for at, others in enumerate(front):
            if covers(others, amounts):
                return False
            beaten = at if covers(amounts, others) else beaten
        if beaten >= 0:
            front[beaten] = amounts
        elif self.held < self.most:
            front.append(amounts)
            self.held += 1
        return True

    def choices(self, state: Wrapped) -> Iterable[Choice]:
        return self.inner.choices(state[0]) if state[2] else ()


def table_bytes(problem: Problem) -> int:
    """What a compiled walker should add to its arena, for any table of these wrappers."""
    inner = problem.inner if isinstance(problem, Carrying) else None
    return inner.room if isinstance(inner, Undominated) else 0
