"""What the walkers over states as values share. They keep no paths, and run no tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from clew.engine.task import describe
from clew.engine.wrappers import weigh
from clew.problem import Choice, Path, Problem, State, defines

Tick = Callable[[int, int], None]  # takes more nodes and tests, and raises if a limit is reached
Link = tuple[Any, Choice] | None  # a path, from its end
Move = tuple[Choice, State, int, bool]  # with the weight, and whether the state is a solution


class Unfit(Exception):
    """Compiled code met something that only the interpreter can do, such as an exception."""


class Mover:
    """Calls the hooks on one state at a time, and counts the calls."""

    def __init__(self, problem: Problem, root: State) -> None:
        self.problem, self.root = problem, root
        self.hooks = [defines(problem, hook) for hook in ("allows", "weight", "retract")]
        self.nodes = self.tests = 0
        self.trying: Path = ()

    def moves(self, state: State) -> Iterator[Move]:
        problem, (filters, weighted, retracts) = self.problem, self.hooks
        self.trying = ()
        for choice in list(problem.choices(state)):
            self.tests, self.trying = self.tests + 1, (choice,)
            if not filters or problem.allows(state, choice):
                self.nodes += 1
                weight = weigh(problem, state, choice) if weighted else 1
                child = problem.extend(state, choice)
                yield choice, child, weight, problem.is_solution(child)
                if retracts:
                    problem.retract(state, choice)

    def report(self, tick: Tick) -> None:
        nodes, tests, self.nodes, self.tests = self.nodes, self.tests, 0, 0
        tick(nodes, tests)

    def shortest(self, tick: Tick, wanted: bool = True) -> Path | None:
        """The first of the shortest paths to a solution, found breadth first. If none is wanted,
        it only meets again, now with its path, the error that a walker without paths met."""
        links: dict[State, Link] = {self.root: None}
        queue = [self.root]
        for number, state in enumerate(queue):
            try:
                for choice, child, _, solved in self.moves(state):
                    if solved and wanted:
                        return unwind((links[state], choice))
                    if not solved and child not in links:
                        links[child] = links[state], choice
                        queue.append(child)
            except Exception as error:
                path = unwind(links[state]) + self.trying
                error.add_note(f"clew: raised on the path {describe(path)}")
                raise
            if number % 64 == 0:
                self.report(tick)
        return None


def unwind(link: Link) -> Path:
    choices = []
    while link:
        link, choice = link
        choices.append(choice)
    return tuple(choices[::-1])
