"""The merged walker for states of a few words, on every core."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from clew.engine.abi import Status
from clew.engine.build import Code
from clew.engine.flat import Flat
from clew.engine.kernels.merged import GAIN_UNIT, Control, Layout, merged
from clew.engine.merging import SMALLEST_LEVEL, Level, Merger, Step
from clew.engine.native import Array
from clew.engine.task import LimitReached

# Left in the order they were made, states are like their neighbors, so the hooks' branches are
# predictable. Shards lose that order, and are for several workers or for more than the cache holds.
IN_ORDER = 1 << 23  # bytes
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
    """A count needs more limbs."""


class Hand:
    """One thread's arrays, which are kept from level to level because fresh memory is slow."""

    def __init__(self, flat: Flat, node_cells: int) -> None:
        self.control, self.heap = flat.machine(Control)
        self.control.room = flat.room
        self.children = Array(flat.room * (node_cells + flat.word_cells))
        self.staged, self.table, self.sizes = Array(0), Array(0), Array(0)
        self.todo: list[Piece] = []

    def is_behind(self) -> bool:
        """Whether it holds children that a full shard had no room for."""
        return self.control.placed < self.control.made

    def solutions(self) -> int:
        shards, limbs = self.control.shards, self.control.limbs
        return int.from_bytes(self.sizes.bytes[8 * shards : 8 * (shards + limbs + 3)], "little")


def merging_code(flat: Flat) -> Code:
    node_cells = flat.build.cells("node", flat.formats[0])
    return flat.prepare(merged, Layout(flat.key_cells, node_cells, flat.word_cells, flat.allocates))


