"""All that decides one kernel's machine code."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from clew.compiler.heap import Format
from clew.compiler.ir import NOWHERE, Fault, Function, Line, Reg
from clew.engine.abi import Status

FAULTS, CELL = list(Fault), Format(64)


@dataclass
class Module:
    """A kernel, the constants that it is compiled for, and the steps that it calls."""

    kernel: Callable[..., int]
    layout: Any
    functions: list[Function] = field(default_factory=list)
    format: Format = CELL
    nonnegative: set[Reg] = field(default_factory=set)
    lanes: int = 1
    source: Format | None = None  # of the packed nodes that `seed` turns into rows
    small: dict[str, list[int]] = field(default_factory=dict)  # see `small_words`
    narrow: set[Reg] = field(default_factory=set)  # see `narrow_registers`

    @cached_property
    def lines(self) -> dict[Line, int]:
        lines = [NOWHERE, *(op.line for function in self.functions for op in function.ops())]
        return {line: number for number, line in enumerate(dict.fromkeys(lines))}

    def status(self, fault: Fault, line: Line) -> int:
        return Status.FAULT + self.lines[line] * len(FAULTS) + FAULTS.index(fault)

    def fault(self, status: int) -> tuple[Fault, Line]:
        line, fault = divmod(status - Status.FAULT, len(FAULTS))
        return FAULTS[fault], list(self.lines)[line]

    def text(self) -> str:
        """Given the same source files, the same only for modules that compile to the same code."""
        rows = [self.kernel.__name__, self.layout, self.format, self.lanes, self.source, self.small]
        for function in self.functions:
            ops, inputs = function.ops(), function.inputs.values()
            regs = [*(reg for group in inputs for reg in group), *(op.dest for op in ops)]
            signs = bytes((reg in self.nonnegative) + 2 * (reg in self.narrow) for reg in regs)
            rows += str(function), function.exact, signs, [self.lines[op.line] for op in ops]
        return repr(rows)
