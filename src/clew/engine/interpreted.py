"""The interpreted walker: any Python objects, and the oracle for the other walkers."""

import operator
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property

from clew.engine.copying import private_copy
from clew.engine.presenting import present
from clew.engine.task import Orders, Outcome, Task, Walker, describe, disagreement, shared_length
from clew.problem import Choice, Problem, State, defines
from clew.results import ProblemError

MAX_STACK_BYTES = 1 << 30
NOTHING: Iterator[Choice] = iter(())


class Interpreter(Walker):
    """`states[d]` is the state that `path[:d]` reaches, and `untried[d]` is what remains there."""

    name = "interpreted"

    def __init__(self, problem: Problem) -> None:
        self.original = problem
        self.weighted = defines(problem, "weight")
        self.reset()

    @cached_property
    def problem(self) -> Problem:
        return private_copy(self.original)

    def reset(self) -> None:
        vars(self).pop("problem", None)
        self.path: list[Choice] = []
        self.states: list[State] = []
        self.untried: list[Iterator[Choice]] = []
        self.weights = [1]
        self.root: list[State] = []

    def seek(self, path: Sequence[Choice]) -> None:
        """Retract and extend until the problem stands at the end of a path."""
        problem = self.problem
        if not self.root:
            self.root.append(problem.start())
        self.states = self.states or self.root.copy()
        self.retreat(shared_length(self.path, path))
        for choice in path[len(self.path) :]:
            state = self.states[-1]
            # Asking for the choices repeats whatever that hook notes down for `extend`.
            self.check_offer(choice, list(problem.choices(state)))
            self.path.append(choice)
            if self.weighted:
                self.weights.append(self.weights[-1] * self.weigh(state, choice))
            self.states.append(problem.extend(state, choice))

    def retreat(self, depth: int) -> None:
        while len(self.states) > depth + 1:
            self.states.pop()
            self.problem.retract(self.states[-1], self.path[-1])
            self.path.pop()
        del self.weights[depth + 1 :], self.untried[depth + 1 :]

    def check_offer(self, choice: Choice, offered: list[Choice]) -> None:
        comparable = type(choice) in (int, bool, str)  # other choices may be new objects each time
        if comparable and choice not in offered:
            raise disagreement(self.path, choice)

    def weigh(self, state: State, choice: Choice) -> int:
        weight = self.problem.weight(state, choice)
        if not hasattr(weight, "__index__") or weight < 0:
            raise ProblemError(f"weight returned {weight!r}, not a whole number from 0 up")
        return operator.index(weight)

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        try:
            self.seek(task.path if task else ())
            if task is None:
                return self.enter_root(orders, outcome)
            self.untried = [NOTHING] * len(self.states)
            for depth, choices in task.pending.items():
                self.untried[depth] = iter(choices)
        except Exception as error:
            return self.fail(error, outcome)
        return True

    def enter_root(self, orders: Orders, outcome: Outcome) -> bool:
        outcome.nodes += 1
        if self.problem.is_solution(self.states[0]):
            outcome.count += 1
            outcome.solutions += [present(self.problem, (), orders.pictures)] if orders.keep else []
            self.untried = []
            return False
        self.untried = [iter(list(self.problem.choices(self.states[0])))]
        return True

    def fail(self, error: Exception, outcome: Outcome) -> bool:
        error.add_note(f"clew: raised on the path {describe(self.path)}")
        outcome.error = error
        self.reset()
        return False

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        try:
            going = self.descend(nodes, orders, outcome)
        except Exception as error:
            return self.fail(error, outcome)
        # States that grow along an endless path fill memory long before max_depth.
        if going and len(self.path) * sys.getsizeof(self.states[-1]) > 2 * MAX_STACK_BYTES:
            outcome.too_deep = len(self.path)
        return going and outcome.too_deep is None

    def descend(self, budget: int, orders: Orders, outcome: Outcome) -> bool:
        problem, path, states, stack = self.problem, self.path, self.states, self.untried
        choices, extend, is_solution = problem.choices, problem.extend, problem.is_solution
        allows = problem.allows if defines(problem, "allows") else None
        retract = problem.retract if defines(problem, "retract") else None
        weights = self.weights if self.weighted else None
        keep, room = orders.keep, orders.max_depth - len(path)
        state, untried = states[-1], stack[-1]
        left, rejected, count = budget, 0, 0
        try:
            while True:
                for choice in untried:
                    if allows and not allows(state, choice):
                        rejected += 1
                        continue
                    if not (left and room):
                        stack[-1] = iter([choice, *untried])
                        outcome.too_deep = len(path) if left else None
                        return True
                    left -= 1
                    path.append(choice)
                    if weights:
                        weights.append(weights[-1] * self.weigh(state, choice))
                    child = extend(state, choice)
                    if is_solution(child):
                        count += weights[-1] if weights else 1
                        if keep:
                            outcome.solutions.append(present(problem, tuple(path), orders.pictures))
                            if len(outcome.solutions) >= keep:
                                states.append(child)
                                stack.append(NOTHING)
                                return False
                    elif offered := [*choices(child)]:
                        state, untried = child, iter(offered)
                        states.append(state)
                        stack.append(untried)
                        room -= 1
                        break
                    if retract:
                        retract(state, choice)
                    if weights:
                        weights.pop()
                    path.pop()
                else:
                    stack.pop()
                    if not stack:
                        return False
                    states.pop()
                    state, untried = states[-1], stack[-1]
                    if retract:
                        retract(state, path[-1])
                    if weights:
                        weights.pop()
                    path.pop()
                    room += 1
        finally:
            outcome.nodes += budget - left
            outcome.tests += budget - left + rejected
            outcome.count += count

    def rest(self, outcome: Outcome) -> Task | None:
        if not self.untried:
            return None
        levels = enumerate(map(list, self.untried))
        return Task(self.path.copy(), {depth: choices for depth, choices in levels if choices})

    def close(self) -> None:
        """Back out to the start, for the sake of hooks that keep their board in a global."""
        self.retreat(0)
