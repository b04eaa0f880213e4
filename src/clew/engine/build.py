"""A problem compiled at the narrowest word that holds its numbers."""

from __future__ import annotations

import functools
import threading
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from clew.compiler.backend.exactness import Exactness, nonnegatives
from clew.compiler.backend.narrowing import narrow_registers
from clew.compiler.heap import Format, HeapImage
from clew.compiler.ir import Fault, Function, Line, Pointer
from clew.compiler.shapes import HEADER, Shape, covers, size
from clew.compiler.values import Refusal
from clew.engine.data.workspace import Version, Workspace
from clew.engine.kernels import batched, depth_first
from clew.engine.native import Kernel, seconds_to_make, target
from clew.engine.presenting import Listed, collector_paused
from clew.engine.translation.balancing import add_balance, refuse_passed_scratch
from clew.engine.translation.module import Module
from clew.engine.translation.passes import small_words
from clew.engine.translation.program import Program
from clew.engine.walkers.python_side import PythonSide
from clew.problem import Problem, defines, trusted
from clew.results import NotCompilable

WIDEST_LANE = 128  # bits
FEWEST_LANES = 8  # in which flags are faster than in the heap
NARROW = [Format(32), Format(32, signed=False)]
FORMATS = [Format(64), Format(64, signed=False), *map(Format, [128, *range(256, 2049, 256)])]


class Code:
    """One kernel at one width. It is compiled when first run."""

    def __init__(self, module: Module, image: HeapImage) -> None:
        self.module, self.image = module, image
        self.format = module.format
        self.lock = threading.Lock()

    @cached_property
    def heap(self) -> bytes:
        return self.format.pack(self.image.words)

    @cached_property
    def compiled(self) -> Kernel:
        return Kernel(self.module)

    @property
    def run(self) -> Kernel:
        with self.lock:
            return self.compiled

    def price(self) -> float:
        """Roughly the seconds that compiling will take."""
        return seconds_to_make(self.module)

    def fault(self, status: int) -> tuple[Fault, Line]:
        return self.module.fault(status)


class Variant(NamedTuple):
    """Which depth-first code to run. A fault moves a walker on to one that assumes less."""

    masked: bool
    small: bool
    width: int = 0  # in `formats`
    narrow: bool = True  # whether some registers are kept to 64 bits of a wider word


class Field(NamedTuple):
    """Where a field that hooks assign is kept, for a walker to read and write."""

    image: HeapImage
    format: Format
    shape: Shape
    place: slice  # of the heap's bytes

    def holds(self, value: Any) -> bool:
        if value == 0:  # which is what a walker asks about before it has a value
            return True
        with suppress(Refusal):
            covered = covers(self.shape, self.image.types.shape(value))
            return covered and self.format.holds(self.image.encode(value, self.shape))
        return False

    def encode(self, value: Any) -> bytes:
        return self.format.pack(self.image.encode(value, self.shape))

    def decode(self, data: memoryview) -> Any:
        return self.image.decode(iter(self.format.unpack(data)), self.shape, data, self.format)


