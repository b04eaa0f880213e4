"""A problem compiled at the narrowest word that holds its numbers."""

from __future__ import annotations

import threading
from functools import cached_property

from clew.engine.abi import BLOCK
from clew.engine.compiler.exactness import Exactness
from clew.engine.compiler.image import Format, Image
from clew.engine.compiler.ir import Fault, Function, Line
from clew.engine.compiler.module import Module
from clew.engine.compiler.passes import changes_memory, modest_words
from clew.engine.compiler.program import Program
from clew.engine.compiler.values import Refusal
from clew.engine.native import Kernel, target
from clew.problem import Problem
from clew.results import NotCompilable

NARROW = [Format(32), Format(32, signed=False)]
FORMATS = [Format(64), Format(64, signed=False), *(Format(1 << log) for log in range(7, 12))]


class Code:
    """One kernel at one width. It is compiled when first run."""

    def __init__(self, kernel: str, module: Module, image: Image) -> None:
        self.name, self.module, self.image = kernel, module, image
        self.format = module.format
        self.lock = threading.Lock()

    @cached_property
    def heap(self) -> bytes:
        return self.format.pack(self.image.words)

    @cached_property
    def compiled(self) -> Kernel:
        return Kernel(self.name, self.module)

    @property
    def run(self) -> Kernel:
        with self.lock:
            return self.compiled

    def fault(self, status: int) -> tuple[Fault, Line]:
        return self.module.fault(status)


class Build:
    """What the threads of one search share: each kernel's widths, narrowest first."""

    def __init__(self, problem: Problem, *, lanes: bool) -> None:
        self.problem = problem
        self.program = program = Program(problem, lanes=lanes)
        try:
            self.image = Image(program.facts, program.depth_first + program.lanes, program.root)
        except Refusal as reason:
            raise NotCompilable(f"{type(problem).__name__} {reason}") from None
        self.allocates = any(op.name == "set" for f in program.depth_first for op in f.ops())
        self.keeps = bool(program.lanes) or not lanes  # paths or seeds, besides counting
        self.writes = any(changes_memory(function.ops()) for function in program.depth_first)
        formats = self.fitting(FORMATS, program.depth_first)
        self.depth_first = [self.one_by_one(format, {}) for format in formats]
        if formats[:1] == FORMATS[:1] and (
            modest := modest_words(program.depth_first, self.image.root)
        ):
            self.depth_first.insert(0, self.one_by_one(formats[0], modest))
        if not self.depth_first:
            raise NotCompilable(
                f"{type(problem).__name__} has numbers past {FORMATS[-1].bits} bits"
            )
        self.batched = {code.format: self.in_lanes(code.format) for code in self.depth_first}
        self.complaint: str | None = None  # why the search fell back to the interpreter for good

    def fitting(self, formats: list[Format], functions: list[Function]) -> list[Format]:
        constants = {signed: Exactness(functions, signed).constants() for signed in (True, False)}
        return [f for f in formats if f.holds(self.image.extremes + constants[f.signed])]

    def cells(self, shape: str, format: Format) -> int:
        return self.program.words(shape) * format.bits // 64

    def one_by_one(self, format: Format, modest: dict[str, list[int]]) -> Code:
        layout = [
            self.cells("node", format),
            self.cells("choice", format),
            int(self.allocates),
            int(self.keeps),
        ]
        return Code(
            "depth_first",
            Module(self.program.depth_first, format, layout, modest=modest),
            self.image,
        )

    def in_lanes(self, source: Format) -> list[Code]:
        functions = self.program.lanes
        if not functions or source.bits > 128:
            return []
        narrow = [f for f in NARROW if source.bits == 64 and (source.signed or not f.signed)]
        codes = []
        for format in self.fitting([*narrow, source], functions):
            lanes = max(1, target().vector_bits // format.bits) if format.bits <= 64 else 1
            take = 64 if self.program.form == "all" else BLOCK
            layout = [
                self.cells("node", source),
                format.bits // 8,
                self.program.words("frame"),
                take,
            ]
            codes.append(
                Code("batched", Module(functions, format, layout, lanes, source), self.image)
            )
        return codes
