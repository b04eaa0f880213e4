"""The beam walker: goes level by level, and drops the states that others at their depth dominate.

It never compares states of two depths, since a state may well dominate its own child.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from clew.engine.abi import tag_of
from clew.engine.task import Incumbent, LimitReached
from clew.engine.walkers.merged import SMALLEST_LEVEL, weight_in_bytes
from clew.engine.walkers.moves import Tick
from clew.engine.walkers.prices import Amounts, Found, Pricer, covers, numbers_of

Place = tuple[Any, int]  # in the order of a level: a price and a tag
SAMPLE = 64  # to 128 states of the width decide where a level is cut
DEPTH_PER_WIDTH = 128  # at which a beam with no solution may be going nowhere


@dataclass
class Level:
    """States at one depth, of which those from the place `low` on are still to be expanded."""

    depth: int
    size: int
    least: Any  # price
    data: Any
    bytes: int = 0
    low: Place | None = None
    trodden: Any = None  # how long the walker's trail was


class Beam(ABC):
    """One pass, which keeps about `width` of the cheapest states of each level, or all for None.

    Where memory is short, the beam narrows. With no width, the rest of the level waits its turn in
    `levels`, which is exact but loses merges. Nothing that it decides depends on the workers.
    """

    record_bytes: int
    link_bytes: int
    usual_depth = 0  # of a path, if that is known
    busy = 1  # the most threads that have shared a level

    def __init__(self, tick: Tick, max_depth: int, max_memory: Callable[[], int]) -> None:
        self.tick, self.max_depth, self.max_memory = tick, max_depth, max_memory

    @abstractmethod
    def root(self) -> Level: ...

    @abstractmethod
    def pick(self, level: Level, sampling: int, rank: int) -> Place | None:
        """The place of that rank, of the open states whose tags have none of some bits."""

    @abstractmethod
    def expand(self, level: Level, high: Place | None, room: float) -> tuple[Level, int] | None:
        """The children of the states before a place, and the load: how many records they could
        have needed. None if that is more than the room. It notes the best of any solutions."""

    def begin(self, width: int | None, best: Found | None) -> None:
        self.width, self.best = width, best
        self.dropped: list[Any] = []  # the least price of any state that the width has cut off
        self.is_cramped = False
        self.fanout, self.links = 1.0, [0]
        self.levels = [self.root()]

    @property
    def ceiling(self) -> Incumbent:
        return Incumbent(self.best and self.best.cost, False)

    def least(self) -> Any:
        """The least price of all that it has not searched to the end."""
        return min(self.dropped + [level.least for level in self.levels], default=None)

    def advance(self) -> None:
        """Replace the deepest level by its children, and any parents that must wait."""
        level = self.levels[-1]
        held = sum(one.bytes for one in self.levels) + self.links[-1] * self.link_bytes
        room = max((self.max_memory() - held) // (3 * self.record_bytes), SMALLEST_LEVEL)
        most = max(1, int(room / self.fanout))
        self.is_cramped |= most < min(level.size, self.width or level.size)
        most, high = min(most, self.width or most), None
        is_lost = level.depth > DEPTH_PER_WIDTH * most + 2 * self.usual_depth
        if self.width and self.dropped and not self.best and is_lost:
            self.dropped = [self.least()]
            self.levels = []
            return
        if most < level.size:
            stride = 1 << max(most // SAMPLE, 1).bit_length() - 1
            high = self.pick(level, stride - 1, most // stride)
        taken = min(most, level.size)
        if not (step := self.expand(level, high, room if taken > 1 else float("inf"))):
            self.fanout = 2 * max(self.fanout, room / taken)
            return
        children, load = step
        if level.depth >= self.max_depth and children.size:
            raise LimitReached("max_depth")
        self.fanout = max(1.25 * load / taken, 0.75 * self.fanout, 1)
        links = self.links.pop()
        self.levels.pop()
        if high and self.width:
            self.dropped = [min([*self.dropped, high[0]])]
        elif high:  # Only a sample has counted the rest, so it is taken to be no smaller.
            self.levels.append(replace(level, least=high[0], low=high))
            self.links.append(links)
        if children.size:
            children.bytes = (
                load if high and not self.width else children.size
            ) * self.record_bytes
            self.levels.append(children)
            self.links.append(links + taken)


class InterpretedBeam(Beam):
    """A level's data is a list of a price, a tag, a link and a state for each."""

    link_bytes = 64

    def __init__(self, pricer: Pricer, *args: Any) -> None:
        super().__init__(*args)
        self.pricer, self.record_bytes = pricer, 300 + weight_in_bytes(pricer.root, 0)

    def root(self) -> Level:
        bound = self.pricer.bound(self.pricer.root)
        return Level(0, 1, bound, [(bound, 0, None, self.pricer.root)])

    def open(self, level: Level) -> list[Any]:
        is_open, ceiling, low = self.pricer.is_open, self.ceiling, level.low
        return [n for n in level.data if is_open(n[0], ceiling) and not (low and n[:2] < low)]

    def pick(self, level: Level, sampling: int, rank: int) -> Place | None:
        sample = sorted(node[:2] for node in self.open(level) if not node[1] & sampling)
        return sample[rank] if rank < len(sample) else None

    def expand(self, level: Level, high: Place | None, room: float) -> tuple[Level, int] | None:
        pricer, ceiling, generator = self.pricer, self.ceiling, self.pricer.move_generator
        fronts: dict[Hashable, list[tuple[Amounts, Any]]] = {}
        solutions, made, load = list[Any](), 0, 0
        for parent in self.open(level):
            if high and not parent[:2] < high:
                continue
            pricer.link = parent[2]
            for position, (label, child, price) in enumerate(pricer.offers(parent[3], ceiling)):
                node = price, tag_of(parent[1], label, position), (parent[2], label), child
                if label & 1:
                    solutions = [min([*solutions, node], key=itemgetter(0, 1))]
                else:
                    key, amounts = pricer.key(child)
                    admit(fronts.setdefault(key, []), amounts, node)
                    made += 1
            if generator.tests > 64:
                generator.report(self.tick)
            if (load := made if (pricer.pricing.amounts or 0) > 1 else len(fronts)) > room:
                return None
        generator.report(self.tick)
        for cost, _, link, _ in solutions:
            self.best = Found(numbers_of(link), cost)
        nodes = [node for front in fronts.values() for _, node in front]
        least = min((node[0] for node in nodes), default=None)
        return Level(level.depth + 1, len(nodes), least, nodes), load


def admit(front: list[tuple[Amounts, Any]], amounts: Amounts, node: Any) -> None:
    """Add to the states of one key, none of which dominates another. Of equals, the tag decides."""
    for others, rival in front:
        if covers(others, amounts) and (rival[1] <= node[1] or not covers(amounts, others)):
            return
    front[:] = [*(entry for entry in front if not covers(amounts, entry[0])), (amounts, node)]
