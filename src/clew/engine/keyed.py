"""A problem compiled for the walkers that keep its states as keys of a few words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from clew.compiler.ir import Fault
from clew.compiler.records import Runtime
from clew.compiler.shapes import RowShape, Shape, size
from clew.compiler.values import Kind, Refusal
from clew.engine.abi import Status
from clew.engine.build import Build, Code
from clew.engine.data.workspace import Workspace
from clew.engine.native import Array, blank
from clew.engine.translation.keyed_program import KeyedTranslation
from clew.engine.translation.module import Module
from clew.engine.walkers.moves import NeedsInterpreter

MAX_ROOM = 1 << 26
Control = TypeVar("Control", bound=Runtime)


class Again(Exception):
    """The words or arrays have been made larger, and the walker must start again."""


class KeyedBuild(Build):
    """A build of one step, whose states are keys."""

    program: KeyedTranslation

    def __init__(self, space: Workspace, step: str) -> None:
        self.step = step
        super().__init__(space.problem, space)

    def translate(self, lanes: bool, keeps: bool) -> KeyedTranslation:
        return KeyedTranslation(self.space, self.step)


class KeyedProgram:
    """A compiled step whose states are keys, with words and arrays that grow on demand.

    `room` is how many children one state may have, and how many cells the arena has.
    """

    def __init__(self, space: Workspace, step: str, exact: bool = False) -> None:
        """With `exact`, no word of a state may wrap, so that keys can be saved as states."""
        self.build = KeyedBuild(space, step)
        self.program, self.image = self.build.program, self.build.image
        for function in self.program.keyed:
            function.exact += ("node",) if exact else ()
        self.formats = self.build.fitting(self.build.formats, self.program.keyed)
        self.room = 1 << 14
        self.controls: list[Runtime] = []
        self.halted = False
        if not self.formats:
            raise NeedsInterpreter("its numbers are too wide")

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
        node: Any = self.program.shape("node")
        return size(node.items[0]) * self.word_cells

    @property
    def allocates(self) -> bool:
        return any(op.name == "set" for op in self.program.keyed[0].ops())

    def key(self, state: Any) -> bytes:
        """A state as compiled code holds it, where words that may wrap have wrapped."""
        bits, node = self.formats[0].bits, self.program.shape("node")
        words = self.image.encode(state, node.items[0])  # type: ignore[union-attr]
        return b"".join((word % (1 << bits)).to_bytes(bits // 8, "little") for word in words)

    @property
    def state_shape(self) -> Shape:
        node: Any = self.program.shape("node")
        return node.items[0]  # type: ignore[no-any-return]

    def exact_key(self, state: Any) -> bytes:
        """The key of a state that another walker reached."""
        known = len(self.image.words)
        try:
            words = self.image.encode(state, self.state_shape)
        except (Refusal, AttributeError, TypeError, ValueError):
            raise NeedsInterpreter("a saved state has another shape") from None
        if len(self.image.words) > known:
            raise NeedsInterpreter("a saved state holds a table that the compiler has not seen")
        if self.formats[0].holds(words):
            return self.formats[0].pack(words)
        if not self.formats[1:]:
            raise NeedsInterpreter("its numbers are too wide")
        del self.formats[0]
        raise Again

    def state(self, key: memoryview) -> Any:
        format, heap = self.formats[0], memoryview(self.code.heap).cast("q")
        return self.image.decode(iter(format.unpack(key)), self.state_shape, heap, format)

    @property
    def template(self) -> Any:
        """The state as nested lists of "int" and "bool", if it is made of nothing else."""

        def outline(shape: Shape) -> Any:
            if isinstance(shape, RowShape) and shape.cls is tuple:
                items = [*map(outline, shape.items)]
                return None if None in items else items
            if isinstance(shape, Kind) and shape in Kind.WHOLE:
                return "bool" if shape is Kind.BOOL else "int"
            return None

        return outline(self.state_shape)

    def machine(self, cls: type[Control]) -> tuple[Control, Array]:
        """A thread's own control record and heap."""
        control, heap = blank(cls), Array(len(self.code.heap) // 8 + self.room)
        heap.bytes[: len(self.code.heap)] = self.code.heap
        control.arena_top = control.arena_floor = len(self.image.words)
        control.arena_end = len(self.image.words) + self.room // self.word_cells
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
        elif fault is Fault.ROOM and self.room < MAX_ROOM:
            self.room *= 16
        else:
            raise NeedsInterpreter(f"{line} {fault.value}")
        raise Again
