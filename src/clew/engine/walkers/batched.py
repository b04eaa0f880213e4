"""The batched walker: the compiled one down to a cut, and vector lanes below it."""

from __future__ import annotations

from clew.compiler.ir import Fault
from clew.engine.abi import MAX_BUDGET, ROW, Status
from clew.engine.bins import bins_for
from clew.engine.build import Build, Code
from clew.engine.kernels.batched import Control
from clew.engine.memory import require
from clew.engine.native import Array, blank
from clew.engine.task import LimitReached, Orders, Outcome
from clew.engine.walkers.compiled import Compiled

LEVELS = 256  # the most below the cut
SMALL_SUBTREE = 2000  # nodes; below this, feeding the lanes costs too much of the time
LEEWAY = 1 << 21  # nodes that any batch may take
SPARE_BYTES = 1 << 27  # that lanes must leave for the rest of a search


class Batched(Compiled):
    """Counts depth first down to a cut, and below it in batches of vector lanes.

    Lanes keep no paths, so a batch cannot be handed back half done. One that proves too big
    or faults is undone, and the cut moves down until batches finish. Between batches, what is
    left is an ordinary task.
    """

    def __init__(self, build: Build) -> None:
        self.name = "batched" if build.batched(build.formats[0]) else "compiled"
        self.cut, self.seeds = 1, 1
        self.debt = 0  # nodes to search before the cut may move up again
        self.lane_control, self.sizes = blank(Control), Array(LEVELS + 2)
        super().__init__(build)

    def halt(self) -> None:
        super().halt()
        self.lane_control.halt = 1

    def allocate(self) -> None:
        super().allocate()
        self.use(self.build.batched(self.code.format))

    def use(self, codes: list[Code]) -> None:
        """Take up the first of some kernels, if there is memory for its levels."""
        self.lane_codes = codes
        if codes:
            layout = codes[0].module.layout
            cells = (LEVELS + 2) * layout.rows * ROW * layout.word_bytes // 8
            try:
                require(8 * cells + SPARE_BYTES)
            except LimitReached:  # The search can do without lanes.
                self.lane_codes = []
                return
            self.levels = Array(cells)
            self.lane_bins = bins_for(self.build.image, codes[0].format)
            self.lane_heap = Array(len(codes[0].heap) // 8)
            self.lane_heap.bytes[: len(codes[0].heap)] = codes[0].heap

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        """Count one batch. If that fails, undo it and go a little way depth first."""
        if not self.lane_codes or nodes == 0 or orders.keep:
            return super().advance(nodes, orders, outcome)
        before, batch = self.snapshot(), Outcome(self.name)
        start = self.control.depth
        status = self.run(min(nodes, 100_000), orders.max_depth, self.seeds, self.cut, self.floor)
        self.collect(batch, self.control, self.bins)
        budget = min(8 * nodes + LEEWAY, MAX_BUDGET, orders.nodes - outcome.nodes - batch.nodes)
        levels = min(LEVELS, orders.max_depth - max(self.cut, start + 1))
        if status <= Status.PAUSED and self.count_seeds(batch, budget, levels, nodes):
            outcome.add_later(batch)
            return status == Status.PAUSED
        self.go_back(before)
        return super().advance(min(nodes, 100), orders, outcome)

    def count_seeds(self, batch: Outcome, budget: int, levels: int, stride: int) -> bool:
        """Count below the nodes at the cut, and tune the next batch. Return whether it finished."""
        control, code = self.lane_control, self.lane_codes[0]
        seeds, above = self.control.kept, batch.nodes
        if seeds:
            control.seeds, control.budget, control.max_depth = seeds, budget, max(levels, 0)
            if self.lane_bins:
                self.lane_bins.open(control)
            status = code.run(control, self.lane_heap, self.found, self.levels, self.sizes)
            if (
                status >= Status.FAULT
                and code.fault(status)[0] is Fault.WIDE
                and self.lane_codes[1:]
            ):
                self.use(self.lane_codes[1:])
                return False
            if status != Status.DONE or control.nodes > budget:
                self.cut += 1 + self.cut // 8
                self.seeds = max(1, self.seeds // 4)
                self.debt = 4 * min(budget, LEEWAY + 8 * stride)
                return False
            self.collect(batch, control, self.lane_bins)
            self.seeds = max(1, min(4 * self.seeds, stride * seeds // batch.nodes, 1 << 14))
        self.debt -= batch.nodes
        if self.debt <= 0 and self.cut > 1 and batch.nodes < SMALL_SUBTREE * above:
            self.cut -= 1
        return True
