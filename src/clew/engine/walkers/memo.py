"""Counts the solutions below any state, remembering the counts, which is what sampling needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from clew.engine.abi import Status
from clew.engine.task import LimitReached
from clew.engine.walkers.merged import weight_in_bytes
from clew.engine.walkers.moves import Move, MoveGenerator, Tick
from clew.problem import Path, State

if TYPE_CHECKING:
    from clew.engine.keyed import KeyedProgram

MAX_MOVES = 100_000  # kept for later samples


class Fork(NamedTuple):
    """A state that a sample has passed, with as much of what lies below as has been needed."""

    moves: list[Move]
    before: list[int]  # the solutions before each move
    onward: dict[int, Fork | None]


class Memo(ABC):
    """Finds the solution of any rank, from remembered counts of those below each state.

    When memory is full it stops remembering, and so slows down but stays exact.
    """

    def __init__(self, move_generator: MoveGenerator, tick: Tick, max_memory: int) -> None:
        self.move_generator = move_generator
        self.tick, self.max_memory = tick, max_memory
        self.forks: dict[Hashable, Fork] = {}
        self.moves_held = 0

    @abstractmethod
    def below(self, state: State) -> int:
        """The solutions below a state that is not one itself."""

    def key(self, state: State) -> Hashable:
        return state  # type: ignore[no-any-return]

    def unrank(self, rank: int) -> Path:
        """The path of the solution that has so many before it in depth-first order."""
        path, fork = [], None
        if not self.move_generator.problem.is_solution(root := self.move_generator.root):
            fork = self.fork(root)
        while fork:
            moves, before, onward = fork
            while before[-1] <= rank:
                _, child, _, solved = moves[len(before) - 1]
                before.append(before[-1] + (1 if solved else self.below(child)))
            at = bisect_right(before, rank) - 1
            choice, child, _, solved = moves[at]
            if at not in onward:
                onward[at] = None if solved else self.fork(child)
            path.append(choice)
            fork, rank = onward[at], rank - before[at]
        self.move_generator.report(self.tick)
        return tuple(path)

    def fork(self, state: State) -> Fork:
        if self.moves_held > MAX_MOVES:
            self.forks, self.moves_held = {}, 0
        if not (fork := self.forks.get(key := self.key(state))):
            fork = self.forks[key] = Fork(list(self.move_generator.moves(state)), [0], {})
            self.moves_held += len(fork.moves)
        return fork


class InterpretedMemo(Memo):
    """Keeps the counts in a dict, so any hashable state will do."""

    def __init__(self, move_generator: MoveGenerator, tick: Tick, max_memory: int) -> None:
        super().__init__(move_generator, tick, max_memory)
        self.known: dict[State, int] = {}

    def below(self, state: State) -> int:
        """Count depth first, with a stack in place of recursion."""
        known = self.known
        if state in known:
            return known[state]
        most = self.max_memory // weight_in_bytes(state, 1 << 64)
        stack: list[tuple[State, Iterator[Move], int]] = []
        moves, total = self.move_generator.moves(state), 0
        while True:
            for _, child, _, solved in moves:
                if solved or child in known:
                    total += 1 if solved else known[child]
                else:
                    stack.append((state, moves, total))
                    state, moves, total = child, self.move_generator.moves(child), 0
                    break
            else:
                if len(known) < most:
                    known[state] = total
                if self.move_generator.tests > 64:
                    self.move_generator.report(self.tick)
                if not stack:
                    return total
                state, moves, before = stack.pop()
                total += before


class CompiledMemo(Memo):
    """Keeps the counts in the hash table of the memoized kernel.

    `total` and `states` come from the merged count, and size the counts and the table.
    """

    def __init__(
        self, keyed: KeyedProgram, total: int, states: int, depth: int, tick: Tick, max_memory: int
    ) -> None:
        super().__init__(
            MoveGenerator(keyed.program.problem, keyed.program.root[0]), tick, max_memory
        )
        self.keyed, self.states, self.depth = keyed, states, depth + 2
        self.limbs = total.bit_length() // 64 + 1
        self.allocate()

    def allocate(self) -> None:
        """Make the kernel and its arrays, for the present width and room."""
        from clew.engine.kernels.memo import Control, memo
        from clew.engine.native import Array

        keyed, key_cells = self.keyed, self.keyed.key_cells
        self.code = keyed.prepare(memo, keyed.keys)
        self.control, self.heap = keyed.machine(Control)
        entry = 1 + key_cells + self.limbs
        slots = (
            1 << min(3 * self.states // 2, max(64, self.max_memory // (16 * entry))).bit_length()
        )
        self.arrays = (
            Array((self.depth + 2) * (2 + self.limbs)),
            Array((keyed.room + 1) * key_cells),
            Array(slots * entry),
            Array(keyed.room * keyed.word_cells),
        )
        control = self.control
        control.limbs, control.slots, control.room = self.limbs, slots, keyed.room
        control.budget, control.max_depth = 1 << 19, self.depth

    def key(self, state: State) -> bytes:
        return self.keyed.key(state)

    def below(self, state: State) -> int:
        from clew.engine.keyed import Again

        while True:
            with suppress(Again):
                return self.run(self.keyed.padded(self.key(state)))
            self.allocate()

    def run(self, key: bytes) -> int:
        from clew.engine.keyed import Again

        frames, stack, control = *self.arrays[:2], self.control
        stack.bytes[: len(key)] = key
        frames.bytes[: 8 * (2 + self.limbs)] = bytes(8 * (2 + self.limbs))
        frames.cells[1], control.depth = 1, 0
        while (status := self.code.run(self.control, self.heap, *self.arrays)) == Status.PAUSED:
            self.tick(control.nodes, control.tests)
        self.keyed.check(status)
        if wanted := self.keyed.wanted_cells():  # below the levels that a checkpoint restored
            self.keyed.lengthen_keys(wanted)
            raise Again
        if status != Status.DONE:
            raise LimitReached("max_depth")
        return int.from_bytes(frames.bytes[16 : 16 + 8 * self.limbs], "little")
