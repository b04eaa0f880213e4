"""A problem with one thing changed: a limit on cost, where its branches end, or what is counted.

Unlike a wrapper, a variant is the problem as far as a search knows. So what it holds is surveyed,
saved and sent as the user's own fields are.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeGuard

from clew.engine.wrappers import kept
from clew.problem import Choice, Path, Problem, State, Variant, defines
from clew.results import InputError

if TYPE_CHECKING:
    from clew.scene import Scene

Key = Callable[[State], Hashable]


class Affordable(Variant):
    """Has only the solutions that cost at most so much."""

    def __init__(self, inner: Problem, max_cost: Any) -> None:
        super().__init__(inner)
        self.max_cost, self.has_bound = max_cost, defines(inner, "bound")

    def is_solution(self, state: State) -> bool:
        if not self.inner.is_solution(state):
            return False
        cost = kept(self.cost(state))
        try:
            return bool(cost <= self.max_cost)
        except TypeError:
            raise unlike(self.max_cost, cost) from None

    def choices(self, state: State) -> Iterable[Choice]:
        if self.stop_at_solutions and self.inner.is_solution(state):  # one that costs too much
            return ()
        if self.has_bound and self.is_too_high(kept(self.bound(state))):
            return ()
        return self.inner.choices(state)

    def is_too_high(self, bound: Any) -> bool:
        try:
            return bool(bound > self.max_cost)
        except TypeError:
            raise unlike(self.max_cost, bound) from None


def unlike(max_cost: Any, cost: Any) -> InputError:
    return InputError(f"max_cost is {max_cost!r}, which cannot be compared with the cost {cost!r}")


def check_max_cost(max_cost: Any, example: Any) -> None:
    """For a problem that applies the limit in its own way, and has costs like the example."""
    try:
        min(example, max_cost)
    except TypeError:
        raise unlike(max_cost, example) from None


class Counted(Variant):
    """For a count that goes on past solutions, or that is kept apart by a key.

    A walker asks `inner` whether to count a node, and asks this whether its branch ends.
    """

    def __init__(self, inner: Problem, key: Key | None) -> None:
        super().__init__(inner)
        self.key, self.stops, self.stop_at_solutions = key, inner.stop_at_solutions, True

    def is_solution(self, state: State) -> bool:
        return bool(self.inner.is_solution(state)) and self.stops


class Stop(Enum):
    """The choice to take a solution as it is."""

    HERE = "stop here"

    def __repr__(self) -> str:
        return self.value


class Stopping(Variant):
    """Gives each solution that has choices a leaf of its own, so that any walker can list it.

    A state is the other's, and whether it is that leaf.
    """

    def __init__(self, inner: Problem) -> None:
        super().__init__(inner)
        self.stop_at_solutions = True

    def start(self) -> State:
        return self.inner.start(), False

    def is_solution(self, state: State) -> bool:
        return bool(state[1])

    def choices(self, state: State) -> Iterable[Choice]:
        if self.inner.is_solution(state[0]):
            yield Stop.HERE
        yield from self.inner.choices(state[0])

    def allows(self, state: State, choice: Choice) -> bool:
        return choice is Stop.HERE or self.inner.allows(state[0], choice)

    def extend(self, state: State, choice: Choice) -> State:
        if choice is Stop.HERE:
            return state[0], True
        return self.inner.extend(state[0], choice), False

    def retract(self, state: State, choice: Choice) -> None:
        if choice is not Stop.HERE:
            self.inner.retract(state[0], choice)

    def weight(self, state: State, choice: Choice) -> int:
        return 1 if choice is Stop.HERE else self.inner.weight(state[0], choice)

    def cost(self, state: State) -> Any:
        return self.inner.cost(state[0])

    def bound(self, state: State) -> Any:
        """The other's need only hold below a solution, and here the solution is below it too."""
        bound = kept(self.inner.bound(state[0]))
        if self.inner.is_solution(state[0]):
            return min(bound, kept(self.inner.cost(state[0])))
        return bound

    def dominance(self, state: State) -> Any:
        key, amounts = self.inner.dominance(state[0])
        return (key, state[1]), amounts

    def solution(self, path: Path) -> Any:
        return self.inner.solution(path[:-1])

    def picture(self, path: Path) -> Scene | None:
        return self.inner.picture(without_stop(path))

    def label(self, path: Path) -> str:
        return Stop.HERE.value if path[-1] is Stop.HERE else self.inner.label(path)

    def state_label(self, path: Path) -> str | None:
        return self.inner.state_label(without_stop(path))


def without_stop(path: Path) -> Path:
    return path[:-1] if path and path[-1] is Stop.HERE else path


def stopping(problem: Problem) -> Problem:
    """The same solutions in the same order, each at the end of a branch."""
    wants_one = not (problem.revisit or defines(problem, "cost"))  # which is below no other
    return problem if problem.stop_at_solutions or wants_one else Stopping(problem)


def counted(problem: Problem, key: Key | None = None) -> Problem:
    """The problem as a count or a tally searches it."""
    return problem if problem.stop_at_solutions and key is None else Counted(problem, key)


def counts_in_passing(problem: Problem) -> TypeGuard[Counted]:
    return isinstance(problem, Counted) and not problem.stops
