"""Finds the usual mistakes in a problem's hooks, by diving down random paths."""

import inspect
import math
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from clew.bytecode import NO_RETURN, codes, constant_results, lacks_return_true, names_in
from clew.engine.data.outlines import is_plain
from clew.engine.data.survey import STATE
from clew.engine.data.workspace import Version, Workspace
from clew.engine.diving import Dive
from clew.engine.task import describe, surely_equal
from clew.engine.wrappers import hashable
from clew.problem import Choice, Problem, State, defines, trusted
from clew.results import ProblemError
from clew.system import thread_time

MIN_NODES = 150  # so that a small problem gets the same audit on a slow machine
FEW_DIVES, DIVES, MANY_DIVES = 4, 12, 300
MAX_CHOICES = 10_000_000  # of one node
MAX_TESTS = 200  # of one node's choices


@dataclass
class View:
    """All that a search can see of one node."""

    solved: bool
    offered: list[Choice] = field(default_factory=list)
    allowed: list[int] = field(default_factory=list)  # positions in `offered`
    ordered: bool = True

    def matches(self, other: "View") -> bool:
        if not self.ordered:
            return self.solved == other.solved and self.open() == other.open()
        return frozen(self) == frozen(other) or surely_equal(self, other)

    def open(self) -> set[Choice]:
        """The choices that are allowed, or were too many to test."""
        whole = len(self.offered) <= MAX_TESTS
        return {self.offered[at] for at in self.allowed} if whole else set(self.offered)


def frozen(value: Any) -> bytes | None:
    """Bytes that are equal only for equal values; None where a value has none."""
    import pickle

    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
        return None


def look(problem: Problem, state: State, path: list[Choice]) -> View:
    """What a node offers and allows. Raises if its choices are missing, endless or repeated."""
    if problem.is_solution(state):
        return View(solved=True)
    choices: Any = problem.choices(state)
    if choices is None:
        raise ProblemError(f"choices returned None on the path {describe(path)}: return a list")
    offered = list(islice(choices, MAX_CHOICES + 1))
    if len(offered) > MAX_CHOICES:
        raise ProblemError(
            f"choices offers more than {MAX_CHOICES:,} on the path {describe(path)}: "
            "they are all listed before one is tried, so give them an end"
        )
    with suppress(TypeError):  # unhashable choices
        if len(set(offered)) < len(offered):
            repeated = Counter(offered).most_common(1)[0][0]
            raise ProblemError(
                f"choices offers {repeated!r} twice on the path {describe(path)}, so its "
                "solutions would be repeated: offer it once, or offer positions instead"
            )
    allowed = [i for i, choice in enumerate(offered[:MAX_TESTS]) if problem.allows(state, choice)]
    return View(False, offered, allowed, not isinstance(choices, set | frozenset))


