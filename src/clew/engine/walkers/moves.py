"""What the walkers over states as values share. They keep no paths, and run no tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from random import Random
from typing import Any

from clew.engine.task import describe
from clew.engine.wrappers import weigh
from clew.problem import Choice, Path, Problem, State, defines
from clew.results import ProblemError

WALK_STATES = 400  # that a random walk meets
Tick = Callable[[int, int], None]  # takes more nodes and tests, and raises if a limit is reached
Link = tuple[Any, Choice] | None  # a path, from its end
Move = tuple[Choice, State, int, bool]  # with the weight, and whether the state is a solution


class NeedsInterpreter(Exception):
    """Compiled code met something that only the interpreter can do, such as an exception."""


@dataclass
class Visited:
    """A breadth-first search: its states in order, and the number of each one's parent. The first
    `expanded` have had their children added, and the rest are the queue."""

    states: list[State]
    parents: list[int]
    expanded: int = 0

    def lineage(self, number: int) -> list[int]:
        """The numbers from the root down to this one."""
        numbers = [number]
        while number:
            numbers.append(number := self.parents[number])
        return numbers[::-1]


class MoveGenerator:
    """Calls the hooks on one state at a time, and counts the calls."""

    def __init__(self, problem: Problem, root: State) -> None:
        self.problem, self.root = problem, root
        self.hooks = [defines(problem, hook) for hook in ("allows", "weight", "retract")]
        self.nodes = self.tests = 0
        self.trying: Path = ()

    def moves(self, state: State) -> Iterator[Move]:
        """Each allowed choice with its child. It is retracted when the next is asked for."""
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

    def wander(self) -> list[State]:
        """The states beside a short random walk, which begins again at each dead end."""
        state, met, dice = self.root, [self.root], Random(0)
        with suppress(Exception):  # The search itself raises it.
            for _ in range(WALK_STATES if isinstance(state, tuple | str) else 0):
                children = [child for _, child, _, solved in self.moves(state) if not solved]
                met += children[: WALK_STATES // 4]
                state = dice.choice(children or [self.root])
                if self.tests > WALK_STATES:
                    break
        return met

    def report(self, tick: Tick) -> None:
        """Pass the nodes and tests to a tick, and count again from zero."""
        nodes, tests, self.nodes, self.tests = self.nodes, self.tests, 0, 0
        tick(nodes, tests)

    def shortest(
        self, tick: Tick, wanted: bool = True, visited: Visited | None = None
    ) -> Path | None:
        """The first of the shortest paths to a solution, found breadth first. If none is wanted,
        it only meets again, now with its path, the error that a walker without paths met.

        It goes on from `visited`, which is up to date at each tick."""
        visited = visited or Visited([self.root], [0])
        states, parents, first = visited.states, visited.parents, visited.expanded
        seen, given = set(states), len(states)
        choices: list[Choice] = []  # that led to the states after those given

        def path_to(number: int) -> Path:
            lineage = visited.lineage(number)
            early = self.retrace([states[at] for at in lineage if at < given])
            return early + tuple(choices[at - given] for at in lineage if at >= given)

        for number, state in enumerate(islice(states, first, None), first):
            try:
                for choice, child, _, solved in self.moves(state):
                    if solved and wanted:
                        break
                    if not solved and child not in seen:
                        seen.add(child)
                        states.append(child)
                        parents.append(number)
                        choices.append(choice)
                else:
                    solved = False
            except Exception as error:
                path = path_to(number) + self.trying
                error.add_note(f"clew: raised on the path {describe(path)}")
                raise
            if solved:
                return (*path_to(number), choice)
            if (number - first) % 64 == 0:
                visited.expanded = number + 1
                self.report(tick)
        return None

    def follow(self, numbers: Iterable[int]) -> Path:
        """The path that takes, from each state's choices, the one with the next number."""
        problem, state, path = self.problem, self.root, []
        for number in numbers:
            path.append(choice := list(problem.choices(state))[number])
            parent, state = state, problem.extend(state, choice)
            problem.retract(parent, choice)
        return tuple(path)

    def retrace(self, states: list[State]) -> Path:
        """The first choices that lead through these states, for a search that has kept none."""
        move_generator, path = MoveGenerator(self.problem, self.root), list[Choice]()
        for state, after in pairwise(states):
            ways = (choice for choice, child, _, _ in move_generator.moves(state) if child == after)
            if not (found := [*islice(ways, 1)]):
                raise ProblemError(f"the path {describe(path)} no longer leads where it did")
            path += found
        return tuple(path)


def unwind(link: Link) -> Path:
    choices = []
    while link:
        link, choice = link
        choices.append(choice)
    return tuple(choices[::-1])
