"""The interpreted walker: any Python objects, and the oracle for the other walkers."""

import operator
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import GeneratorType

from clew.engine.copying import private_copy
from clew.engine.presenting import present
from clew.engine.task import (
    Bar,
    Orders,
    Outcome,
    Task,
    Walker,
    describe,
    disagreement,
    shared_length,
)
from clew.engine.wrappers import Bounded, Weighted
from clew.problem import Choice, Path, Problem, State, bits, defines, tuned

MAX_STACK_BYTES = 1 << 30
MAX_REJECTED = 100_000  # choices in one stride
NOTHING: Iterator[Choice] = iter(())
BITS = bits.__code__
TAKEN = operator.itemgetter(2)


class Interpreter(Walker):
    """`stack[d]` holds the state at depth d, its untried choices, and the choice taken from it.
    The node where the walker stands is `state`, with `untried`."""

    name = "interpreted"

    def __init__(self, problem: Problem) -> None:
        self.original = problem
        if (own := tuned(problem)) and own.runs == "threaded":
            self.name = "kernel"  # which does the work, while the nodes here are its tasks
        self.reset()

    def reset(self) -> None:
        for name in "problem", "hooks", "state":
            vars(self).pop(name, None)
        self.stack: list[tuple[State, Iterator[Choice], Choice]] = []
        self.untried: Iterator[Choice] | None = None
        self.entering: Path = ()  # the choice whose hooks are running, for error messages
        self.handed: Task | None = None  # the last `rest`, for as long as the walker stands there
        self.shown = self.stack.copy()  # the stack as it was then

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

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        outcome = super().work(task, orders)
        if orders.printer:
            outcome.solutions = orders.printer.lines(outcome.solutions)
        return outcome

    def seek(self, path: Sequence[Choice], offering: bool = True) -> None:
        """Retract and extend until the problem stands at the end of a path.

        Offering the choices on the way repeats whatever that hook notes down for `extend`.
        """
        self.retreat(shared_length(self.path(), path))
        state = self.state
        for choice in path[len(self.stack) :]:
            if offering:
                offered = list(self.hooks.choices(state))
                comparable = type(choice) in (int, bool, str)  # others may be new objects each time
                if comparable and choice not in offered:
                    raise disagreement(self.path(), choice)
            self.stack.append((state, NOTHING, choice))
            self.state = state = self.hooks.extend(state, choice)

    def retreat(self, depth: int) -> None:
        self.handed = None
        while len(self.stack) > depth:
            self.state, _, choice = self.stack[-1]
            self.hooks.retract(self.state, choice)
            self.stack.pop()

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        if task and task is self.handed:
            self.set_bar(orders.bar)
            return True
        try:
            self.set_bar(None)
            self.seek(task.path if task else ())
            self.set_bar(orders.bar)
            if task is None:
                return self.enter_root(orders, outcome)
        except Exception as error:
            return self.fail(error, outcome)
        for depth, (state, _, choice) in enumerate(self.stack):
            self.stack[depth] = state, iter(task.pending.get(depth, ())), choice
        self.untried = iter(task.pending.get(len(self.stack), ()))
        return True

    def set_bar(self, bar: Bar | None) -> None:
        if isinstance(self.problem, Bounded):
            vars(self.problem).update(Bounded.fields(bar))

    def enter_root(self, orders: Orders, outcome: Outcome) -> bool:
        outcome.nodes += 1
        self.untried = None
        if self.hooks.is_solution(self.state):
            outcome.count += 1
            if orders.keep:
                self.keep((), orders, outcome)
            return False
        self.untried = iter(list(self.hooks.choices(self.state)))
        return True

    def keep(self, path: Path, orders: Orders, outcome: Outcome) -> None:
        outcome.solutions.append(present(self.problem, path, orders.pictures))
        if orders.bar:
            del outcome.solutions[:-1]
            outcome.cost = vars(self.problem)["bar"]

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
        weighted, keep, picks = hooks is not self.problem, orders.keep, orders.picks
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
                        if keep and (picks is None or outcome.count + count - 1 in picks):
                            self.keep((*map(TAKEN, stack), choice), orders, outcome)
                            if len(outcome.solutions) >= keep:
                                stack.append((state, untried, choice))
                                self.state, self.untried = child, NOTHING
                                return False
                    else:
                        offered = choices(child)
                        # Nothing can change what `bits` will yield, so it needs no snapshot.
                        if type(offered) is not GeneratorType or offered.gi_code is not BITS:
                            offered = iter([*offered])
                        stack.append((state, untried, choice))
                        state, untried = child, offered
                        break
                    if retract:
                        retract(state, choice)
                else:
                    if not stack:
                        self.state, self.untried = state, None
                        return False
                    if rejected > MAX_REJECTED:  # Stop at the next node, for a look at the clock.
                        budget = granted = granted - left
                        left = 0
                    state, untried, choice = stack.pop()
                    if retract:
                        retract(state, choice)
        except BaseException:
            bits_raised = getattr(untried, "gi_frame", True) is None
            self.state, self.entering = state, () if bits_raised else (choice,)
            raise
        finally:
            outcome.nodes += granted - left
            outcome.tests += granted - left + rejected
            outcome.count += count

    def rest(self, outcome: Outcome) -> Task | None:
        """On a deep path, most frames have not changed since the last time, and are not read."""
        last, self.handed = self.handed or Task([], {}), None
        if self.untried is None:
            return None
        stack, shown = self.stack, self.shown
        depths = range(min(len(stack), len(last.path)))
        kept = bisect_left(depths, True, key=lambda depth: stack[depth] is not shown[depth])
        path, pending = last.path[:kept], last.pending.copy()
        for depth in range(kept, len(last.path) + 1):
            pending.pop(depth, None)
        for depth, (state, untried, choice) in enumerate(stack[kept:], kept):
            path.append(choice)
            if left := list(untried):
                pending[depth], stack[depth] = left, (state, iter(left), choice)
        if left := list(self.untried):
            pending[len(path)], self.untried = left, iter(left)
        self.handed, self.shown = Task(path, pending), stack.copy()
        return self.handed

    def close(self) -> None:
        """Back out to the start, for the sake of hooks that keep their board in a global."""
        if not self.entering:
            self.retreat(0)
