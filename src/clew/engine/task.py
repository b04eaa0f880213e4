"""Tasks: the parts of a search that walkers run, hand back and share."""

from __future__ import annotations

import math
import operator
import reprlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from typing import Any, Literal, NamedTuple

from clew.engine.data.outlines import is_plain
from clew.engine.presenting import Printer, Written
from clew.problem import Choice, Path

UNLIMITED = 1 << 62
STRIDE_SECONDS = 0.01  # how often a walker looks at the clock


class LimitReached(Exception):
    """The arguments are the option's name and, if it differs from the option, the value reached."""


class Mismatch(Exception):
    """A replay has reached another node than the first walker did. The argument says how."""


@dataclass(frozen=True)
class Rank:
    """Stands for a choice that is more than its value, by its position among those offered."""

    position: int
    menu: str = field(default="", compare=False)  # a digest of all those


Witness = dict[str, str | None]  # digests by label; None for one that need not agree
# How a walker must treat its tasks. "trusted": any replay is right. "attested": another walker may
# take over, so give a witness and report what is left changed. "alone": never replay.
Sharing = Literal["trusted", "attested", "alone"]


@dataclass
class Task:
    """Replay `path`, then back out along it, searching below `pending[depth]` at each depth.

    Pending choices have not been put to `allows` yet. Where hooks are not proved to depend on the
    path alone, `witness` describes the node at its end.
    """

    path: list[Choice]
    pending: dict[int, list[Choice]]
    witness: Witness | None = None

    def split(self, depth: int = 0) -> list[Task]:
        """Cut in two at `depth` or the next fork below it, the parts in depth-first order."""
        forks = sorted(self.pending)
        if not forks:
            return [self]
        cut = next((fork for fork in forks if fork >= depth), forks[-1])
        choices = self.pending[cut]
        kept = len(choices) // 2 if cut < forks[-1] else (len(choices) + 1) // 2
        early = {fork: self.pending[fork] for fork in forks if fork > cut}
        late = {fork: self.pending[fork] for fork in forks if fork < cut}
        if choices[:kept]:
            early[cut] = choices[:kept]
        if choices[kept:]:
            late[cut] = choices[kept:]
        if not late:
            return [self]
        way = self.path[: max(late)] if self.witness is None else self.path
        return [Task(self.path, early, self.witness), Task(way, late, self.witness)]


class Incumbent(NamedTuple):
    """The cost that a solution must beat, if any, and whether equaling it will do."""

    cost: Any
    ties: bool


@dataclass
class Orders:
    """What a walker should do with a task, and when to hand the rest back."""

    keep: int = 0  # return solutions, and stop at this many; 0 only counts them
    nodes: int = UNLIMITED
    seconds: float = math.inf
    max_depth: int = UNLIMITED
    pictures: bool = False  # pair each solution with its picture
    printer: Printer | None = None  # return a line of text for each solution
    lazy: bool = False  # whether solutions may come back as they were `written`
    picks: frozenset[int] | None = None  # return only the solutions with so many before them
    incumbent: Incumbent | None = None  # for `Bounded`; only the last solution need be returned
    paths: bool = False  # return paths as tasks have them, in place of solutions
    sharing: Sharing = "trusted"
    ordered: bool = False  # whether the order of the solutions matters
    scratch: frozenset[str] = frozenset()  # labels of what hooks may leave changed
    tolerated: frozenset[str] | None = None  # in a saved run, more such that have passed a test


