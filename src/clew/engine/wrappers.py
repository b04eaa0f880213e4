"""Problems made of other problems, so that every walker gains a verb without knowing it."""

import math
import operator
from collections.abc import Iterable
from enum import Enum
from typing import Any

from clew.engine.task import Incumbent
from clew.problem import Choice, Path, Problem, State, Wrapper, defines
from clew.results import ProblemError
from clew.scene import Scene

Wrapped = tuple[Any, ...]  # the inner state comes first


class Unset(Enum):
    """Holds the place of a value that is never read, so the compiler gives it no type."""

    COST = 0


class Carrying(Wrapper):
    """Carries something beside each state."""

    def choices(self, state: Wrapped) -> Iterable[Choice]:
        return self.inner.choices(state[0])

    def allows(self, state: Wrapped, choice: Choice) -> bool:
        return self.inner.allows(state[0], choice)

    def retract(self, state: Wrapped, choice: Choice) -> None:
        self.inner.retract(state[0], choice)

    def is_solution(self, state: Wrapped) -> bool:
        return self.inner.is_solution(state[0])

    def solution(self, path: Path) -> Any:
        return self.inner.solution(path)

    def picture(self, path: Path) -> Scene | None:
        return self.inner.picture(path)

    def cost(self, state: Wrapped) -> Any:
        return self.inner.cost(state[0])

    def bound(self, state: Wrapped) -> Any:
        return self.inner.bound(state[0])

    def dominance(self, state: Wrapped) -> Any:
        return self.inner.dominance(state[0])


def unwrapped(hooks: Problem, state: State) -> State:
    """The innermost problem's own state."""
    while isinstance(hooks, Wrapper):
        hooks, state = hooks.inner, state[0] if isinstance(hooks, Carrying) else state
    return state


class Weighted(Carrying):
    """Carries the product of the weights so far."""

    def wrap(self, start: State) -> Wrapped:
        return start, 1

    def extend(self, state: Wrapped, choice: Choice) -> Wrapped:
        weight = weigh(self.inner, state[0], choice)
        return self.inner.extend(state[0], choice), state[1] * weight


def weigh(problem: Problem, state: State, choice: Choice) -> int:
    weight = problem.weight(state, choice)
    if not hasattr(weight, "__index__") or weight < 0:
        raise ProblemError(f"weight returned {weight!r}, not a whole number from 0 up")
    return operator.index(weight)


class Bounded(Carrying):
    """Branch and bound: its solutions are those that beat `incumbent`, which each of them lowers.

    It carries whether the state is a solution, and then its cost or else the highest bound on
    its path. With `ties`, one solution that only equals the incumbent will do.
    """

    def __init__(self, inner: Problem) -> None:
        super().__init__(inner)
        self.has_bound = defines(inner, "bound")
        self.has_incumbent = self.ties = False
        self.incumbent: Any = Unset.COST

    @staticmethod
    def fields(incumbent: Incumbent | None) -> dict[str, Any]:
        """How a walker sets the incumbent. It sets none while it replays a path."""
        cost, ties = incumbent or (None, False)
        has_incumbent = cost is not None
        return {
            "has_incumbent": has_incumbent,
            "incumbent": cost if has_incumbent else Unset.COST,
            "ties": ties,
        }

    def wrap(self, state: State) -> Wrapped:
        if self.inner.is_solution(state):
            return state, True, self.inner.cost(state)
        return state, False, kept(self.inner.bound(state)) if self.has_bound else Unset.COST

    def extend(self, state: Wrapped, choice: Choice) -> Wrapped:
        child, floor = self.inner.extend(state[0], choice), state[2]
        if self.inner.is_solution(child):
            cost = kept(self.inner.cost(child))
            if self.has_bound and cost < floor:
                raise overestimate(floor, cost)
            return child, True, cost
        if self.has_bound and self.beats(floor):
            floor = max(floor, kept(self.inner.bound(child)))
        return child, False, floor

    def beats(self, cost: Any) -> bool:
        return not self.has_incumbent or bool(
            cost < self.incumbent or (self.ties and cost == self.incumbent)
        )

    def choices(self, state: Wrapped) -> Iterable[Choice]:
        if state[1] or (self.has_bound and not self.beats(state[2])):
            return ()
        return self.inner.choices(state[0])

    def is_solution(self, state: Wrapped) -> bool:
        if not (state[1] and self.beats(state[2])):
            return False
        self.has_incumbent, self.incumbent, self.ties = True, state[2], False
        return True


def kept(cost: Any) -> Any:
    """A cost may be a list that the search goes on to change."""
    if cost is None or cost != cost:
        raise ProblemError(f"cost or bound returned {cost}, which cannot be compared")
    return cost[:] if isinstance(cost, list) else cost


def overestimate(bound: Any, cost: Any) -> ProblemError:
    rounding = isinstance(bound, float) and isinstance(cost, float) and math.isclose(bound, cost)
    hint = ": floats round, so take a margin such as 1e-9 off the bound" if rounding else ""
    return ProblemError(f"bound gave {bound!r}, above a solution that costs {cost!r}{hint}")


class Once(Carrying):
    """Carries whether the state is new; one that is not is a dead end.

    A path can be replayed only while `seen` has none of its states.
    """

    def wrap(self, start: State) -> Wrapped:
        self.seen: dict[State, None] = {}  # in order, so that a checkpoint can tell the new ones
        return self.visit(start)

    def visit(self, state: State) -> Wrapped:
        known = len(self.seen)
        self.seen[hashable(state, "revisit = False")] = None
        return state, len(self.seen) > known

    def extend(self, state: Wrapped, choice: Choice) -> Wrapped:
        return self.visit(self.inner.extend(state[0], choice))

    def choices(self, state: Wrapped) -> Iterable[Choice]:
        return self.inner.choices(state[0]) if state[1] else ()

    def is_solution(self, state: Wrapped) -> bool:
        return bool(state[1] and self.inner.is_solution(state[0]))


def hashable(state: State, reason: str) -> State:
    try:
        hash(state)
    except TypeError as error:
        raise ProblemError(
            f"{reason} needs states that are values, such as tuples: {error}"
        ) from None
    return state