class Build:
    """A problem's translated steps and their kernels, which the threads of one search share."""

    def __init__(
        self,
        problem: Problem,
        space: Workspace | None = None,
        *,
        lanes: bool = False,
        keeps: bool | Listed = True,
    ) -> None:
        self.problem, self.space = problem, space or Workspace(problem)
        try:
            self.lay_out(lanes, keeps)
        except NotCompilable:  # which may be for the sake of `solution` alone
            if not (isinstance(keeps, Listed) and keeps.solutions and defines(problem, "solution")):
                raise
            self.lay_out(lanes, Listed(solutions=False))
        program = self.program
        self.python = PythonSide(problem, self.space, program)
        self.keeps = bool(keeps or program.lanes)  # paths or seeds, besides counting
        self.first = Variant(bool(program.masked), small=self.formats[0] == FORMATS[0])
        self.depth_first = functools.cache(self.one_by_one)
        self.batched = functools.cache(self.in_lanes)

    @property
    def fallback_reason(self) -> str | None:
        """Why the interpreter took over for good."""
        return self.python.fallback_reason

    @fallback_reason.setter
    def fallback_reason(self, reason: str | None) -> None:
        self.python.fallback_reason = reason

    @property
    def is_outgrown(self) -> bool:
        """Whether its code has lost a bet on keys, so that a new build would do better."""
        return self.space.outgrown != self.program.types.outgrown

    def lay_out(self, lanes: bool, keeps: Any) -> None:
        """Translate the steps, make their heap, and find the words that will do."""
        with Version(self.space), collector_paused():
            program = self.program = self.translate(lanes, keeps)
            try:
                self.image = HeapImage(
                    program.types, program.functions(), program.root, program.shape("node")
                )
            except Refusal as reason:
                raise NotCompilable(f"{program.name} {reason}") from None
        program.finish_lanes(self.image)
        self.flags = (*program.flags.stretches,) if program.flags and program.lanes else ()
        firsts = {"node": self.image.root, "ceiling": [-1]}
        self.nonnegative = nonnegatives(program.functions(), firsts)
        formats = FORMATS[:1] if program.types.has_numpy else FORMATS
        self.formats = self.fitting(formats, program.listed + program.masked + program.writing)
        # The first is as tight as can be. After that they double, since each costs a compile.
        self.formats[1:] = [format for format in self.formats[1:] if format.bits.bit_count() == 1]
        if not self.formats:
            raise NotCompilable(f"{program.name} has numbers of more than {formats[-1].bits} bits")

    @property
    def no_lanes(self) -> str | None:
        """What keeps a count out of vector lanes, if those were asked for."""
        if self.program.lanes and not self.batched(self.formats[0]):
            wide = f"{self.program.name} has numbers of more than {WIDEST_LANE} bits"
            return self.program.first_change() if self.flags else wide
        return self.program.no_lanes

    def translate(self, lanes: bool, keeps: Any) -> Program:
        """The problem's steps."""
        listing = keeps if isinstance(keeps, Listed) else None
        program = Program(
            self.problem, self.space, lanes=lanes, ordered=bool(keeps), listing=listing
        )
        if program.in_turn:
            refuse_passed_scratch(program, self.space)
        elif not trusted(self.problem) and defines(self.problem, "allows"):
            add_balance(program, self.space)
        return program

    def fitting(self, formats: list[Format], functions: list[Function]) -> list[Format]:
        """The formats that hold all the constants."""
        numbers = self.image.extremes + Exactness(functions, self.nonnegative).constants()
        return [format for format in formats if format.holds(numbers)]

    def cells(self, shape: str, format: Format) -> int:
        return self.program.words(shape) * format.bits // 64

    def one_by_one(self, variant: Variant) -> Code:
        """The depth-first kernel."""
        format = self.formats[variant.width]
        functions = self.program.masked if variant.masked else self.program.listed
        shapes = "node", "cursor" if variant.masked else "place", "choice"
        allocates = any(op.name == "set" for function in functions for op in function.ops())
        node, cursor, choice = (self.cells(shape, format) for shape in shapes)
        balances = any(
            op.note in ("gained", "lost") for function in functions for op in function.ops()
        )
        token = format.bits // 64 if self.program.writing else 0
        manner = allocates, self.keeps, balances, self.program.in_turn, self.flags
        ops = (op for function in functions + self.program.writing for op in function.ops())
        trail = format.bits // 64 * any(op.note == "trail" for op in ops)
        layout = depth_first.Layout(node, cursor, choice, token, trail, *manner)
        small = small_words(functions, self.image.root) if variant.small else {}
        functions = functions + self.program.writing
        module = Module(
            depth_first.depth_first, layout, functions, format, self.nonnegative, small=small
        )
        if variant.narrow and format.bits > 64:
            root = {("node", at): [word] for at, word in enumerate(self.image.root)}
            module.narrow = narrow_registers(
                functions, self.nonnegative, {**self.image.seen, **root}
            )
        return Code(module, self.image)

    def field(self, name: str, format: Format) -> Field | None:
        """Where an attribute that hooks assign is kept, if they do."""
        box = self.program.types.fields.get((id(self.program.problem), name))
        if box is None:
            return None
        region, word = self.program.types.region_of(box), format.bits // 8
        first = (self.image.place(Pointer(box, region)) + HEADER) * word
        place = slice(first, first + size(region.item) * word)
        return Field(self.image, format, region.item, place)

    def after(self, fault: Fault, variant: Variant) -> Variant | None:
        """The variant to try next, if one could get past a fault."""
        if fault is Fault.NARROW:
            return variant._replace(narrow=False)
        if fault is Fault.LONG:
            return variant._replace(masked=False)
        if fault is Fault.WIDE and self.depth_first(variant).module.small:
            return variant._replace(small=False)
        if fault is Fault.WIDE and self.formats[variant.width + 1 :]:
            return variant._replace(small=False, width=variant.width + 1)
        return None

    def in_lanes(self, source: Format) -> list[Code]:
        """The batched kernels for nodes of a format, narrowest first."""
        program = self.program
        if not program.lanes or source.bits > WIDEST_LANE:
            return []
        narrow = [f for f in NARROW if source.bits == 64 and (source.signed or not f.signed)]
        take = 64 if program.lane_form == "all" else batched.BLOCK
        rows, codes = len(program.lanes[1].inputs["frame"]), []
        for format in self.fitting([*narrow, source], program.lanes):
            lanes = max(1, target().vector_bits // format.bits) if format.bits <= 64 else 1
            if self.flags and lanes < FEWEST_LANES:
                continue
            cells = self.cells("node", source) + len(self.flags)
            layout = batched.Layout(cells, format.bits // 8, rows, take)
            module = Module(
                batched.batched, layout, program.lanes, format, self.nonnegative, lanes, source
            )
            codes.append(Code(module, self.image))
        return codes