@dataclass
class Outcome:
    """What came of running a task."""

    walker: str
    nodes: int = 0
    tests: int = 0
    count: int = 0
    solutions: list[Any] = field(default_factory=list)
    written: Written | None = None  # solutions that come before those
    # Until the caller's thread makes solutions of them, what a kernel wrote, and then more paths:
    pieces: list[bytes] = field(default_factory=list)
    paths: list[Any] = field(default_factory=list)
    cost: Any = None  # of the last solution, for a `Bounded` problem
    path: Path = ()  # and the choices that lead to it, unless they are more than values
    rest: Task | None = None
    too_deep: int | None = None  # the depth that the walker refused to pass
    error: BaseException | None = None  # raised by a hook, after the solutions above
    files: dict[str, Any] = field(default_factory=dict)  # that hooks have read in another process
    mismatch: str = ""  # why none of this can be relied on
    leftover: frozenset[str] = frozenset()  # labels of what the hooks did not restore

    def add_later(self, later: Outcome) -> Outcome:
        """Add the outcome of the next stretch of work to this one, in place."""
        self.nodes += later.nodes
        self.tests += later.tests
        self.count += later.count
        self.solutions += later.solutions
        if later.solutions:
            self.cost, self.path = later.cost, later.path
        self.rest, self.too_deep, self.error = later.rest, later.too_deep, later.error
        self.mismatch, self.leftover = later.mismatch, self.leftover | later.leftover
        return self


class Walker(ABC):
    """Runs tasks in short strides, so that it can stop on time however slow a node is."""

    name: str
    stride = 1
    halted = False
    resting = 0.0  # the seconds that it took to hand the last task back

    @abstractmethod
    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        """Move to a task, or to the whole search for None. Return whether to go on."""

    @abstractmethod
    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        """Enter up to `nodes` nodes, adding to the outcome. Return whether to go on."""

    @abstractmethod
    def rest(self, outcome: Outcome) -> Task | None:
        """What is left of the loaded task."""

    def halt(self) -> None:
        """Ask, from another thread, for the work in hand to be dropped."""
        self.halted = True

    def begin(self, task: Task | None, orders: Orders) -> Callable[[], Outcome]:
        """Do what any thread may of `work`, and leave the user's Python to the one that asked."""
        outcome = self.work(task, orders)
        return lambda: outcome

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        """Search a task until it ends or the orders say to stop, and hand back the rest."""
        outcome = Outcome(self.name)
        began = time.perf_counter()
        going = self.load(task, orders, outcome)
        now = time.perf_counter()
        # A deep task is slow to load, and must not spend its life being loaded. The whole search
        # is loaded only once.
        handling = now - began + self.resting if task else 0
        deadline = now + max(orders.seconds, min(10 * handling, 3))
        while going and not self.halted:
            began, left = now, orders.nodes - outcome.nodes
            before = outcome.nodes
            going = self.advance(min(self.stride, left), orders, outcome)
            now = time.perf_counter()
            pace = (outcome.nodes - before) / max(now - began, 1e-7)
            self.stride = max(1, min(4 * self.stride, int(pace * STRIDE_SECONDS)))
            if now >= deadline or left == 0:
                break
        outcome.rest = self.rest(outcome)
        self.resting = time.perf_counter() - now if outcome.rest else 0.0
        return outcome


def shared_length(first: Sequence[Choice], second: Sequence[Choice]) -> int:
    """How far two paths agree."""
    for depth in compress(count(), map(operator.is_not, first, second)):
        if not is_same_choice(first[depth], second[depth]):
            return depth
    return min(len(first), len(second))


def is_same_choice(one: Any, other: Any) -> bool:
    """Two objects that can change are two choices, even while they are equal."""
    if one is other or type(one) is not type(other):
        return one is other
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(is_same_choice, one, other))
    return is_plain(one) and surely_equal(one, other)


def surely_equal(one: Any, other: Any) -> bool:
    try:
        return type(one) is type(other) and (one == other) is True
    except Exception:  # as from a tuple that holds an array
        return False


def describe(path: Sequence[Choice]) -> str:
    """A path as an error message shows it."""
    shown = [reprlib.repr(choice) for choice in path[:60]]
    if len(path) > 60:
        shown[30:] = [f"... {len(path) - 60} more ...", *map(reprlib.repr, path[-30:])]
    return f"({', '.join(shown)}{',' if len(path) == 1 else ''})"


def disagreement(path: Sequence[Choice], choice: Choice) -> Mismatch:
    return Mismatch(f"the path {describe(path)} does not always offer {reprlib.repr(choice)}")
