"""All that decides one kernel's machine code."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from clew.compiler.image import Format
from clew.compiler.ir import NOWHERE, Block, Fault, Function, Line, Reg
from clew.engine.abi import Status

FAULTS, CELL = list(Fault), Format(64)


@dataclass
class Module:
    """A kernel, the constants that it is compiled for, and the steps that it calls."""

    kernel: Callable[..., int]
    layout: Any
    functions: list[Function] = field(default_factory=list)
    format: Format = CELL
    natural: set[Reg] = field(default_factory=set)
    lanes: int = 1
    source: Format | None = None  # of the packed nodes that `seed` turns into rows
    modest: dict[str, list[int]] = field(default_factory=dict)  # see `modest_words`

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
        names: dict[Reg | Block, str] = {}

        def named(*things: Any) -> list[Any]:
            return [
                names.setdefault(thing, f"%{len(names)}{thing in self.natural}")
                if type(thing) in (Reg, Block)
                else thing
                for thing in things
            ]

        rows: list[Any] = [self.kernel.__name__, self.layout, self.format, self.lanes]
        rows += [self.source, self.modest]
        for function in self.functions:
            rows += [
                function.name,
                function.exact_nodes,
                *(named(shape, *regs) for shape, regs in function.inputs.items()),
            ]
            for block in function.blocks:
                rows.append(named(block, block.condition, block.escape, *block.targets))
                for op in block.ops:
                    rows.append(
                        named(op.name, op.dest, op.guard, op.note, self.lines[op.line], *op.args)
                    )
        return repr(rows)
