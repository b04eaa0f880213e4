"""IDA*: branch and bound under a ceiling that rises from pass to pass.

A pass that finds nothing proves a lower bound, and one that finds anything has the answer. So it
comes back from a tree without end, down which plain branch and bound is lost.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any

from clew.engine.data.workspace import Version
from clew.engine.diving import Dive
from clew.engine.task import Incumbent, Orders
from clew.engine.wrappers import Bounded
from clew.problem import Choice
from clew.search.run import Run
from clew.search.scheduling.schedule import Part
from clew.search.verbs.optimizing import Optimizing

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint

DIVES, LEAST_DIVE = 6, 1000  # for each ceiling, and the depth to which any may go
SLOW, FAST = 2, 10  # factors by which a pass should be longer than the last
LEAST_RUNAWAY = 100_000  # nodes


def pace(nodes: int, last: int) -> float:
    """By what to multiply the rise of the ceiling, after two passes of so many nodes."""
    return 2 if nodes < SLOW * last else 0.5 if nodes > FAST * last else 1


def is_runaway(nodes: int, last: int) -> bool:
    """Whether a pass is so long that a lower ceiling should be tried first."""
    return nodes > 2 * FAST * last + LEAST_RUNAWAY


class Deepening(Optimizing):
    """The passes, on the workers of a `main` search, to which it passes what it finds."""

    def __init__(self, main: Optimizing) -> None:
        super().__init__(main.run, main.tiering)
        self.main, self.dice = main, Random(0)

    def restart(self) -> None:
        super().restart()
        self.main.restart()

    def note(self, checkpoint: Checkpoint) -> None:
        """Its tasks are not all that is left of the search."""

    def is_watched(self) -> bool:
        return False

    def orders(self, part: Part, limits: Orders) -> Orders:
        """Compiled code holds a ceiling as it does a cost, which may be of another type."""
        orders, build = super().orders(part, limits), self.tiering.build
        field = build and build.field("incumbent", build.formats[-1])
        if (
            field
            and orders.incumbent is self.ceiling
            and not field.holds(cost := self.ceiling.cost)
        ):
            with suppress(TypeError, OverflowError):
                other = math.ceil(cost) if isinstance(cost, float) else float(cost)
                if other >= cost:
                    orders.incumbent = self.ceiling = self.ceiling._replace(cost=other)
        return orders

    def passes(self) -> Iterator[None]:
        """Pause after each round. It ends with `best`, or when it has no higher ceiling to try."""
        with Version(self.run.space):
            proved = self.run.space.root(Bounded(self.run.problem))[2]
        reach, last = 1, 0
        while ceiling := self.next_ceiling(proved, reach, last):
            self.parts, self.best, self.incumbent = [Part(None)], None, None
            self.ceiling, began, before = ceiling, self.busy_seconds, self.nodes_by_walker.total()
            for _ in self.rounds():
                if self.best and self.best.cost != self.main.ceiling.cost:
                    self.main.offer(self.presented() or self.best)
                yield
                nodes = self.nodes_by_walker.total() - before
                if reach > 1 and not self.best and is_runaway(nodes, last):
                    reach //= 2
                    break
            else:
                if self.best or ceiling.ties:
                    return
                self.prove(proved := ceiling.cost)
                self.tiering.expected = 4 * FAST * (self.busy_seconds - began)  # so compile soon
                reach, last = max(1, int(reach * pace(nodes, last))), nodes

    def next_ceiling(self, proved: Any, reach: int, nodes: int) -> Incumbent | None:
        """Of the bounds on a few paths that are above what is proved, the one so far along. The
        first path is the one that the main search is on, and the others are random."""
        cost, met = self.run.meter.cost, list[Any]()
        longest = self.main.longest_path()
        for path in [longest] + [[]] * DIVES:
            met += self.bounds_above(proved, path, reach, LEAST_DIVE + len(path) + 4 * nodes)
        met.sort()
        met = [bound for at, bound in enumerate(met) if not at or met[at - 1] < bound][:reach]
        if cost is not None and not (met and met[-1] < cost):
            # That pass would be the main search over again, unless that has lost its way.
            return Incumbent(cost, True) if self.main.is_too_deep() else None
        return Incumbent(met[-1], False) if met else None

    def bounds_above(self, floor: Any, path: list[Choice], count: int, depth: int) -> list[Any]:
        """Up to so many rising bounds on a path, which goes on at random."""
        space, hooks, met = self.run.space, Bounded(self.run.problem), [floor]
        with suppress(Exception), Version(space), Dive(hooks, space.root(hooks)) as dive:
            while len(met) <= count and (at := len(dive.path)) < depth:
                if not (choices := dive.allowed()):
                    break
                wanted = [choice for choice in choices if [choice] == path[at : at + 1]]
                dive.take(self.dice.choice(wanted or choices), 1)
                if met[-1] < dive.state[2]:
                    met.append(dive.state[2])
        return met[1:]


def has_no_end(run: Run, depth: int) -> bool:
    """Whether a random path goes on beyond a depth."""
    dice, problem = Random(0), run.problem
    with suppress(Exception), Version(run.space), Dive(problem, run.space.root(problem)) as dive:
        while choices := dive.allowed():
            if len(dive.path) > depth:
                return True
            dive.take(dice.choice(choices), 1)
    return False