class CompiledMerger(Merger):
    """A level's data is its pieces, and the number of limbs in a count."""

    def __init__(self, flat: Flat, pool: Executor, workers: int, *args: Any) -> None:
        super().__init__(*args)
        self.flat, self.pool, self.workers = flat, pool, workers
        self.code = merging_code(flat)
        self.key_cells, self.node_cells = flat.key_cells, self.code.module.layout.node_cells
        self.hands = [Hand(flat, self.node_cells)]
        self.spare: list[Array] = []
        self.ticked: list[tuple[int, int]] = []  # the nodes and tests of the step under way
        self.fanout = 2.0
        self.nodes = 0  # made so far
        self.slack, self.thrift = 2, 1  # multiplies the size of arrays, and divides the room
        root = Array(self.key_cells + 1)
        root.bytes[: 8 * self.key_cells] = flat.key(flat.program.root[0])
        root.cells[self.key_cells] = 1
        self.levels = [Level(0, 1, 0, ([Piece(root, 0, 1)], 1))]

    def each(self, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> list[Any]:
        """Make the calls at once, the first in this thread."""
        first, *others = calls
        jobs = [self.pool.submit(function, *more) for more in others]
        return [function(*first), *(job.result() for job in jobs)]

    def advance(self) -> None:
        if not self.skim():
            super().advance()

    def skim(self) -> bool:
        """Pass many thin levels in one call, if the deepest level is thin: a step costs as much
        as thousands of nodes."""
        level, hand = self.levels[-1], self.hands[0]
        control, depth = hand.control, self.max_depth - level.depth
        while depth > 0:
            pieces, limbs = level.data
            cells = self.key_cells + limbs
            capacity = min(THIN, self.max_memory() // (256 * cells * self.thrift))
            if level.size * max(4, 2 * self.fanout) > capacity:
                break
            self.prepare(hand, 1, capacity, limbs)
            states, size = Array(capacity * cells), 8 * cells
            parents = b"".join(array.bytes[size * low : size * high] for array, low, high in pieces)
            states.bytes[: len(parents)] = parents
            control.first, control.last = 0, level.size
            control.made, control.max_levels = 0, min(depth, STRIDE)
            # A limit loses the work of the call that passes it, so that stays a small share.
            control.level_budget = min(self.nodes // 8, STRIDE // (2 * limbs))
            status = self.code.run(
                hand.control, hand.heap, states, hand.staged, hand.sizes, hand.children
            )
            self.flat.check(status)
            if status == Status.OVERFLOW:
                level = self.levels[-1] = self.with_more_limbs(level)
            elif status == Status.DONE:  # Again, up to the level that was too wide or the last.
                depth = control.levels
            else:
                self.tick(control.nodes, control.tests)
                last, depth = control.last, level.depth + control.levels
                gain = min(level.gain * control.gain / GAIN_UNIT, 1e30)
                data = [Piece(states, 0, last)], limbs
                self.levels[-1] = Level(depth, last, last * size, data, gain)
                self.total += hand.solutions()
                self.nodes += control.nodes
                self.skimmed += control.states - last
                return True
        return False

    def prepare(self, hand: Hand, shards: int, capacity: int, limbs: int) -> None:
        """Empty a hand's shards and its total."""
        hand.staged = self.at_least(hand.staged, shards * capacity * (self.key_cells + limbs))
        hand.sizes = self.at_least(hand.sizes, shards + limbs + 3)
        hand.sizes.bytes[: 8 * (shards + limbs + 3)] = bytes(8 * (shards + limbs + 3))
        control = hand.control
        control.shards, control.capacity = shards, capacity
        control.limbs, control.budget = limbs, STRIDE
        control.gathering = control.max_levels = 0

    def step(self, level: Level, room: int) -> Step:
        while True:
            self.ticked = []
            try:
                step = self.expand(level, room // self.thrift)
                break
            except Overflow:
                level = self.with_more_limbs(level)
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

    def with_more_limbs(self, level: Level) -> Level:
        """A copy of a level, with longer counts."""
        pieces, limbs = level.data
        more = limbs + 1 + limbs // 8
        old, new, at = self.key_cells + limbs, self.key_cells + more, 0
        wider = Array(level.size * new)
        for array, first, last in pieces:
            for cell in range(old):
                column = array.cells[first * old + cell : last * old : old]
                wider.cells[at * new + cell : (at + last - first) * new : new] = column
            at += last - first
        return replace(level, data=([Piece(wider, 0, level.size)], more))

    def expand(self, level: Level, room: int) -> Step:
        """Scatter children and gather them, until the parents or the room run out."""
        pieces, limbs = level.data
        crew = self.workers if level.size * self.fanout >= 2 * WORTH_SHARING else 1
        self.hands += [Hand(self.flat, self.node_cells) for _ in range(len(self.hands), crew)]
        hands, record_bytes = self.hands[:crew], 8 * (self.key_cells + limbs)
        for hand, share in zip(hands, divide(pieces, crew), strict=True):
            hand.todo, hand.control.made = share, 0
        most = max(SMALLEST_LEVEL, room // record_bytes)
        expected = min(int(level.size * self.fanout), 4 * level.size + SHARD, most)
        in_order = crew == 1 and expected * record_bytes <= IN_ORDER
        shards = 1 if in_order else crew * (1 + min(expected // SHARD, MAX_SHARDS) // crew)
        merged: list[tuple[Array, list[int]]] = []
        size = made = solutions = 0
        while any(hand.is_behind() or (hand.todo and size < most) for hand in hands):
            capacity = min(max(expected, 2 * size), most) * 5 // 4 // (shards * crew) + 64
            for hand in hands:
                self.prepare(hand, shards, capacity, limbs)
            self.check(self.each(self.scatter, [(hand, size < most) for hand in hands]))
            solutions += sum(hand.solutions() for hand in hands)
            made += sum(sum(hand.sizes.cells[:shards]) for hand in hands)
            merged = self.gather(hands, merged, shards, capacity, limbs)
            size = sum(sum(sizes) for _, sizes in merged)
        left = [piece for hand in hands for piece in hand.todo]
        unexpanded = sum(piece.last - piece.first for piece in left)
        self.fanout = made / max(1, level.size - unexpanded)
        data = [Piece(array, 0, sum(sizes)) for array, sizes in merged], limbs
        rest = Level(level.depth, unexpanded, level.bytes, (left, limbs), level.gain)
        children = Level(level.depth + 1, size, size * record_bytes, data)
        return Step(children, rest if unexpanded else None, solutions, made)

    def check(self, statuses: list[int]) -> None:
        self.flat.check(*statuses)
        if Status.OVERFLOW in statuses:
            raise Overflow

    def scatter(self, hand: Hand, go_on: bool) -> int:
        """Stage children until a shard is full. Return a status."""
        control, status = hand.control, int(Status.DONE)
        while hand.todo and (go_on or hand.is_behind()):
            array, first, last = hand.todo[0]
            control.first, control.last = first, last if go_on else first
            status = self.code.run(
                hand.control, hand.heap, array, hand.staged, hand.sizes, hand.children
            )
            if status:
                break
            first = control.first
            hand.todo[:1] = [Piece(array, first, last)] if first < last or hand.is_behind() else []
            self.ticked.append((control.nodes, control.tests))
            self.tick(control.nodes, control.tests)
            if hand.is_behind():
                break
        return status

    def gather(
        self,
        hands: list[Hand],
        merged: list[tuple[Array, list[int]]],
        shards: int,
        capacity: int,
        limbs: int,
    ) -> list[tuple[Array, list[int]]]:
        """Merge the staged records with those merged before: an array of shards for each hand."""
        stride = 8 * (self.key_cells + limbs)
        runs = [
            [
                (hand.staged.start + shard * capacity * stride, hand.sizes.cells[shard])
                for hand in hands
            ]
            for shard in range(shards)
        ]
        earlier = [
            (array.start + offset * stride, size)
            for array, sizes in merged
            for offset, size in zip(accumulate(sizes, initial=0), sizes, strict=False)
        ]
        for shard, run in enumerate(earlier):
            runs[shard].append(run)
        sources = Array.of([number for shard in runs for run in shard for number in run])
        loads = [sum(size for _, size in shard) for shard in runs]
        spans = list(pairwise(shards * part // len(hands) for part in range(len(hands) + 1)))
        outs = [self.blank(sum(loads[first:last]) * stride // 8) for first, last in spans]
        for hand in hands:  # here, so that no thread is at work when a mapping fails
            hand.table = self.at_least(hand.table, 4 * max(loads) + 16, dense=True)

        def merge(hand: Hand, span: tuple[int, int], out: Array) -> int:
            control = hand.control
            control.first_shard, control.last_shard = span
            control.gathering, control.runs = True, len(runs[0])
            return self.code.run(hand.control, hand.heap, sources, out, hand.sizes, hand.table)

        self.check(self.each(merge, zip(hands, spans, outs, strict=True)))
        self.spare += [array for array, _ in merged]
        return [
            (out, hand.sizes.cells[first:last].tolist())
            for hand, (first, last), out in zip(hands, spans, outs, strict=True)
        ]

    def blank(self, cells: int) -> Array:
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
        for hand in self.hands:
            hand.staged, hand.table = Array(0), Array(0)


def divide(pieces: list[Piece], parts: int) -> list[list[Piece]]:
    """Give each part an even share of every piece."""
    shares: list[list[Piece]] = [[] for _ in range(parts)]
    for array, first, last in pieces:
        cuts = pairwise(first + (last - first) * part // parts for part in range(parts + 1))
        for share, (low, high) in zip(shares, cuts, strict=True):
            share += [Piece(array, low, high)] if low < high else []
    return shares
