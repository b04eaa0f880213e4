"""The best-first walker in machine code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from clew.engine.abi import HIGHEST_RANK, LOWEST_RANK, Status
from clew.engine.kernels.best_first import Control, best_first
from clew.engine.kernels.priced import LABEL_BITS, LINK, PRICE
from clew.engine.keyed import KeyedProgram
from clew.engine.native import Array
from clew.engine.task import Incumbent, LimitReached
from clew.engine.walkers.best_first import BestFirst
from clew.engine.walkers.moves import Tick
from clew.engine.walkers.prices import Found
from clew.engine.walkers.prices_compiled import Machine, limit_of, price_of, priced_code, rank_of

FIRST_STRIDE, STRIDE = 1 << 8, 1 << 18  # tests between looks at the clock
MOST_RECORDS = (1 << 31) - 1


class CompiledBestFirst(BestFirst):
    """Runs the kernel, and grows its arrays. `bound` is that of the root, if there is one."""

    def __init__(self, keyed: KeyedProgram, bound: Any, max_memory: Callable[[], int]) -> None:
        self.machine = machine = Machine(keyed, priced_code(keyed, best_first), Control)
        self.control, self.max_memory = machine.control, max_memory
        self.root_price = LOWEST_RANK if bound is None else rank_of(bound)
        self.control.by_amount = bound is None and machine.code.module.layout.amounts > 0
        self.children = Array(keyed.room * machine.cells)
        self.store, self.queue = Array(machine.cells, dense=True), Array(0, dense=True)

    def begin(self, ceiling: Incumbent, depth_first: bool) -> None:
        control, machine = self.control, self.machine
        self.ceiling, self.is_done = ceiling, False
        self.store.bytes[: 8 * machine.cells] = bytes(8 * machine.cells)
        machine.write_root(self.store, self.root_price)
        machine.empty_table(control.filled)
        control.floor = HIGHEST_RANK if depth_first else self.root_price
        control.beyond, control.has_stalled = HIGHEST_RANK, 0
        control.size, control.top, control.gauges = 1, 1, depth_first
        control.free = control.queued = control.pushed = control.last = control.spanned = 0

    def floor(self) -> Any:
        return None if self.root_price == LOWEST_RANK else price_of(self.control.floor)

    def beyond(self) -> Any:
        return None if self.control.beyond == HIGHEST_RANK else price_of(self.control.beyond)

    def has_stalled(self) -> bool:
        return bool(self.control.has_stalled)

    def gain(self) -> float:
        return self.control.spanned / max(self.control.filled, 1)

    def advance(self, tick: Tick) -> Found | None:
        control, machine = self.control, self.machine
        control.ceiling = limit_of(self.ceiling)
        control.budget = min(FIRST_STRIDE + control.size // 2, STRIDE)
        more = control.budget + control.room
        machine.make_room(control.budget)
        cells = control.size * machine.cells + 2 * control.queued + control.mask + control.stale
        if 8 * cells > self.max_memory() or max(control.size, control.pushed) + more > MOST_RECORDS:
            raise LimitReached("max_memory")
        self.store.reserve((control.size + more) * machine.cells)
        self.queue.reserve(2 * (control.queued + more))
        arrays = self.store, machine.table, machine.old, self.queue, self.children, machine.work
        machine.check(status := machine.code.run(control, machine.heap, *arrays))
        self.is_done = status == Status.DONE and not control.goal
        tick(control.nodes, control.tests)
        return self.found(control.goal) if control.goal else None

    def found(self, number: int) -> Found:
        cells, width, numbers = self.store.cells, self.machine.cells, []
        cost = price_of(cells[(number - 1) * width + PRICE])
        while number > 1:
            number, label = divmod(cells[(number - 1) * width + LINK], 1 << LABEL_BITS)
            numbers.append(label >> 1)
        return Found(tuple(numbers[::-1]), cost)
