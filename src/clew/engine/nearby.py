"""Local search over the paths of any problem, written as a problem so that every walker runs it."""

from typing import Any

from clew.engine.wrappers import Wrapped
from clew.problem import Path, Problem, State, Wrapper

FORKS, PRELUDE = 60, 6  # The first levels only count the tries: there are 60 ** 6.
FIRST_MEMORY, LONGEST_MEMORY = 8, 1 << 13  # tries
PATIENCE = 4  # tries for each pair of depths, without a gain, before it starts over


class Nearby(Wrapper):
    """Tries one path after another, each a small change to a `guide`, by late acceptance: a path
    becomes the guide if it costs no more than the guide does, or did some tries ago.

    A path takes the choices that its plan wishes for, and where one is not allowed, the first that
    is. Its solutions are the paths that beat all before. They give each choice by its number.

    A state is the inner one, the depth, and the number and the choice to take from it. Since the
    guide changes as it goes, one walker must search it from the start, and never replay.
    """

    def __init__(self, inner: Problem, guide: Path, cost: Any) -> None:
        super().__init__(inner)
        self.first, self.first_cost, self.longest = guide, cost, 2 * len(guide) + 10

    def wrap(self, start: State) -> Wrapped:
        self.guide, self.plan = [*self.first], [*self.first]
        self.history = [self.first_cost] * LONGEST_MEMORY
        self.guide_cost = self.best_cost = self.first_cost
        self.memory, self.tries, self.idle, self.wild, self.seed = FIRST_MEMORY, 0, 0, -1, 1
        return start, -PRELUDE, 0, self.first[0]

    def choices(self, state: Wrapped) -> range:
        return range(FORKS) if state[1] < 0 else range(max(state[2], 0), state[2] + 1)

    def extend(self, state: Wrapped, number: int) -> Wrapped:
        inner, depth, _, choice = state
        if depth < -1:
            return inner, depth + 1, 0, choice
        if depth < 0:
            self.change_plan()
        else:
            inner = self.inner.extend(inner, choice)
        if self.inner.is_solution(inner):
            is_best = self.judge(self.inner.cost(inner), depth + 1)
            return inner, depth + 1, -2 if is_best else -1, choice
        return self.planned(inner, depth + 1, choice)

    def retract(self, state: Wrapped, number: int) -> None:
        if state[1] >= 0:
            self.inner.retract(state[0], state[3])

    def is_solution(self, state: Wrapped) -> bool:
        return bool(state[2] == -2)

    def allows(self, state: Wrapped, number: int) -> bool:
        return True

    def random(self, below: int) -> int:
        self.seed = self.seed * 48271 % 2147483647
        return self.seed % below

    def change_plan(self) -> None:
        """Take another choice somewhere; or swap two, move one, or reverse a stretch."""
        plan = self.plan
        plan.clear()
        plan.extend(self.guide)
        kind, one, other = self.random(6), self.random(len(plan)), self.random(len(plan))
        self.wild, self.idle = one if kind == 0 else -1, self.idle + 1
        if kind == 1:
            plan.insert(other, plan.pop(one))
        low, high = min(one, other), max(one, other)
        while kind > 1 and low < high:
            plan[low], plan[high] = plan[high], plan[low]
            low, high = (low + 1, high - 1) if kind == 2 else (high, low)
        if kind == 5:  # which with the swap makes a cycle of three
            third = self.random(len(plan))
            plan[one], plan[third] = plan[third], plan[one]

    def planned(self, state: State, depth: int, last: Any) -> Wrapped:
        """A state with the choice to take from it, or with the number -1 if there is none."""
        if depth >= self.longest:
            return state, depth, -1, last
        offered = list(self.inner.choices(state))
        first = self.random(len(offered)) if depth == self.wild and offered else 0
        wish = -1
        if depth != self.wild and depth < len(self.plan) and self.plan[depth] in offered:
            wish = offered.index(self.plan[depth])
        for turn in range(-1 if wish >= 0 else 0, len(offered)):
            number = wish if turn < 0 else (first + turn) % len(offered)
            if self.inner.allows(state, choice := offered[number]):
                if depth < len(self.plan):
                    self.plan[depth] = choice
                else:
                    self.plan.append(choice)
                return state, depth, number, choice
        return state, depth, -1, last

    def judge(self, cost: Any, length: int) -> bool:
        """Take a finished path as the guide if it will do. Say whether it is the best so far."""
        at, self.tries = self.tries % self.memory, self.tries + 1
        if cost < self.guide_cost:
            self.idle = 0
        if not (self.guide_cost < cost and self.history[at] < cost):
            self.guide_cost = cost
            self.guide.clear()
            self.guide.extend(self.plan[:length])
        self.history[at] = min(self.history[at], self.guide_cost)
        if self.idle > PATIENCE * length * length + self.memory:  # with a longer memory
            self.memory, self.idle = min(4 * self.memory, LONGEST_MEMORY), 0
            for slot in range(self.memory):
                self.history[slot] = max(self.first_cost, cost)
        if not cost < self.best_cost:
            return False
        self.best_cost = cost
        return True
