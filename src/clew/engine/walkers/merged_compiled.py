"""The merged walker in machine code, on every core."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from itertools import accumulate, chain, count, pairwise, repeat
from typing import Any, NamedTuple

from clew.engine.abi import Status
from clew.engine.bins import bins_for
from clew.engine.build import Code
from clew.engine.kernels.merged import GAIN_UNIT, Control, merged
from clew.engine.keyed import KeyedProgram, at_once
from clew.engine.native import Array
from clew.engine.task import LimitReached
from clew.engine.walkers.merged import SMALLEST_LEVEL, Level, Merger, Step

# Left in the order they were made, states are like their neighbors, so the hooks' branches are
# predictable. Shards lose that order, and are for several workers or for more than the cache holds.
IN_ORDER = 1 << 23  # bytes
AMPLE = 1 << 25  # bytes of children. Past those, they are merged whenever they match their level
SHARD = 1 << 13  # records
MAX_SHARDS = 1 << 10
WORTH_SHARING = 1 << 12  # parents
THIN = 1 << 12  # children of a level that the kernel merges and expands without returning
LEAST_ROOM = 1 << 18  # bytes for a level, below which it is no use to try again with fewer
STRIDE = 1 << 21  # nodes between looks at the clock


class Piece(NamedTuple):
    """Records `first` up to `last` of an array."""

    array: Array
    first: int
    last: int


class Overflow(Exception):
    """A count needs more limbs, or a key more cells."""


class ThreadBuffers:
    """One thread's arrays, which are kept from level to level because fresh memory is slow."""

    def __init__(self, keyed: KeyedProgram) -> None:
        self.control, self.heap = keyed.machine(Control)
        self.control.room = keyed.room
        self.children, self.staged, self.table, self.sizes = (Array(0) for _ in range(4))
        self.todo: list[Piece] = []
        self.bins = bins_for(keyed.image, keyed.formats[0], keyed.room)

    def expand(self, code: Code, parents: Array) -> int:
        return code.run(self.control, self.heap, parents, self.staged, self.sizes, self.children)

    def is_behind(self) -> bool:
        """Whether it holds children that a full shard had no room for."""
        return self.control.placed < self.control.made

    def solutions(self) -> int:
        """The total that the kernel keeps after the sizes of the shards."""
        if self.bins:
            return self.bins.total()
        shards, limbs = self.control.shards, self.control.limbs
        return int.from_bytes(self.sizes.bytes[8 * shards : 8 * (shards + limbs + 3)], "little")


def merging_code(keyed: KeyedProgram) -> Code:
    """The merged kernel around a problem's step."""
    return keyed.prepare(merged, keyed.keys)