class Audit:
    """Searches one version of a problem again and again, as a walker does, and compares what it
    sees with what a fresh one shows on the same path.

    What the dives leave changed, to no effect, is `leftover`. It is also `scratch` if `retract`
    has no hand in it and it does not pile up, as with a memo or a board that is overwritten.
    """

    def __init__(self, space: Workspace, seconds: float, priced: bool = False) -> None:
        self.space, self.problem = space, space.problem
        self.began, self.seconds = thread_time(), seconds
        self.prices = [hook for hook in ("bound", "cost") if priced and defines(self.problem, hook)]
        self.nodes = 0
        self.sizes: list[float] = []  # Knuth's estimates of the number of nodes
        self.leftover: set[str] = set()
        self.unsteady: set[str] = set()
        self.checks_merge = self.problem.merge
        self.met: dict[tuple[int, State], View] = {}  # for `merge = True`

    @cached_property
    def random(self) -> Random:
        return Random(0)

    @property
    def scratch(self) -> set[str]:
        return self.leftover - self.unsteady

    def run(self, dives: int) -> None:
        """Make up to so many dives, and raise `ProblemError` at the first mistake."""
        with Version(self.space):
            self.began, self.nodes = thread_time(), 1
            for _ in range(dives):
                positions, _ = self.dive()
                if changed := self.space.changes.since().keys():
                    self.compare(positions, changed)
                elif positions and self.may_step_back() and not self.out_of_time():
                    self.step_back(positions)
                if self.out_of_time() or self.has_seen_enough():
                    return

    def may_step_back(self) -> bool:
        """Whether anything could be changed in place, and so be worth that look."""
        return defines(self.problem, "retract") or not is_plain(self.space.root(self.problem))

    def has_seen_enough(self) -> bool:
        """Whether it has met as many nodes as a small tree has, in which nothing stays changed."""
        return not self.leftover and len(self.sizes) >= FEW_DIVES and self.nodes > max(self.sizes)

    def blame(self, leftover: Collection[str]) -> ProblemError | None:
        """The error, if what a search has left changed in the present version has an effect."""
        try:
            for _ in range(MANY_DIVES):
                with Version(self.space):
                    positions, _ = self.dive()
                self.compare(positions, leftover)
                if self.out_of_time():
                    break
        except ProblemError as error:
            return error
        except Exception:  # on a path that the search has not reached
            pass
        return None

    def estimate_nodes(self) -> float:
        """Knuth's estimate of the tree's size. For a trusted problem, it dives only now."""
        if not self.sizes and trusted(self.problem):  # nothing has been audited
            self.checks_merge = False
            with suppress(Exception), Version(self.space):  # The search itself raises it.
                self.began = thread_time()
                while len(self.sizes) < DIVES and not self.out_of_time():
                    self.dive()
                    if self.has_seen_enough():
                        break
            self.sizes = self.sizes or [0]
        return self.mean_size()

    def mean_size(self) -> float:
        return sum(self.sizes) / max(len(self.sizes), 1)

    def out_of_time(self) -> bool:
        patience = 1 if self.nodes > MIN_NODES else 5
        return thread_time() - self.began > patience * self.seconds

    def dive(self, route: list[int] | None = None) -> tuple[list[int], list[View]]:
        """Go down a route of positions, or a random one, and back up. Return it, with its views."""
        problem, positions = self.problem, list[int]()
        with Dive(problem, self.space.root(problem)) as dive:
            views, size = [look(problem, dive.state, [])], None
            while (view := views[-1]).allowed:
                if route is None:
                    if positions and self.out_of_time():
                        # A dive that is cut short says nothing, unless no dive can get through.
                        size = self.mean_size() or (math.inf if positions[29:] else None)
                        break
                    positions.append(self.random.choice(view.allowed))
                elif len(positions) < len(route) and route[len(positions)] in view.allowed:
                    positions.append(route[len(positions)])
                else:
                    break
                dive.take(view.offered[positions[-1]], len(view.allowed))
                views.append(self.examine(dive))
            if self.checks_merge and self.space.changes.since():
                self.meet_afresh(dive, views)
            if route is None:
                self.sizes.append(min(dive.nodes, 1e300) if size is None else size)
            else:
                self.bottom = self.space.changes.digests(self.leftover, "order")
        return positions, views

    def examine(self, dive: Dive) -> View:
        """Look at the node that a dive has just reached."""
        self.nodes += 1
        is_none = dive.state is None and dive.above[-1] is not None
        if is_none and constant_results(self.problem.extend) == {"None"}:
            raise lost_state(dive.path)
        try:
            view = look(self.problem, dive.state, dive.path)
        except (TypeError, AttributeError) as error:
            if is_none:  # None may mark an end, but then the hooks expect it.
                raise lost_state(dive.path) from error
            raise
        if (price := "cost" if view.solved else "bound") in self.prices:
            getattr(self.problem, price)(dive.state)  # which may keep a memo
        if self.checks_merge:
            self.meet(dive.state, dive.path, view)
        return view

    def meet(self, state: State, path: list[Choice], view: View) -> None:
        """Equal states must look alike, however they were reached."""
        first = self.met.setdefault((len(path), hashable(state, "merge = True")), view)
        whole = len(view.offered) <= MAX_TESTS
        if first.solved != view.solved or (whole and len(first.allowed) != len(view.allowed)):
            raise ProblemError(
                f"merge = True, but the state on the path {describe(path)} has other choices "
                "on another path: the state must hold all that the hooks depend on"
            )

    def meet_afresh(self, dive: Dive, views: list[View]) -> None:
        """A merged count takes each state with the data of the start, whatever its path changed."""
        with Version(self.space):
            for depth, (state, view) in enumerate(
                zip([*dive.above, dive.state], views, strict=True)
            ):
                self.met[depth, state] = view
                self.meet(state, dive.path[:depth], look(self.problem, state, dive.path[:depth]))

    def compare(self, route: list[int], changed: Collection[str]) -> None:
        """Something was left changed. That is legal if it is overwritten before it is read."""
        space = self.space
        dirty = space.recorder.blend(space.first, space.recorder.snapshot(), changed.__contains__)
        with Version(space):
            expected = self.dive(route)[1]
            repeatable = not space.changes.has_drawn()
        self.leftover.update(changed)
        with Version(space, dirty):
            again = self.dive(route)[1]
            undone = space.changes.digests(self.leftover, "order").items() - self.bottom.items()
            self.unsteady |= {label for label, _ in undone} | space.changes.since(dirty).keys()
        if repeatable and not same_views(expected, again):
            with Version(space):
                if same_views(expected, self.dive(route)[1]):  # and not just random
                    raise self.mistake(changed)

    def step_back(self, route: list[int]) -> None:
        """All is well back at the start, but a retract that undoes too much shows on the way."""
        problem, space, depth = self.problem, self.space, self.random.randrange(len(route))
        with Dive(problem, space.root(problem)) as dive:
            for step, position in enumerate(route[: depth + 1]):
                first = look(problem, dive.state, dive.path)
                if position not in first.allowed:
                    return
                if step < depth:
                    dive.take(first.offered[position], len(first.allowed))
            state, choice = dive.state, first.offered[route[depth]]
            if not first.matches(look(problem, state, dive.path)):
                return
            before, outline = space.recorder.snapshot(), space.changes.outliner("rough")(state)
            problem.allows(state, choice)
            problem.extend(state, choice)
            problem.retract(state, choice)
            changed = [*space.changes.since(before)] or [STATE] * (
                space.changes.outliner("rough")(state) != outline
            )
            if changed and not first.matches(look(problem, state, dive.path)):
                raise self.mistake(changed)

    def mistake(self, labels: Collection[str]) -> ProblemError:
        """The error that names the hook most likely to have left these labels changed."""
        what, changes = " and ".join(sorted(labels)), self.space.changes
        if changes.since() and not changes.since(detail="rough"):
            return ProblemError(
                f"retract leaves {what} changed by rounding, and the search depends on that: "
                "put the old float back, or use whole numbers"
            )
        if defines(self.problem, "retract"):
            return ProblemError(
                f"retract leaves {what} changed: it must undo all that extend did, order included"
            )
        name = min(labels).rpartition(".")[2]
        hooks = "extend", "is_solution", "allows", "choices"
        found = ((hook, getattr(getattr(self.problem, hook), "__code__", None)) for hook in hooks)
        if (
            hook := next((h for h, code in found if code and name in names_in(code)), "extend")
        ) != "extend":
            return ProblemError(f"{hook} changes {what}: hooks must depend only on the path")
        return ProblemError(
            f"extend changes {what} and there is no retract to undo it: "
            "add retract(state, choice), or return a changed copy"
        )


