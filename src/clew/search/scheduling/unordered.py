"""How to share a search whose parts may be done in any order.

Nodes cost more in some places than in others, so where an ETA is wanted the work goes on all over
the tree at once, and its pace so far is the pace to come. On a cluster each message costs, so
large parts go first, in slices as long as will do.
"""

from __future__ import annotations

import heapq
from collections import Counter

from clew.engine.task import Outcome
from clew.search.executors.local import Executor
from clew.search.scheduling.schedule import HURRY, Part, Schedule
from clew.system import thread_time

SPREAD = 40  # parts
FEW_NODES = 2000  # Until then nodes may be so slow that a new part would show only its first few.
FLOOR = 3  # how much shorter the short slices are


def smallness(part: Part) -> tuple[int, int]:
    """A part with more choices at a shallower fork is taken to be the larger."""
    pending = part.task.pending if part.task else {}
    return (depth := min(pending), -len(pending[depth])) if pending else (0, 0)


class Unordered(Schedule):
    """A schedule that picks parts for a good ETA or few messages, and not by their order."""

    speed = 0.0  # nodes that a worker has lately entered in a second
    spread = 0  # cuts made so far to reach all over the tree

    def ready(self) -> list[Part]:
        """Those that have had the least work first, so that they all advance alike."""
        ready = super().ready()
        return sorted(ready, key=lambda part: part.nodes) if self.spread else ready

    def split_for(self, idle: int, reserve: int) -> list[Part]:
        if reserve:
            return self.split_largest(idle, reserve)
        if self.spread < SPREAD and self.stats.nodes > FEW_NODES and self.is_watched():
            for part in heapq.nsmallest(idle, self.ready(), key=smallness):
                self.spread += bool(self.split(part))
        return super().split_for(idle, reserve)

    def split_largest(self, idle: int, reserve: int) -> list[Part]:
        """Cut the largest parts until there are enough of about one size."""
        heap = [(smallness(part), id(part), part) for part in self.ready()]
        heapq.heapify(heap)
        depths = Counter(depth for (depth, _), _, _ in heap)
        deadline = thread_time() + self.tiering.executor.slice_seconds / HURRY
        while heap and thread_time() < deadline:
            (depth, _), _, part = heap[0]
            if depths[depth] + depths[depth + 1] >= idle + reserve or not (
                pieces := self.cut(part)
            ):
                break
            heapq.heappop(heap)
            depths[depth] -= 1
            for piece in [piece for piece in pieces if not piece.finished]:
                heapq.heappush(heap, (size := smallness(piece), id(piece), piece))
                depths[size[0]] += 1
        return [part for *_, part in heapq.nsmallest(idle, heap) if not part.failure]

    def cut(self, part: Part) -> list[Part]:
        """Split a part, or if it is one choice, enter that here to find the next fork."""
        part.reach = 0
        if later := self.split(part):
            return [part, later]
        if part.failure or self.run.options.max_nodes:
            return []
        orders = self.limits(nodes=1, seconds=0)
        outcome = self.tiering.inline.walker.work(part.task, orders)
        if outcome.mismatch or outcome.leftover:  # which its next worker will report
            return []
        part.orders = orders
        self.record(part, outcome)
        return [part]

    def slice_seconds(self, executor: Executor, running: list[Part]) -> float:
        """On a cluster, shorter toward the end, so that none holds what others could share."""
        if not executor.reserve:
            return executor.slice_seconds / (FLOOR if 0 < self.spread < SPREAD else 1)
        total = self.run.meter.total or self.run.audit.estimate_nodes()
        if not (self.speed and total):
            return executor.slice_seconds / FLOOR
        left = (total - self.stats.nodes) / self.speed - sum(
            part.orders.seconds for part in running
        ) / 2
        return min(
            max(left / executor.size / 2, executor.slice_seconds / FLOOR), executor.slice_seconds
        )

    def record(self, part: Part, outcome: Outcome) -> None:
        if outcome.rest and part.task and part.orders.seconds > 0:
            pace = outcome.nodes / part.orders.seconds
            self.speed += (pace - self.speed) / (20 if self.speed > pace / 10 else 1)
        super().record(part, outcome)
