"""The way into the front end."""

from __future__ import annotations

import inspect
from typing import Any

from clew.compiler import raw
from clew.compiler.backend.passes import drop_unused, join_chains
from clew.compiler.backend.routines import routines
from clew.compiler.frontend import calls
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.caching import audit_caches
from clew.compiler.frontend.scalars import as_int
from clew.compiler.ir import Function, Reg
from clew.compiler.records import Record
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind, Value, Word
from clew.compiler.verify import verified


class Translator(Builder):
    """Make registers for a function's inputs, `call` Python on them, and then `finish`."""

    call = calls.call

    def finish(self, name: str, inputs: dict[str, list[Reg]]) -> Function:
        audit_caches(self)
        function = Function(name, inputs, self.blocks)
        function.blocks = [block for blocks in routines(function).values() for block in blocks]
        drop_unused(function)
        join_chains(function)
        for op in function.ops():
            op.place = op.note if op.name in ("load", "store") else None
        return verified(function)


def translate_raw(function: Any, *constants: Value) -> Function:
    """Translate raw code that takes some constants, then addresses, and returns a number."""
    b = Translator(TypeState(set()))
    b.raw = True
    classes = [*inspect.get_annotations(function).values()][len(constants) : -1]
    regs = [Reg() for _ in classes]
    addresses = [
        raw.RecordAt(reg, cls) if issubclass(cls, Record) else Word(reg, Kind.ADDRESS)
        for reg, cls in zip(regs, classes, strict=True)
    ]
    b.effect("return", as_int(b, b.call(function, *constants, *addresses)))
    return b.finish(function.__name__, {"addresses": regs})
