"""The interpreted walker: any Python objects, and the oracle for the other walkers."""

import operator
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from clew.engine.copying import private_copy
from clew.engine.presenting import present
from clew.engine.task import Orders, Outcome, Task, Walker, describe, disagreement, shared_length
from clew.problem import Choice, Path, Problem, State, defines
from clew.results import ProblemError

MAX_STACK_BYTES = 1 << 30
NOTHING: Iterator[Choice] = iter(())
TAKEN = operator.itemgetter(2)


class Interpreter(Walker):
    """`stack[d]` holds the state at depth d, its untried choices, and the choice taken from it.
    The node where the walker stands is `state`, with `untried`."""

    name = "interpreted"

    def __init__(self, problem: Problem) -> None:
        self.original = problem
        self.reset()

    def reset(self) -> None:
        for name in "problem", "hooks", "state":
            vars(self).pop(name, None)
        self.stack: list[tuple[State, Iterator[Choice], Choice]] = []
        self.untried: Iterator[Choice] | None = None
        self.entering: Path = ()  # the choice whose hooks are running, for error messages

    @cached_property
    def problem(self) -> Problem:
        return private_copy(self.original)

    @cached_property
    def hooks(self) -> Problem:
        return Weighted(self.problem) if defines(self.problem, "weight") else self.problem

    @cached_property
    def state(self) -> State:
        return self.hooks.start()

    def path(self) -> Path:
        return tuple(map(TAKEN, self.stack))

    def seek(self, path: Sequence[Choice]) -> None:
        """Retract and extend until the problem stands at the end of a path."""
        self.retreat(shared_length(self.path(), path))
        state = self.state
        for choice in path[len(self.stack) :]:
            # Asking for the choices repeats whatever that hook notes down for `extend`.
            offered = list(self.hooks.choices(state))
            comparable = type(choice) in (int, bool, str)  # others may be new objects each time
            if comparable and choice not in offered:
                raise disagreement(self.path(), choice)
            self.stack.append((state, NOTHING, choice))
            self.state = state = self.hooks.extend(state, choice)

    def retreat(self, depth: int) -> None:
        while len(self.stack) > depth:
            self.state, _, choice = self.stack[-1]
            self.hooks.retract(self.state, choice)
            self.stack.pop()

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        try:
            self.seek(task.path if task else ())
            if task is None:
                return self.enter_root(orders, outcome)
        except Exception as error:
            return self.fail(error, outcome)
        for depth, (state, _, choice) in enumerate(self.stack):
            self.stack[depth] = state, iter(task.pending.get(depth, ())), choice
        self.untried = iter(task.pending.get(len(self.stack), ()))
        return True

    def enter_root(self, orders: Orders, outcome: Outcome) -> bool:
        outcome.nodes += 1
        self.untried = None
        if self.hooks.is_solution(self.state):
            outcome.count += 1
            outcome.solutions += [present(self.problem, (), orders.pictures)] if orders.keep else []
            return False
        self.untried = iter(list(self.hooks.choices(self.state)))
        return True

    def fail(self, error: Exception, outcome: Outcome) -> bool:
        error.add_note(f"clew: raised on the path {describe(self.path() + self.entering)}")
        outcome.error = error
        self.reset()
        return False

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        try:
            going = self.descend(nodes, orders, outcome)
        except Exception as error:
            return self.fail(error, outcome)
        # States that grow along an endless path fill memory long before max_depth.
        parts = self.state[:8] if type(self.state) is tuple else ()
        if len(self.stack) * sum(map(sys.getsizeof, (self.state, *parts))) > 2 * MAX_STACK_BYTES:
            outcome.too_deep = len(self.stack)
        return going and outcome.too_deep is None

    def descend(self, budget: int, orders: Orders, outcome: Outcome) -> bool:
        hooks, stack, state, untried = self.hooks, self.stack, self.state, self.untried or NOTHING
        choices, extend, is_solution = hooks.choices, hooks.extend, hooks.is_solution
        allows = hooks.allows if defines(self.problem, "allows") else None
        retract = hooks.retract if defines(self.problem, "retract") else None
        weighted, keep = hooks is not self.problem, orders.keep
        # `left` nodes can be entered before either the budget or the depth needs another look.
        granted = left = rejected = count = 0
        choice = None
        try:
            while True:
                for choice in untried:
                    if allows and not allows(state, choice):
                        rejected += 1
                        continue
                    if not left:
                        left = max(0, min(budget - granted, orders.max_depth - len(stack)))
                        granted += left
                        if not left:
                            self.state, self.untried = state, iter([choice, *untried])
                            outcome.too_deep = len(stack) if granted < budget else None
                            return True
                    left -= 1
                    child = extend(state, choice)
                    if is_solution(child):
                        count += child[1] if weighted else 1
                        if keep:
                            path = (*map(TAKEN, stack), choice)
                            outcome.solutions.append(present(hooks, path, orders.pictures))
                            if len(outcome.solutions) >= keep:
                                stack.append((state, untried, choice))
                                self.state, self.untried = child, NOTHING
                                return False
                    elif offered := [*choices(child)]:
                        stack.append((state, untried, choice))
                        state, untried = child, iter(offered)
                        break
                    if retract:
                        retract(state, choice)
                else:
                    if not stack:
                        self.state, self.untried = state, None
                        return False
                    state, untried, choice = stack.pop()
                    if retract:
                        retract(state, choice)
        except BaseException:
            self.state, self.entering = state, (choice,)
            raise
        finally:
            outcome.nodes += granted - left
            outcome.tests += granted - left + rejected
            outcome.count += count

    def rest(self, outcome: Outcome) -> Task | None:
        if self.untried is None:
            return None
        levels = map(list, [*(untried for _, untried, _ in self.stack), self.untried])
        return Task([*self.path()], {depth: rest for depth, rest in enumerate(levels) if rest})

    def close(self) -> None:
        """Back out to the start, for the sake of hooks that keep their board in a global."""
        if not self.entering:
            self.retreat(0)


class Weighted(Problem):
    """A weighted problem, with the product of the weights so far carried beside each state."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def start(self) -> tuple[State, int]:
        return self.problem.start(), 1

    def choices(self, state: tuple[State, int]) -> Iterable[Choice]:
        return self.problem.choices(state[0])

    def allows(self, state: tuple[State, int], choice: Choice) -> bool:
        return self.problem.allows(state[0], choice)

    def extend(self, state: tuple[State, int], choice: Choice) -> tuple[State, int]:
        weight = weigh(self.problem, state[0], choice)
        return self.problem.extend(state[0], choice), state[1] * weight

    def retract(self, state: tuple[State, int], choice: Choice) -> None:
        self.problem.retract(state[0], choice)

    def is_solution(self, state: tuple[State, int]) -> bool:
        return self.problem.is_solution(state[0])


def weigh(problem: Problem, state: State, choice: Choice) -> int:
    weight = problem.weight(state, choice)
    if not hasattr(weight, "__index__") or weight < 0:
        raise ProblemError(f"weight returned {weight!r}, not a whole number from 0 up")
    return operator.index(weight)
