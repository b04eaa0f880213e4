"""The best-first walker: enters the cheapest state next, unless an earlier one dominates it.

That is A*. But all prices up to its `floor` count as equal, and of equals it enters the newest. So
under a high floor it is the depth-first walk, less the states that it has met before. With no
bound to go by, it goes by the first amount of `dominance`, as Dijkstra's algorithm would.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from heapq import heappop, heappush
from typing import Any

from clew.engine.abi import MOST_SPARED
from clew.engine.task import Incumbent, LimitReached
from clew.engine.walkers.merged import weight_in_bytes
from clew.engine.walkers.moves import Tick
from clew.engine.walkers.prices import Found, Pricer, covers, is_under, numbers_of


class BestFirst(ABC):
    """Gives the solutions under a `ceiling`, which its caller may lower."""

    ceiling: Incumbent
    is_done = False

    @abstractmethod
    def begin(self, ceiling: Incumbent, depth_first: bool) -> None:
        """Start at the root, having met no state."""

    @abstractmethod
    def advance(self, tick: Tick) -> Found | None:
        """Search for a moment, or to the next solution."""

    @abstractmethod
    def floor(self) -> Any:
        """Unless it is depth first, what no solution costs less than; or None."""

    @abstractmethod
    def beyond(self) -> Any:
        """The least price that it has met that was not under the ceiling, or None."""

    @abstractmethod
    def has_stalled(self) -> bool:
        """Whether it has dropped a state that its own parent dominates."""

    @abstractmethod
    def gain(self) -> float:
        """Depth first, by what factor the states that it remembers have cut the search."""


class InterpretedBestFirst(BestFirst):
    """A node is a price, a link, a state, and the entry of its parent in `seen`.

    An entry is a state's amounts, its parent's entry, and the size of its tree; or until it has
    been left, `spanned` as it was, inverted."""

    def __init__(self, pricer: Pricer, max_memory: Any) -> None:
        self.pricer, self.max_memory = pricer, max_memory
        self.by_amount = bool(pricer.pricing.amounts) and not pricer.pricing.bound
        self.record_bytes = 250 + weight_in_bytes(pricer.root, 0)

    def begin(self, ceiling: Incumbent, depth_first: bool) -> None:
        pricer, self.ceiling, self.is_done = self.pricer, ceiling, False
        bound = pricer.bound(pricer.root)
        self.depth_first, self.level = depth_first, None if self.by_amount else bound
        self.stack: list[Any] = [(bound, None, pricer.root, None)]
        self.queue: list[Any] = []
        self.seen: dict[Hashable, list[Any]] = {}
        self.last: Any = None
        pricer.beyond, self.stalled = None, False
        self.entered = self.pushed = self.spanned = 0

    def floor(self) -> Any:
        return self.level if self.pricer.pricing.bound else None

    def beyond(self) -> Any:
        return self.pricer.beyond

    def has_stalled(self) -> bool:
        return self.stalled

    def gain(self) -> float:
        return self.spanned / max(self.entered, 1)

    def advance(self, tick: Tick) -> Found | None:
        found = None
        for _ in range(32):
            if not self.stack and self.queue:
                self.level, _, node = heappop(self.queue)
                self.stack.append(node)
            if not self.stack:
                self.is_done = True
            if self.is_done or (found := self.enter(*self.stack.pop())):
                break
        self.pricer.move_generator.report(tick)
        held = self.entered + len(self.stack) + len(self.queue)
        if held * self.record_bytes > self.max_memory() and not (found or self.is_done):
            raise LimitReached("max_memory")
        return found

    def enter(self, price: Any, link: Any, state: Any, parent: Any) -> Found | None:
        pricer = self.pricer
        if link and link[1] & 1:
            return Found(numbers_of(link), price) if is_under(price, self.ceiling) else None
        if not pricer.is_open(price, self.ceiling):
            return None
        while self.depth_first and (left := self.last) is not parent:
            left[2], self.last = self.spanned - ~left[2], left[1]
        pricer.link = link
        key, amounts = pricer.key(state)
        if pricer.pricing.amounts is None:  # A state's own `==` may pass over its cost so far.
            amounts = (price,)
        front = self.seen.setdefault(key, [])
        rival = next((entry for entry in reversed(front) if covers(entry[0], amounts)), None)
        entry = [amounts, parent, ~self.spanned]
        self.spanned = min(self.spanned + (max(rival[2], 1) if rival else 1), MOST_SPARED)
        if rival:
            self.stalled |= rival is parent
            return None
        if link or pricer.pricing.amounts is None:  # as in compiled code
            front.append(entry)
        self.last, self.entered = entry, self.entered + 1
        for label, child, price in reversed([*pricer.offers(state, self.ceiling)]):
            self.wait((price, (link, label), child, entry), solved=label & 1)
        return None

    def wait(self, node: Any, solved: int) -> None:
        place = node[0]
        if self.by_amount:  # with which the cost of a solution cannot be compared
            place = None if solved else self.pricer.key(node[2])[1][0]
        if self.depth_first or place is None or not (self.level is None or self.level < place):
            self.stack.append(node)
        else:
            self.pushed += 1
            heappush(self.queue, (place, -self.pushed, node))
