"""Restarts: many short attempts at one solution, in place of one long search.

After an unlucky early choice, backtracking can take ages to come back and mend it. It is quicker
to give up soon and begin again with other guesses.
"""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

from clew.problem import Choice, Path, Shared, State, Trusted
from clew.scene import Scene

Attempt = tuple[int, State]  # its number, or 0 before one is picked, and the problem's own state


class Restartable(Trusted):
    """A problem that can also be searched in part, in a different way on each attempt.

    Its `solution` and `picture` read nothing that `extend` changes.
    """

    @abstractmethod
    def guesses(self, state: State, attempt: int) -> Iterable[Choice]:
        """Those of the choices that an attempt tries. Attempts are numbered from 1."""


class Presenter(Shared):
    """The hooks that need only a path, so that a compiled search does not replay it for them."""

    def __init__(self, problem: Restartable) -> None:
        self.solution, self.picture = problem.solution, problem.picture


class Restarts(Trusted):
    """The first choice picks an attempt, and the rest are the problem's own.

    The last attempt tries every choice, so that "no solution" is a proof. Attempts can find the
    same solution, so this is only for `solve`.
    """

    def __init__(self, problem: Restartable, attempts: int) -> None:
        self.problem, self.attempts, self.runs = problem, attempts, problem.runs
        self.presenter = Presenter(problem)

    def start(self) -> Attempt:
        return 0, self.problem.start()

    def choices(self, state: Attempt) -> Iterable[Choice]:
        attempt, inner = state
        if not attempt:
            return range(1, self.attempts + 1)
        if attempt < self.attempts:
            return self.problem.guesses(inner, attempt)
        return self.problem.choices(inner)

    def allows(self, state: Attempt, choice: Choice) -> bool:
        return not state[0] or self.problem.allows(state[1], choice)

    def extend(self, state: Attempt, choice: Choice) -> Attempt:
        attempt, inner = state
        return (attempt, self.problem.extend(inner, choice)) if attempt else (choice, inner)

    def retract(self, state: Attempt, choice: Choice) -> None:
        if state[0]:
            self.problem.retract(state[1], choice)

    def is_solution(self, state: Attempt) -> bool:
        return self.problem.is_solution(state[1])

    def solution(self, path: Path) -> Any:
        return self.presenter.solution(path[1:])

    def picture(self, path: Path) -> Scene | None:
        return self.presenter.picture(path[1:])
