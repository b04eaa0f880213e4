"""The compiled walker for hooks that change data in place, and may not change it back.

Tasks are replayed from a fresh heap, so their sum is the plain walk only if every `retract` is
exact. After each slice, this walker backs out to the root and holds its heap, depth by depth,
against that of a fresh replay.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from clew.engine.abi import Status
from clew.engine.build import Build
from clew.engine.data.outlines import Detail
from clew.engine.data.survey import STATE
from clew.engine.task import Orders, Outcome, Task
from clew.engine.walkers.batched import Batched
from clew.engine.walkers.compiled import UNBALANCED, Compiled
from clew.engine.walkers.leftovers import Leftovers
from clew.engine.walkers.replaying import checked_depths


class Recording(Compiled):
    """Replays a path, and keeps the heap as it was at some depths."""

    def heaps_along(self, walker: Compiled) -> Iterator[tuple[int, memoryview]]:
        """Each depth from the bottom up, with its heap, which lasts until the next."""
        if (self.variant, self.room) != (walker.variant, walker.room):
            self.variant, self.room = walker.variant, walker.room
            self.allocate()
        path = walker.path(walker.control.depth)
        self.depths = checked_depths(len(path))
        self.saved: dict[int, list[tuple[memoryview, bytes]]] = {}
        self.replay(Task(path, {}), Outcome(self.name))
        for depth, snapshot in reversed(self.saved.items()):
            self.go_back(snapshot)
            yield depth, self.heap.cells

    def arrive(self, depth: int) -> None:
        if depth in self.depths:
            self.saved[depth] = self.snapshot()


class CheckedCompiled(Batched):
    """Checks after each slice that the hooks have restored the heap. Lanes, if the build has any,
    check that for themselves.

    Once it is told to search alone, it keeps its heap from the root to the end.
    """

    is_at_start = False  # whether its next task comes straight from the root

    def __init__(self, build: Build) -> None:
        super().__init__(build)
        self.leftovers, self.fresh = Leftovers(build), Recording(build)

    def begin(self, task: Task | None, orders: Orders) -> Callable[[], Outcome]:
        is_fresh, self.is_at_start = self.is_at_start, task is None
        self.floor = min(task.pending, default=0) if task and orders.sharing == "attested" else 0
        if task and orders.sharing == "alone" and not (is_fresh or task is self.handed):
            self.make_room_for(task)  # so that the next try gets further
            return lambda: Outcome(self.name, mismatch="it needed more room")
        return super().begin(task, orders)

    def conclude(
        self, task: Task, outcome: Outcome, orders: Orders, faulted: bool
    ) -> Callable[[], Outcome]:
        """Look for what hooks left changed, or after a fault, have the task redone."""
        if self.status == Status.UNBALANCED:
            self.build.fallback_reason = UNBALANCED
            outcome.leftover = frozenset(one.label for one in self.leftovers.watched())
        elif not faulted:
            if orders.sharing == "attested" and not (self.halted or outcome.mismatch):
                outcome.leftover = self.leftover(orders)
        elif self.recover(outcome, afresh=True):  # A step that is half done cannot be checked.
            return lambda: Outcome(self.name, rest=replace(task))
        elif orders.sharing == "alone":
            self.build.fallback_reason = self.build.fallback_reason or self.last_fault
            return lambda: Outcome(self.name, mismatch=self.last_fault)
        elif self.awaits_build(orders):
            return lambda: Outcome(self.name, rest=replace(task))
        return lambda: self.finish(task, outcome, orders, faulted)

    def leftover(self, orders: Orders) -> frozenset[str]:
        """The labels of what is not as a replay would have it, here or on the way to the root."""
        self.build.space.excuse(orders.scratch, orders.tolerated)
        watched, watches_states = self.leftovers.watched(), self.leftovers.watches_states()
        if not (watched or watches_states):
            return frozenset()
        labels: set[str] = set()
        before = self.snapshot()
        for depth, heap in self.fresh.heaps_along(self):
            if (status := self.back_out(self.control.depth, depth)) >= Status.FAULT:
                break
            if status == Status.UNBALANCED:
                self.build.fallback_reason = UNBALANCED
                labels.update(one.label for one in watched)
                break
            heaps = heap, self.heap.cells
            labels |= self.leftovers.between(
                heaps, watched, self.code, "order" if orders.ordered else "value"
            )
            if watches_states and self.differs_at(depth, "keys" if orders.ordered else "rough"):
                labels.add(STATE)
        self.go_back(before)
        words = self.room * 64 // self.code.format.bits
        if self.control.arena_floor > len(self.build.image.words) + words // 2:
            self.handed = None  # Loading the task again empties the arena.
        return frozenset(labels)

    def differs_at(self, depth: int, detail: Detail) -> bool:
        """Whether its state at a depth may not be that of the fresh replay."""
        nodes = [(walker.node_at(depth), walker.heap.cells) for walker in (self, self.fresh)]
        try:
            ours, theirs = (self.leftovers.outline_of(*node, self.code, detail) for node in nodes)
        except RecursionError:  # It holds itself.
            return True
        return ours != theirs
