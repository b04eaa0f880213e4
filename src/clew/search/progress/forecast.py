"""Guesses how many nodes a search has left.

A sweep goes down through the unfinished tasks a level at a time, and follows only a random sample
of each level's choices, each standing for those left out (Rubinstein's stochastic enumeration).
Sweeps learn whether a node's early or late choices hold more of the tree, and sample those more,
so they keep their way in a lopsided one. Learning takes many sweeps, so the first are narrow.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from clew.engine.task import Task
from clew.engine.walkers.cursors import CursorLost, Node, NodeCursor
from clew.problem import Choice
from clew.system import thread_time

PORTION = 0.01  # seconds of guessing at a time
NARROWEST, GROWTH, WIDEST = 2.0, 1.3, 500.0  # samples of a level, from one sweep to the next
SURE = 150.0  # a width from which a sweep seldom dies out by chance
DEEPEST = 100_000  # levels; a tree may have no bottom
DOUBT = 16  # a sweep that has so many lessons on a band is half believed
LEAST_BELIEF = 0.02  # so that no band is left out for good
BANDS = 4  # into which a node's choices are grouped by their rank
Band = tuple[int, int]  # how many a node has, and which of them


@dataclass(eq=False, slots=True)
class Lead:
    """A sampled node, which stands for `weight` like it."""

    node: Node
    parent: Lead | None
    weight: float
    mass: float  # the weight, times how large its subtree is likely to be beside others as deep
    size: float  # the nodes that it stands for, and in the end all that are below those
    ways: dict[int, list[Task]] | None = None  # if it is partly done: see `ways_on`
    offered: float = 0.0  # the mass of all its children


class Forecast:
    """A running guess at the nodes of the whole search, which each sweep refines."""

    def __init__(self, cursor: NodeCursor) -> None:
        self.cursor, self.random = cursor, random.Random(0)
        self.sweep: Iterator[None] | None = None
        self.width = NARROWEST
        self.total: float | None = None  # nodes, with those done
        self.left = self.trust = 0.0  # as of the last sweep
        self.beliefs: dict[Band, float] = defaultdict(lambda: 1.0)  # how large its subtrees are
        self.luck: dict[int, float] = defaultdict(lambda: 0.5)  # of glances, by depth
        self.tilts: dict[int, list[float]] = {}  # by fanout, and then rank

    def improve(self, tasks: list[Task], done: int) -> None:
        """Go on with a sweep, or begin one through the tasks left after `done` nodes."""
        sweep, self.sweep = self.sweep or self.sweep_down(tasks, done), None
        end = thread_time() + PORTION
        try:
            with suppress(CursorLost):
                if any(thread_time() > end for _ in sweep):
                    self.sweep = sweep
        finally:
            self.cursor.rest()

    def sweep_down(self, tasks: list[Task], done: int) -> Iterator[None]:
        """Sample the unfinished tree from top to bottom, pausing after each node."""
        cursor, root = self.cursor, self.cursor.root()
        leads = [Lead(root, None, 1.0, 1.0, 0.0, ways_on(cursor.allowed(root), 0, tasks))]
        levels = [leads]
        while leads:
            if len(levels) > DEEPEST:
                return
            parents, leads = leads, []
            levels.append([])
            for parent, rank, weight, mass in self.sample(parents):
                node = cursor.child(parent.node, rank)
                levels[-1].append(lead := Lead(node, parent, weight, mass, size=weight))
                if parent.ways and parent.ways[rank]:
                    lead.ways = ways_on(cursor.allowed(node), node.depth, parent.ways[rank])
                    leads.append(lead)
                elif (below := node.fanout and self.glance(node)) is None:
                    leads.append(lead)
                else:
                    lead.size += weight * below
                yield
        if math.isfinite(sum(lead.size for level in levels for lead in level)):
            self.add_up([level for level in levels if level])
            self.conclude(done, levels[0][0].size)
        self.width = min(self.width * GROWTH, WIDEST)

    def glance(self, node: Node) -> int | None:
        """A glance costs more than a sample, so take few at a depth where they seldom succeed."""
        if self.random.random() > 2 * self.luck[node.depth] + 0.05:
            return None
        below = self.cursor.glance(node)
        self.luck[node.depth] += ((below is not None) - self.luck[node.depth]) / 8
        return below

    def sample(self, parents: list[Lead]) -> Iterator[tuple[Lead, int, float, float]]:
        """Draw about `width` children, evenly spaced by mass: parent, rank, weight and mass."""
        unit, children = sum(parent.mass for parent in parents), []
        for parent in parents:
            for rank, tilt in enumerate(self.tilt(parent.node.fanout)):
                if parent.ways is None or rank in parent.ways:
                    children.append((parent, rank, mass := parent.mass / unit * tilt))
                    parent.offered += mass
        step = sum(parent.offered for parent in parents) / self.width
        few, gap = len(children) <= self.width, self.random.random()
        for parent, rank, mass in children:
            gap -= (chance := 1.0 if few or mass >= step else mass / step)
            if gap < 0:
                gap += 1
                yield parent, rank, parent.weight / chance, mass / chance

    def add_up(self, levels: list[list[Lead]]) -> None:
        """Give each lead its size, and learn from the bands that hold more than their mass.

        Children count as their mass would suggest, and those that were drawn add how far that
        was off. So the luck of the draw teaches nothing, and a regular tree is guessed exactly.
        """
        expected, surplus = defaultdict[Band, float](float), defaultdict[Band, float](float)
        for parents, leads in reversed([*pairwise(levels)]):
            whole = sum(lead.size for lead in leads)
            density = whole / sum(lead.mass for lead in leads)
            lessons = 1 / sum((lead.size / whole) ** 2 for lead in leads)  # few, if one is huge
            for parent in parents:
                parent.size += parent.offered * density
            for lead in leads:
                assert lead.parent
                lead.parent.size += (more := lead.size - lead.mass * density)
                # A spine that needed no sampling says nothing of the bush at its end.
                if lead.weight > 1 and not lead.ways:
                    band = band_of(lead.node.rank, lead.parent.node.fanout)
                    expected[band] += lessons * lead.mass * density / whole
                    surplus[band] += lessons * more / whole
        self.tilts = {}
        for band, share in expected.items():
            belief = self.beliefs[band] * max(1 + surplus[band] / (share + DOUBT), 0.5)
            self.beliefs[band] = max(belief, LEAST_BELIEF)

    def conclude(self, done: int, left: float) -> None:
        """Trust wide sweeps most, and earlier ones less as the part that they saw gets done."""
        total = max(self.total or 0, done)
        if self.left > 0:  # A sweep that is narrow, or only a little low, wins no trust by that.
            most = 4 * max(left, 0) if self.width > SURE else math.inf
            self.trust *= min(min(total - done, most) / self.left, 1) ** 2
        self.trust += self.width**2
        self.total = total + (done + left - total) * self.width**2 / self.trust
        self.left = self.total - done

    def tilt(self, fanout: int) -> list[float]:
        """Each child's share of its parent's mass. Many children suggest a larger subtree than
        was thought, but also smaller children, and a square root splits the difference."""
        if fanout not in self.tilts:
            beliefs = [self.beliefs[band_of(rank, fanout)] for rank in range(fanout)]
            whole = sum(beliefs)
            self.tilts[fanout] = [belief / whole * math.sqrt(fanout) for belief in beliefs]
        return self.tilts[fanout]


def band_of(rank: int, fanout: int) -> Band:
    bands = min(fanout, BANDS)
    return bands, rank * bands // fanout


def ways_on(allowed: list[Choice], depth: int, tasks: list[Task]) -> dict[int, list[Task]]:
    """The ranks of a node's unfinished choices, each with the tasks inside it if it is begun."""
    ways: dict[int, list[Task]] = {}
    for task in tasks:
        for choice in task.pending.get(depth, ()):
            with suppress(ValueError):  # It is not allowed.
                ways[allowed.index(choice)] = []
        if depth < len(task.path):
            with suppress(ValueError):
                ways.setdefault(allowed.index(task.path[depth]), []).append(task)
    return ways