class CompiledMerger(Merger):
    """Merges levels in machine code, with large ones shared among threads.

    A level's data is its pieces, and the number of limbs in a count.
    """

    def __init__(self, keyed: KeyedProgram, pool: Executor, workers: int, *args: Any) -> None:
        super().__init__(*args)
        self.keyed, self.pool, self.workers = keyed, pool, workers
        self.code = merging_code(keyed)
        self.key_cells, self.keys = keyed.key_cells, self.code.module.layout
        self.threads = [ThreadBuffers(keyed)]
        self.spare: list[Array] = []
        self.ticked: list[tuple[int, int]] = []  # the nodes and tests of the step under way
        self.fanout = 2.0
        self.nodes = 0  # made so far
        self.slack, self.thrift = 2, 1  # multiplies the size of arrays, and divides the room
        root = Array(self.key_cells + 1)
        root.bytes[: 8 * self.key_cells] = keyed.root_key()
        root.cells[self.key_cells] = 1
        self.levels = [Level(0, 1, 0, ([Piece(root, 0, 1)], 1))]

    def advance(self) -> None:
        if not self.skim():
            super().advance()

    def skim(self) -> bool:
        """Pass many thin levels in one call, if the deepest level is thin: a step costs as much
        as thousands of nodes."""
        level, thread = self.levels[-1], self.threads[0]
        control, depth = thread.control, self.max_depth - level.depth
        while depth > 0:
            pieces, limbs = level.data
            cells = self.key_cells + limbs
            capacity = min(THIN, self.max_memory() // (256 * cells * self.thrift))
            if level.size * max(4, 2 * self.fanout) > capacity:
                break
            self.prepare(thread, 1, capacity, limbs)
            states, size = Array(capacity * cells), 8 * cells
            parents = b"".join(array.bytes[size * low : size * high] for array, low, high in pieces)
            states.bytes[: len(parents)] = parents
            control.first, control.last = 0, level.size
            control.made, control.max_levels = 0, min(depth, STRIDE)
            # A limit loses the work of the call that passes it, so that stays a small share.
            control.level_budget = min(self.nodes // 8, STRIDE // (2 * limbs))
            status = thread.expand(self.code, states)
            self.keyed.check(status)
            if status == Status.OVERFLOW:
                level = self.widen()
            elif status == Status.DONE:  # Again, up to the level that was too wide or the last.
                depth = control.levels
            else:
                self.tick(control.nodes, control.tests)
                last, depth = control.last, level.depth + control.levels
                gain = min(level.gain * control.gain / GAIN_UNIT, 1e30)
                data = [Piece(states, 0, last)], limbs
                self.levels[-1] = Level(depth, last, last * size, data, gain)
                self.total += thread.solutions()
                self.nodes += control.nodes
                self.skimmed += control.states - last
                return True
        return False

    def prepare(self, thread: ThreadBuffers, shards: int, capacity: int, limbs: int) -> None:
        """Empty a thread's shards and its total."""
        cells = self.keyed.room * (self.key_cells + self.keys.rest_cells + self.keys.word_cells)
        if len(thread.children.cells) < cells:
            thread.children = Array(cells)
        thread.staged = self.at_least(thread.staged, shards * capacity * (self.key_cells + limbs))
        thread.sizes = self.at_least(thread.sizes, shards + limbs + 3)
        thread.sizes.bytes[: 8 * (shards + limbs + 3)] = bytes(8 * (shards + limbs + 3))
        control = thread.control
        control.shards, control.capacity = shards, capacity
        control.limbs, control.budget = limbs, STRIDE
        control.gathering = control.max_levels = 0
        if thread.bins:
            thread.bins.open(control, limbs)
            control.factor = thread.bins.table.factor

    def step(self, level: Level, room: int) -> Step:
        """Expand a level, and again with longer records or less memory if that fails."""
        while True:
            self.ticked = []
            try:
                step = self.expand(level, room // self.thrift)
                break
            except Overflow:
                level = self.widen()
            except LimitReached as limit:
                if limit.args != ("max_memory",) or room // self.thrift < LEAST_ROOM:
                    raise
                self.economize()
            for nodes, tests in self.ticked:  # They are about to be counted again.
                self.tick(-nodes, -tests)
        self.nodes += step.made
        if not step.rest:
            done = {piece.array for piece in level.data[0]}
            self.spare = [*done, *self.spare][: 2 * self.workers]
        return step

    def widen(self) -> Level:
        """After an overflow, lengthen all keys or else the deepest level's counts. Return it."""
        if wanted := self.keyed.wanted_cells():
            longer = max(wanted, self.key_cells * 5 // 4)
            self.levels = [self.widened(level, longer, level.data[1]) for level in self.levels]
            self.keyed.lengthen_keys(longer)
            self.key_cells = longer
        else:
            limbs = self.levels[-1].data[1]
            self.levels[-1] = self.widened(self.levels[-1], self.key_cells, limbs + 1 + limbs // 8)
        return self.levels[-1]

    def widened(self, level: Level, key_cells: int, more: int) -> Level:
        """A copy of a level, with keys of so many cells and counts of so many limbs."""
        pieces, limbs = level.data
        old, new, at = self.key_cells + limbs, key_cells + more, 0
        wider = Array(level.size * new)
        places = [*range(self.key_cells), *range(key_cells, key_cells + limbs)]
        for array, first, last in pieces:
            for cell, place in enumerate(places):
                column = array.cells[first * old + cell : last * old : old]
                wider.cells[at * new + place : (at + last - first) * new : new] = column
            at += last - first
        data = [Piece(wider, 0, level.size)], more
        return replace(level, bytes=level.size * new * 8, data=data)

    def expand(self, level: Level, room: int) -> Step:
        """Scatter children and gather them, until the parents or the room run out."""
        pieces, limbs = level.data
        needed = self.workers if level.size * self.fanout >= 2 * WORTH_SHARING else 1
        self.threads += [ThreadBuffers(self.keyed) for _ in range(len(self.threads), needed)]
        threads, record_bytes = self.threads[:needed], 8 * (self.key_cells + limbs)
        for thread, share in zip(threads, divide(pieces, needed), strict=True):
            thread.todo, thread.control.made = share, 0
        most = max(SMALLEST_LEVEL, room // record_bytes)
        expected = min(int(level.size * self.fanout), 4 * level.size + SHARD, most)
        in_order = needed == 1 and expected * record_bytes <= IN_ORDER
        shards = 1 if in_order else needed * (1 + min(expected // SHARD, MAX_SHARDS) // needed)
        merged: list[tuple[Array, list[int]]] = []
        size = made = solutions = 0
        while any(thread.is_behind() or (thread.todo and size < most) for thread in threads):
            affordable = max(AMPLE // record_bytes, level.size * 4 // 5, size * 4 // 5)
            staged = min(max(expected, 2 * size), most, affordable)
            capacity = staged * 5 // 4 // (shards * needed) + 64
            for thread in threads:
                self.prepare(thread, shards, capacity, limbs)
            self.check(at_once(self.pool, self.scatter, threads, repeat(size < most)))
            solutions += sum(thread.solutions() for thread in threads)
            made += sum(sum(thread.sizes.cells[:shards]) for thread in threads)
            merged = self.gather(threads, merged, shards, capacity, limbs)
            size = sum(sum(sizes) for _, sizes in merged)
        left = [piece for thread in threads for piece in thread.todo]
        unexpanded = sum(piece.last - piece.first for piece in left)
        self.fanout = made / max(1, level.size - unexpanded)
        data = [Piece(array, 0, sum(sizes)) for array, sizes in merged], limbs
        rest = Level(level.depth, unexpanded, level.bytes, (left, limbs), level.gain)
        children = Level(level.depth + 1, size, size * record_bytes, data)
        return Step(children, rest if unexpanded else None, solutions, made)

    def check(self, statuses: list[int]) -> None:
        self.keyed.check(*statuses)
        if Status.OVERFLOW in statuses:
            raise Overflow

    def scatter(self, thread: ThreadBuffers, go_on: bool) -> int:
        """Stage children until a shard is full. Return a status."""
        control, status = thread.control, int(Status.DONE)
        while thread.todo and (go_on or thread.is_behind()):
            array, first, last = thread.todo[0]
            control.first, control.last = first, last if go_on else first
            status = thread.expand(self.code, array)
            if status:
                break
            first = control.first
            thread.todo[:1] = (
                [Piece(array, first, last)] if first < last or thread.is_behind() else []
            )
            self.ticked.append((control.nodes, control.tests))
            self.tick(control.nodes, control.tests)
            if thread.is_behind():
                break
        return status

    def gather(
        self,
        threads: list[ThreadBuffers],
        merged: list[tuple[Array, list[int]]],
        shards: int,
        capacity: int,
        limbs: int,
    ) -> list[tuple[Array, list[int]]]:
        """Merge the staged records with the earlier ones, into one array for each thread."""
        stride = 8 * (self.key_cells + limbs)
        # Each run is two columns, with a row for each shard: its address there, and its size.
        columns: list[Iterable[int]] = []
        for thread in threads:
            sizes = thread.sizes.cells[:shards].tolist()
            columns += count(thread.staged.start, capacity * stride), sizes
        if merged:
            starts = (accumulate(map(stride.__mul__, s[:-1]), initial=a.start) for a, s in merged)
            columns += chain(*starts), [*chain(*(sizes for _, sizes in merged))]
        sources = Array.of([*chain.from_iterable(zip(*columns, strict=False))])
        loads = [*map(sum, zip(*columns[1::2], strict=True))]
        spans = list(pairwise(shards * part // len(threads) for part in range(len(threads) + 1)))
        outs = [self.take_array(sum(loads[first:last]) * stride // 8) for first, last in spans]
        for thread in threads:  # here, so that no thread is at work when a mapping fails
            thread.table = self.at_least(thread.table, 4 * max(loads) + 16, dense=True)

        def merge(thread: ThreadBuffers, span: tuple[int, int], out: Array) -> int:
            control = thread.control
            control.first_shard, control.last_shard = span
            control.gathering, control.runs = True, len(columns) // 2
            return self.code.run(
                thread.control, thread.heap, sources, out, thread.sizes, thread.table
            )

        self.check(at_once(self.pool, merge, threads, spans, outs))
        self.spare += [array for array, _ in merged]
        return [
            (out, thread.sizes.cells[first:last].tolist())
            for thread, (first, last), out in zip(threads, spans, outs, strict=True)
        ]

    def take_array(self, cells: int) -> Array:
        """An array of at least so many cells, used before if possible."""
        while self.spare:
            array = self.spare.pop(0)
            if cells <= len(array.cells) <= 8 * cells + 4096:
                return array
        return Array(self.slack * cells)

    def at_least(self, array: Array, cells: int, dense: bool = False) -> Array:
        return array if len(array.cells) >= cells else Array(self.slack * cells, dense)

    def economize(self) -> None:
        """After a mapping has failed: first leave arrays no room to grow, then split levels."""
        self.thrift *= 2 if self.slack == 1 else 1
        self.slack, self.spare = 1, []
        for thread in self.threads:
            thread.staged, thread.table = Array(0), Array(0)


def divide(pieces: list[Piece], parts: int) -> list[list[Piece]]:
    """Give each part an even share of every piece."""
    shares: list[list[Piece]] = [[] for _ in range(parts)]
    for array, first, last in pieces:
        cuts = pairwise(first + (last - first) * part // parts for part in range(parts + 1))
        for share, (low, high) in zip(shares, cuts, strict=True):
            share += [Piece(array, low, high)] if low < high else []
    return shares
