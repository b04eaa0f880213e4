"""One path down a tree and back, as in Knuth's estimate of its size.

If the nodes on a random path have d1, d2, ... allowed choices, the estimate is the tree in which
all nodes do: 1 + d1 + d1 d2 + ... nodes. The mean of such estimates is exact.
"""

from __future__ import annotations

from contextlib import AbstractContextManager
from random import Random
from typing import Any

from clew.engine.task import describe
from clew.problem import Choice, Problem, State, defines
from clew.results import ProblemError


class Dive(AbstractContextManager["Dive"]):
    """Goes down from a state a choice at a time, and on leaving `with` retracts its way back.

    >>> from clew.puzzles import Queens
    >>> with Dive(queens := Queens(3), queens.start()) as dive:
    ...     while choices := dive.allowed():
    ...         dive.take(choices[0], among=len(choices))
    >>> dive.path, dive.solved, dive.nodes
    ([1, 4], False, 7)
    """

    def __init__(self, problem: Problem, state: State) -> None:
        self.problem, self.state = problem, state
        self.filters = defines(problem, "allows")
        self.path: list[Choice] = []
        self.above: list[State] = []
        self.solved = False
        self.offered = 0  # choices of the last node
        self.paths = self.nodes = 1  # at this depth, and down to it, in the estimated tree

    def allowed(self) -> list[Choice]:
        """The choices that can be taken here, which at a solution are none."""
        problem, state = self.problem, self.state
        self.solved = bool(problem.is_solution(state))
        choices = [] if self.solved else list(problem.choices(state))
        self.offered = len(choices)
        return [c for c in choices if problem.allows(state, c)] if self.filters else choices

    def take(self, choice: Choice, among: int) -> None:
        self.path.append(choice)
        if self.filters:  # again, in case it leaves a note for `extend`
            self.problem.allows(self.state, choice)
        child = self.problem.extend(self.state, choice)
        self.above.append(self.state)
        self.state = child
        self.paths *= among
        self.nodes += self.paths

    def go_down(self, random: Random) -> None:
        """Take random choices to the end of a path."""
        while choices := self.allowed():
            self.take(random.choice(choices), len(choices))

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if isinstance(error, Exception) and not isinstance(error, ProblemError):
            error.add_note(f"clew: raised on the path {describe(self.path)}")
        try:
            for state, choice in reversed([*zip(self.above, self.path, strict=False)]):
                self.problem.retract(state, choice)
        except Exception:
            if not error:  # which is the one to see
                raise
