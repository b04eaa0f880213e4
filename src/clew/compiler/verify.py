"""Checks that a function is well formed. The tests turn this on for every translation."""

from __future__ import annotations

import os
from collections.abc import Iterator

from clew.compiler.ir import Function, Op, Operand, Reg, registers
from clew.compiler.operations import OPERATIONS, Trait


def is_strict() -> bool:
    """Whether to verify, and to raise the compiler's own errors instead of refusing the code."""
    return bool(os.environ.get("CLEW_VERIFY"))


def verified(function: Function) -> Function:
    """The same function. When strict, raise if it has flaws."""
    if is_strict() and (found := list(flaws(function))):
        raise AssertionError("\n".join([*found, str(function)]))
    return function


def flaws(function: Function) -> Iterator[str]:
    """Blocks lie in the order they run, so a register is assigned somewhere above each use."""
    assigned = {reg for regs in function.inputs.values() for reg in regs}
    blocks = {*function.blocks}
    for at, block in enumerate(function.blocks):
        for op in block.ops:
            if flaw := flaw_of(op, assigned):
                yield f"b{at}: {op.name} {flaw}"
            if op.name == "invoke" and op.note not in blocks:
                yield f"b{at} calls out of the function"
            assigned.update(registers([op.dest]))
        if block.condition and block.condition not in assigned:
            yield f"b{at} tests a register that nothing has assigned"
        if len(block.targets) not in ((2,) if block.condition else (0, 1)):
            yield f"b{at} has {len(block.targets)} targets"
        if block.discarded or not {*block.targets, block.escape or block} <= blocks:
            yield f"b{at} leads out of the function"


def flaw_of(op: Op, assigned: set[Reg]) -> str | None:
    if not (row := OPERATIONS.get(op.name)):
        return "is not an operation"
    if row.operands not in (None, len(op.args)):
        return f"takes {row.operands} operands, not {len(op.args)}"
    if (op.dest is None) != (Trait.EFFECT in row.traits):
        return "has no result to assign" if op.dest else "needs a register for its result"
    if not all(isinstance(arg, Operand) for arg in op.args):
        return "has an operand that is not a word"
    # Predication assigns with a `select`, whose other lanes keep whatever they held.
    kept = op.name == "select" and op.args[2] is op.dest
    if not assigned.issuperset(registers([*op.args[: 2 if kept else None], op.guard])):
        return "reads a register that nothing has assigned"
    return None
