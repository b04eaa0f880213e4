"""The beam walker in machine code, on every core."""

from __future__ import annotations

from concurrent.futures import Executor
from itertools import repeat
from typing import Any

from clew.engine.abi import HIGHEST_RANK, LOWEST_RANK
from clew.engine.build import Code
from clew.engine.kernels.beam import ABSORB, EXPAND, PICK, SWEEP, TURN, Control, beam
from clew.engine.kernels.priced import LABEL_BITS
from clew.engine.keyed import KeyedProgram, at_once
from clew.engine.native import Array
from clew.engine.walkers.beam import Beam, Level, Place
from clew.engine.walkers.merged_compiled import Piece
from clew.engine.walkers.prices import Found
from clew.engine.walkers.prices_compiled import Machine, limit_of, price_of, priced_code, rank_of

BATCH, SHARED_BATCH = 1 << 13, 1 << 15  # children that a thread makes before they are absorbed
WORTH_SHARING = 1 << 12  # tests in a level
STRIDE = 1 << 20  # tests between looks at the clock


class Thread(Machine[Control]):
    """One thread's arrays. Its trail has the link of each parent that it has expanded."""

    def __init__(self, keyed: KeyedProgram, code: Code, number: int, workers: int) -> None:
        super().__init__(keyed, code, Control)
        self.control.thread, self.control.budget = number, STRIDE
        most = SHARED_BATCH + keyed.room + 1
        self.outbox, self.lists = Array(most * self.cells), Array(most * workers)
        self.source, self.scratch = Array(2 * workers), Array(0)
        self.trail, self.store = Array(0), Array(0)
        self.todo: list[Piece] = []

    def run(self, stage: int, work: Array, store: Array, table: Array) -> int:
        self.control.stage = stage
        return self.code.run(self.control, self.source, work, store, table, self.trail, self.heap)

    def expand(self) -> int:
        """Fill the outbox from the next piece."""
        control, source = self.control, self.source.cells
        array, first, last = self.todo.pop() if self.todo else (self.store, 0, 0)
        source[0], source[1], control.first = array.start, last, first
        self.trail.reserve(control.trodden + min(control.batch, last) + 1)
        status = self.run(EXPAND, self.work, self.outbox, self.lists)
        if control.first < last:
            self.todo.append(Piece(array, control.first, last))
        return status

    def absorb(self, threads: list[Thread]) -> int:
        """Take in its own share of each thread's outbox. Return how many children that is."""
        control, source, count = self.control, self.source.cells, 0
        at = control.thread * (control.batch + control.room + 1)
        for piece, other in enumerate(threads):
            source[2 * piece], source[2 * piece + 1] = (
                other.outbox.start,
                other.lists.start + 8 * at,
            )
            count += other.lists.cells[at]
        control.pieces = len(threads)
        self.make_room(count)
        self.store.reserve((control.size + count) * self.cells)
        self.run(ABSORB, self.old, self.store, self.table)
        return count

    def sweep(self) -> int:
        self.scratch.reserve(2 * self.control.size)
        return self.run(SWEEP, self.scratch, self.store, self.table)


