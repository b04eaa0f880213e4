"""The interpreted walker: any Python objects, and the oracle for the other walkers."""

import math
import operator
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from types import GeneratorType
from typing import Any

from clew.engine.data.outlines import is_plain
from clew.engine.data.workspace import Version, Workspace, rewrapped
from clew.engine.presenting import present
from clew.engine.task import (
    Incumbent,
    Mismatch,
    Orders,
    Outcome,
    Task,
    Walker,
    describe,
    disagreement,
    shared_length,
)
from clew.engine.totals import scorer_for
from clew.engine.walkers import replaying
from clew.engine.walkers.replaying import Frame, Menu, remaining
from clew.engine.wrappers import Bounded, Weighted, unwrapped
from clew.problem import PRESENTING, Choice, Path, Problem, State, bits, defines, hook_of, trusted

MAX_STACK_BYTES = 1 << 30
MAX_REJECTED = 100_000  # choices in one stride
NOTHING: Iterator[Choice] = iter(())
BITS = bits.__code__
TAKEN = operator.itemgetter(2)


class Interpreter(Walker):
    """Walks depth first by calling the hooks in Python, with a stack of its own.

    `stack[d]` holds the state at depth d, its untried choices, and the choice taken from it.
    The node where the walker stands is `state`, with `untried`.

    It has its own version of the data in a workspace, or without one just uses the problem.
    It takes the hooks to depend on the path alone, as those do that compile or are trusted.
    """

    name = "interpreted"
    proved = True
    floor = 0  # the depth at which it stops backing out, when a task is done

    def __init__(self, problem: Problem, space: Workspace | None = None) -> None:
        self.original, self.space = problem, space
        if (own := trusted(problem)) and own.runs == "threaded":
            self.name = "kernel"  # which does the work, while the nodes here are its tasks
        self.version: Version | nullcontext[None] = nullcontext()
        if space:
            self.version = version = Version(space)
            space.main = space.main or version
            if defines(problem, "retract"):
                version.walker = self
        self.forget()

    def forget(self) -> None:
        self.problem = rewrapped(self.original)
        self.hooks = Weighted(self.problem) if defines(self.problem, "weight") else self.problem
        self.scorer = scorer_for(self.problem)
        vars(self).pop("state", None)
        self.stack: list[Frame] = []
        self.untried: Iterator[Choice] | None = None
        self.entering: Path = ()  # the choice whose hooks are running, for error messages
        self.handed: Task | None = None  # the last `rest`, for as long as the walker stands there
        self.shown = self.stack.copy()  # the stack as it was then

    def reset(self) -> None:
        """Return to the start, even from where a hook has failed."""
        with self.version:
            with suppress(Exception):
                self.retreat(0)
            if self.space:
                self.forget()
                self.space.rewind()

    @cached_property
    def state(self) -> State:
        return self.space.root(self.hooks) if self.space else self.hooks.start()

    def states(self) -> list[State]:
        return [state for state, _, _ in self.frames()] if self.stack else []

    def back_out(self) -> None:
        for state, _, choice in reversed(self.stack):
            self.hooks.retract(state, choice)

    def come_back(self) -> None:
        """Go down its path again, for the sake of data that only the hooks can restore."""
        assert self.space
        p = self.space.problem
        for wrapped, _, choice in self.stack:
            p.is_solution(state := unwrapped(self.hooks, wrapped))
            list(p.choices(state))
            p.allows(state, choice)
            p.extend(state, choice)
        if self.stack and not p.is_solution(state := unwrapped(self.hooks, self.state)):
            list(p.choices(state))

    def path(self) -> Path:
        return tuple(map(TAKEN, self.stack))

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        is_replay = task is not None and task is not self.handed
        outcome = super().work(task, orders)
        if isinstance(self.version, Version):
            self.version.walked += math.nan if is_replay else outcome.nodes
        if orders.printer:
            outcome.solutions = orders.printer.lines(outcome.solutions)
        return outcome

    def seek(self, path: Sequence[Choice]) -> None:
        """Retract and extend until the problem stands at the end of a path that it has allowed."""
        self.retreat(shared_length(self.path(), path))
        state, hooks = self.state, self.hooks
        for choice in path[len(self.stack) :]:
            self.stack.append((state, NOTHING, choice))
            self.state = state = hooks.extend(state, choice)
            hooks.is_solution(state)  # which may note something down

    @cached_property
    def presents_in_place(self) -> bool:
        hooks = (defines(self.problem, hook) for hook in PRESENTING)
        return any(hooks) and not trusted(self.problem)

    def solution_at(self, path: Path, pictures: bool) -> Any:
        """What the caller receives for a path that another walker has found."""
        with self.version:
            if self.presents_in_place:
                self.seek(path)  # since `solution` may read what `extend` has changed
            return present(self.problem, path, pictures, self.space)

    def replay(self, task: Task) -> None:
        """Go down a task's path as the walk would, in case one hook leaves notes for the next."""
        hooks, state = self.hooks, self.state
        hooks.is_solution(state)
        for depth, token in enumerate(task.path):
            self.arrive(task)
            untried = iter(self.menu(state, [token, *task.pending.get(depth, ())]))
            choice = next(untried)
            if not (self.proved or hooks.allows(state, choice)):
                raise disagreement(self.path(), choice)
            self.entering = (choice,)
            child = hooks.extend(state, choice)
            self.stack.append((state, untried, choice))
            self.state, state, self.entering = child, child, ()
            hooks.is_solution(state)
        self.arrive(task)
        last = task.pending.get(len(task.path))
        self.untried = iter(self.menu(state, last) if last else [])
        if task.witness is not None and self.space:
            replaying.verify(self.space, task, self.frames())

    def arrive(self, task: Task) -> None:
        """A replay has reached its next node."""

    def menu(self, state: State, tokens: list[Choice]) -> Menu:
        offered = list(self.hooks.choices(state))
        try:
            return Menu.of(offered, tokens, self.proved)
        except LookupError as missing:
            raise disagreement(self.path(), missing.args[0]) from None

    def frames(self) -> list[Frame]:
        """The stack with the problem's own states, and last the node where the walker stands."""
        frames = [*self.stack, (self.state, self.untried or NOTHING, None)]
        return [(unwrapped(self.hooks, state), untried, c) for state, untried, c in frames]

    def retreat(self, depth: int) -> None:
        self.handed = None
        while len(self.stack) > depth:
            self.state, self.untried, choice = self.stack[-1]
            self.hooks.retract(self.state, choice)
            self.stack.pop()

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        """Replay a task unless the walker stands there already, or for None enter the root."""
        with self.version:
            if self.space:
                self.space.excuse(orders.scratch, orders.tolerated)
            self.orders = orders
            try:
                if not (task and task is self.handed):
                    self.stand_at(task)
                self.set_incumbent(orders.incumbent)
                return task is not None or self.enter_root(orders, outcome)
            except Exception as error:
                if task is None or (self.proved and not isinstance(error, Mismatch)):
                    return self.fail(error, outcome)
                how = error if isinstance(error, Mismatch) else f"a replay raised {error!r}"
                outcome.mismatch = str(how)
                self.reset()
                return False

    def stand_at(self, task: Task | None) -> None:
        self.reset()
        self.set_incumbent(None)
        if task:
            self.replay(task)
            self.set_incumbent(None)

    def set_incumbent(self, incumbent: Incumbent | None) -> None:
        if isinstance(self.problem, Bounded):
            vars(self.problem).update(Bounded.fields(incumbent))

    def enter_root(self, orders: Orders, outcome: Outcome) -> bool:
        outcome.nodes += 1
        self.untried = None
        is_solved = self.solution_test()(self.state)
        outcome.count += self.scorer.take() if self.scorer else bool(is_solved)
        if is_solved:
            if orders.keep:
                self.keep([], orders, outcome)
            return False
        self.untried = iter(list(self.hooks.choices(self.state)))
        return True

    def solution_test(self) -> Callable[[State], object]:
        """The hook `is_solution`, or for a scorer, one that also counts."""
        if not (scorer := self.scorer):
            return hook_of(self.hooks, "is_solution")  # type: ignore[no-any-return]
        return scorer.ends if self.hooks is self.problem else lambda state: scorer.ends(*state)

    def keep(self, last: list[Frame], orders: Orders, outcome: Outcome) -> None:
        """Keep the solution that the stack, and perhaps one more frame, leads to."""
        path = (*map(TAKEN, self.stack), *map(TAKEN, last))
        if not orders.paths:
            outcome.solutions.append(present(self.problem, path, orders.pictures, self.space))
        else:
            frames = self.stack + last
            outcome.solutions.append(path if self.proved else replaying.route(frames))
        if orders.incumbent:
            del outcome.solutions[:-1]
            outcome.cost = vars(self.problem)["incumbent"]
            outcome.path = path if is_plain(path) else ()

    def fail(self, error: Exception, outcome: Outcome) -> bool:
        """Put a hook's error in the outcome, with its path, and drop the task."""
        error.add_note(f"clew: raised on the path {describe(self.path() + self.entering)}")
        outcome.error = error
        if self.space:
            self.reset()
        self.untried = None
        return False

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        with self.version:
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
        """The backtracking loop: enter up to `budget` nodes. Return whether to go on."""
        hooks, stack, state, untried = self.hooks, self.stack, self.state, self.untried or NOTHING
        choices, extend = hook_of(hooks, "choices"), hook_of(hooks, "extend")
        is_solution = self.solution_test()
        allows = hook_of(hooks, "allows") if defines(self.problem, "allows") else None
        retract = hook_of(hooks, "retract") if defines(self.problem, "retract") else None
        weighted, keep, picks = hooks is not self.problem, orders.keep, orders.picks
        # `left` nodes can be entered before either the budget or the depth needs another look.
        granted = left = rejected = count = 0
        choice, floor = None, self.floor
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
                            self.state, self.untried = state, replaying.put_back(choice, untried)
                            outcome.too_deep = len(stack) if granted < budget else None
                            return True
                    left -= 1
                    child = extend(state, choice)
                    if is_solution(child):
                        count += child[1] if weighted else 1
                        if keep and (picks is None or outcome.count + count - 1 in picks):
                            self.keep([(state, untried, choice)], orders, outcome)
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
                    if len(stack) == floor:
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
            outcome.count += self.scorer.take() if self.scorer else count

    def attest(self, ordered: bool) -> str:
        """Make the task in hand fit for other walkers, or say why it cannot be."""
        return ""

    def rest(self, outcome: Outcome) -> Task | None:
        """On a deep path, most frames have not changed since the last time, and are not read."""
        last, self.handed = self.handed or Task([], {}), None
        if self.untried is None:
            return None
        stack, shown = self.stack, self.shown
        depths = range(min(len(stack), len(shown), len(last.path) if last.witness is None else 0))
        kept = bisect_left(depths, True, key=lambda depth: stack[depth] is not shown[depth])
        path, pending = last.path[:kept], last.pending.copy()
        for depth in range(kept, len(last.path) + 1):
            pending.pop(depth, None)
        for depth, (state, untried, choice) in enumerate(stack[kept:], kept):
            path.append(choice)
            if type(untried) is GeneratorType:
                stack[depth] = state, (untried := iter([*untried])), choice
            if left := remaining(untried):
                pending[depth] = left
        if type(self.untried) is GeneratorType:
            self.untried = iter([*self.untried])
        if left := remaining(self.untried):
            pending[len(path)] = left
        self.handed, self.shown = Task(path, pending), stack.copy()
        return self.handed
