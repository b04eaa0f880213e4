"""A problem compiled for the walkers that keep its states as keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, TypeVar

from clew.compiler.ir import Fault
from clew.compiler.shapes import RowShape, Shape, regions, size
from clew.compiler.values import Kind, Refusal
from clew.engine.abi import Status
from clew.engine.build import Build, Code
from clew.engine.data.workspace import Workspace
from clew.engine.kernels.children import KeyedControl, Keys
from clew.engine.keys.bits import Bits
from clew.engine.keys.choosing import packer_for
from clew.engine.keys.translation import KeyedTranslation
from clew.engine.native import Array, blank
from clew.engine.translation.module import Module
from clew.engine.walkers.moves import NeedsInterpreter
from clew.engine.walkers.prices import Pricing

MAX_ROOM = 1 << 26
PACKED_ROOM = 16  # times as much arena for states that are packed, and so have parts there
T = TypeVar("T")
Control = TypeVar("Control", bound=KeyedControl)


class Again(Exception):
    """The words or arrays have been made larger, and the walker must start again."""


def retried(job: Callable[[], T]) -> T:
    """Begin a job again for as long as it asks to."""
    while True:
        with suppress(Again):
            return job()


def at_once(pool: Executor, function: Callable[..., T], *columns: Iterable[Any]) -> list[T]:
    """As `map`, with the first call in this thread and the others in the pool."""
    first, *others = zip(*columns, strict=False)
    jobs = [pool.submit(function, *more) for more in others]
    return [function(*first), *(job.result() for job in jobs)]


class KeyedBuild(Build):
    """A build of one step, whose states are keys."""

    program: KeyedTranslation

    def __init__(self, space: Workspace, step: str | Pricing, samples: Sequence[Any] = ()) -> None:
        self.step, self.samples = step, samples
        super().__init__(space.problem, space)

    def translate(self, lanes: bool, keeps: bool) -> KeyedTranslation:
        return KeyedTranslation(self.space, self.step, self.samples)


class KeyedProgram:
    """A compiled step whose states are keys, with words and arrays that grow on demand.

    `room` is how many children one state may have, and decides the size of the arena. Packed keys
    differ in length, and are padded to `key_cells`, which grows when one does not fit.
    """

    def __init__(
        self,
        space: Workspace,
        step: str | Pricing,
        exact: bool = False,
        samples: Sequence[Any] = (),
    ) -> None:
        """With `exact`, no word of a state may wrap, so that keys can be saved as states. Without
        it, the packers bet that all states are like some `samples`, until one is not."""
        self.exact, self.room, self.halted = exact, 1 << 14, False
        self.use(KeyedBuild(space, step, () if exact else samples))

    def use(self, build: KeyedBuild) -> None:
        """Start afresh with a translation."""
        self.build = build
        self.program, self.image = self.build.program, self.build.image
        for function in self.program.keyed:
            function.exact += ("node",) if self.exact or self.program.visits else ()
        self.formats = self.build.fitting(self.build.formats, self.program.keyed)
        self.controls: list[KeyedControl] = []
        if not self.formats:
            raise NeedsInterpreter("its numbers are too wide")
        self.state_shape, self.packs = self.program.state_shape, self.program.packs
        self.has_tables = not self.program.visits and bool(regions(self.state_shape))
        self.packer = None
        if self.packs:
            self.packer = packer_for(self.state_shape, self.program.types, build.samples, self)
        self.packed_cells = len(self.key(self.program.root[0])) // 8

    def prepare(self, kernel: Callable[..., int], layout: Any) -> Code:
        """Put the step inside a kernel, at the present width of word."""
        module = Module(kernel, layout, self.program.keyed, self.formats[0], self.build.nonnegative)
        self.code = Code(module, self.image)
        return self.code

    @property
    def word_cells(self) -> int:
        return self.formats[0].bits // 64

    @property
    def key_cells(self) -> int:
        return self.packed_cells if self.packs else size(self.state_shape) * self.word_cells

    @property
    def keys(self) -> Keys:
        """How the step lays out a child, at the present width of word."""
        program = self.program
        rest = size(program.shape("label")) + 1 if program.visits else len(program.root[1])
        allocates = any(op.name == "set" for op in program.keyed[0].ops())
        cells = 0 if self.packs else self.key_cells
        return Keys(cells, rest * self.word_cells, self.word_cells, allocates)

    def encode(self, value: Any, shape: Shape) -> list[int]:
        """The words of a value that compiled code could have made."""
        known = len(self.image.words)
        words = self.image.encode(value, shape)
        if len(self.image.words) > known:
            raise NeedsInterpreter("a state holds a table that the compiler has not seen")
        return words

    def decode(self, words: list[int], shape: Shape) -> Any:
        heap = memoryview(self.code.heap if self.has_tables else b"").cast("q")
        return self.image.decode(iter(words), shape, heap, self.formats[0])

    def key(self, state: Any) -> bytes:
        """A state as compiled code holds it, without padding. Words that may wrap have wrapped."""
        if self.packer:
            self.packer.write(out := Bits(), state)
            return out.cells()
        bits, words = self.formats[0].bits, self.encode(state, self.state_shape)
        return b"".join((word % (1 << bits)).to_bytes(bits // 8, "little") for word in words)

    def padded(self, key: bytes) -> bytes:
        if len(key) > 8 * self.key_cells:
            self.lengthen_keys(len(key) // 8)
            raise Again
        return key.ljust(8 * self.key_cells, b"\0")

    def root_key(self) -> bytes:
        return self.padded(self.key(self.program.root[0]))

    def exact_key(self, state: Any) -> bytes:
        """The padded key of a state that another walker reached."""
        try:
            if self.packs or self.formats[0].holds(self.encode(state, self.state_shape)):
                return self.padded(self.key(state))
        except (Refusal, AttributeError, TypeError, ValueError):
            raise NeedsInterpreter("a saved state has another shape") from None
        if not self.formats[1:]:
            raise NeedsInterpreter("its numbers are too wide")
        del self.formats[0]
        raise Again

    def state(self, key: memoryview) -> Any:
        """The reverse of `key`."""
        if self.packer:
            return self.packer.read(Bits(key))
        return self.decode(self.formats[0].unpack(key), self.state_shape)

    def wanted_cells(self) -> int:
        """The length of a key that a kernel had no room for, or 0."""
        wanted = max(control.wanted_cells for control in self.controls)
        return wanted if wanted > self.key_cells else 0

    def lengthen_keys(self, cells: int) -> None:
        """Pad keys to at least so many cells from now on. The walker must move those it holds."""
        self.packed_cells = max(cells, self.packed_cells * 5 // 4)
        for control in self.controls:
            control.key_cells = self.packed_cells

    def layout(self, key_cells: int, count: int) -> dict[str, Any] | None:
        """How a checkpoint can read keys of so many cells, each with a number of `count` bytes,
        just as they lie in memory. None if it cannot."""

        def outline(shape: Shape) -> Any:
            if isinstance(shape, RowShape) and shape.cls is tuple:
                items = [*map(outline, shape.items)]
                return None if None in items else items
            if isinstance(shape, Kind) and shape in Kind.WHOLE:
                return "bool" if shape is Kind.BOOL else "int"
            return None

        if self.packer:
            packed = self.packer.outline
            return {"packed": packed, "key": 8 * key_cells, "count": count} if packed else None
        template, (bits, signed) = outline(self.state_shape), self.formats[0]
        layout = {"state": template, "word": bits // 8, "signed": signed, "count": count}
        return None if template is None else layout

    def adopted(self, records: bytes, layout: dict[str, Any] | None, count: int) -> bytes | None:
        """Saved records as they must lie in memory, or None if their states must be read first."""
        if not layout or layout != self.layout(layout.get("key", 0) // 8, count):
            return None
        if (key := layout.get("key", 8 * self.key_cells)) == 8 * self.key_cells:
            return records
        return b"".join(
            self.padded(records[at : at + key]) + records[at + key : at + key + count]
            for at in range(0, len(records), key + count)
        )

    @property
    def arena_cells(self) -> int:
        return self.room * PACKED_ROOM if self.packs else self.room

    def machine(self, cls: type[Control]) -> tuple[Control, Array]:
        """A thread's own control record and heap."""
        control, words = blank(cls), self.arena_cells // self.word_cells
        control.arena_top = control.arena_floor = len(self.image.words)
        control.arena_end = end = len(self.image.words) + words
        if self.packs:  # Each child has at least one word of key, and a length before its rest.
            control.key_cells = self.key_cells
            control.keys_area, control.rests_area = end, end + words
            rests = words * (1 + self.keys.rest_cells // self.word_cells)
            control.parent_area = control.rests_area + rests + end  # See `bits.Reader`.
            end = control.parent_area + max(self.key_cells, words) * 2
        heap = Array(end * self.word_cells)
        heap.bytes[: len(self.code.heap)] = self.code.heap
        self.controls.append(control)
        control.halt = self.halted
        return control, heap

    def halt(self) -> None:
        self.halted = True
        for control in self.controls:
            control.halt = 1

    def check(self, *statuses: int) -> None:
        """Raise if a kernel faulted."""
        if max(statuses) < Status.FAULT:
            return
        fault, line = self.code.fault(max(statuses))
        if fault is Fault.WIDE and self.formats[1:]:
            del self.formats[0]
        elif fault is Fault.ROOM and self.arena_cells < MAX_ROOM:
            self.room *= 16
        elif fault is Fault.KEY and line not in self.build.space.outgrown:
            self.build.space.outgrown.add(line)
            self.use(KeyedBuild(self.build.space, self.build.step, self.build.samples))
        elif fault is Fault.NARROW and self.build.samples:  # A state is not like them.
            self.use(KeyedBuild(self.build.space, self.build.step))
        else:
            raise NeedsInterpreter(f"{line} {fault.value}")
        raise Again