class CompiledBeam(Beam):
    """A level's data is its pieces. `bound` is that of the root, if there is one."""

    link_bytes = 8

    def __init__(
        self, keyed: KeyedProgram, bound: Any, pool: Executor, workers: int, *args: Any
    ) -> None:
        super().__init__(*args)
        self.keyed, self.pool, self.workers = keyed, pool, workers
        self.code = priced_code(keyed, beam)
        self.root_price = LOWEST_RANK if bound is None else rank_of(bound)
        self.threads = [Thread(keyed, self.code, 0, workers)]
        self.record_bytes = 8 * self.threads[0].cells + 24  # with its share of the table
        self.has_fronts = self.code.module.layout.amounts > 1
        self.spare: list[Array] = []
        self.keys = self.tests = 0.0  # that a parent has lately led to

    def root(self) -> Level:
        self.threads[0].write_root(store := Array(self.threads[0].cells), self.root_price)
        return Level(0, 1, price_of(self.root_price), [Piece(store, 0, 1)], trodden=[])

    def aim(self, control: Control, level: Level) -> None:
        control.ceiling = limit_of(self.ceiling)
        control.low_price, control.low_tag = self.ranked(level.low, LOWEST_RANK)

    def ranked(self, place: Place | None, default: int) -> Place:
        if not place:
            return default, 0
        return LOWEST_RANK if self.root_price == LOWEST_RANK else rank_of(place[0]), place[1]

    def pick(self, level: Level, sampling: int, rank: int) -> Place | None:
        thread = self.threads[0]
        control, source = thread.control, thread.source.cells
        self.aim(control, level)
        for at, (array, _, last) in enumerate(level.data):
            source[2 * at], source[2 * at + 1] = array.start, last
        control.pieces, control.sampling, control.rank = len(level.data), sampling, rank
        thread.scratch.reserve(2 * level.size + 1)
        thread.run(PICK, thread.scratch, thread.store, thread.table)
        is_cut = control.high_price != HIGHEST_RANK
        return (price_of(control.high_price), control.high_tag) if is_cut else None

    def expand(self, level: Level, high: Place | None, room: float) -> tuple[Level, int] | None:
        parents = min(level.size, self.width or level.size)
        threads = self.prepare(level, high, room, parents)
        controls, made, load, tests = [thread.control for thread in threads], 0, 0, 0
        while any(thread.todo for thread in threads):
            threads[0].check(max(at_once(self.pool, Thread.expand, threads)))
            made += sum(at_once(self.pool, Thread.absorb, threads, repeat(threads)))
            for control in controls:
                work, control.nodes, control.tests = (control.nodes, control.tests), 0, 0
                tests += work[1]
                self.tick(*work)
            if (load := made if self.has_fronts else sum(c.size for c in controls)) > room:
                return None
        if self.has_fronts:
            at_once(self.pool, Thread.sweep, threads)
        self.keys, self.tests = sum(c.filled for c in controls) / parents, tests / parents
        self.note_solution(controls)
        size = sum(control.size - control.dead for control in controls)
        least = price_of(min(control.least for control in controls)) if size else None
        pieces = [Piece(thread.store, 0, thread.control.size) for thread in threads]
        # While levels wait, each has an array of its own size.
        is_reused = len(self.levels) == 1 and (self.width or not high)
        self.spare = [piece.array for piece in level.data if is_reused]
        trodden = [thread.control.trodden for thread in self.threads]
        return Level(level.depth + 1, size, least, pieces, trodden=trodden), load

    def prepare(self, level: Level, high: Place | None, room: float, parents: int) -> list[Thread]:
        """As many threads as are worth using, each with its share of the parents."""
        count = self.workers if parents * self.tests > WORTH_SHARING else 1
        for number in range(len(self.threads), count):
            self.threads.append(Thread(self.keyed, self.code, number, self.workers))
        for at, thread in enumerate(self.threads):
            thread.control.trodden = sum(level.trodden[at : at + 1])
        threads, self.busy = self.threads[:count], len(self.threads)
        for thread in threads:
            control = thread.control
            self.aim(control, level)
            control.high_price, control.high_tag = self.ranked(high, HIGHEST_RANK)
            control.batch = int(min(SHARED_BATCH if count > 1 else BATCH, room / count / 2 + 1))
            control.threads, control.workers, control.dead = count, self.workers, 0
            control.least = control.best_price = HIGHEST_RANK
            thread.todo = [Piece(a, TURN * control.thread, last) for a, _, last in level.data]
            thread.store = self.spare.pop() if self.spare else Array(0, True)
        keys = int(min(parents * self.keys, room)) // count
        at_once(self.pool, Thread.empty_table, threads, repeat(keys))
        return threads

    def note_solution(self, controls: list[Control]) -> None:
        price, _, link = min((c.best_price, c.best_tag, c.best_link) for c in controls)
        if price == HIGHEST_RANK:
            return
        numbers = []
        for _ in range(self.levels[-1].depth + 1):
            number, label = divmod(link, 1 << LABEL_BITS)
            numbers.append(label >> 1)
            link = self.threads[number % self.workers].trail.cells[number // self.workers]
        self.best = Found(tuple(numbers[::-1]), price_of(price))