def same_views(first: list[View], second: list[View]) -> bool:
    return len(first) == len(second) and all(map(View.matches, first, second))


def lost_state(path: list[Choice]) -> ProblemError:
    return ProblemError(
        f"extend returned None on the path {describe(path)}: "
        "return the new state, even if it is the old one changed in place"
    )


def check_returns(problem: Problem) -> None:
    """Name a test that can only give None or False, because its last `return` is missing."""
    for name in "allows", "is_solution":
        if lacks_return_true(getattr(problem, name)):
            raise ProblemError(NO_RETURN.format(name))


def check_spelling(problem: Problem) -> None:
    """Name an `allows` that has lost its last letter, and so would prune nothing."""
    if defines(problem, "allows") or not inspect.isfunction(getattr(type(problem), "allow", None)):
        return
    methods = [
        m for cls in type(problem).__mro__ for m in vars(cls).values() if inspect.isfunction(m)
    ]
    if not any("allow" in code.co_names for method in methods for code in codes(method.__code__)):
        raise ProblemError("nothing calls allow: the hook that prunes is named allows")


def quick_audit(space: Workspace, priced: bool = False) -> Audit:
    """Raise for the mistakes that a few milliseconds show."""
    problem, audit = space.problem, Audit(space, seconds=0.004, priced=priced)
    try:
        if not trusted(problem):
            check_returns(problem)
            check_spelling(problem)
            audit.run(DIVES)
    except ProblemError:
        raise
    except Exception:
        # The search itself raises this, with its path, if it ever gets there.
        if not audit.nodes:
            raise
    space.scratch |= audit.scratch
    space.unsteady |= audit.leftover - audit.scratch
    return audit
