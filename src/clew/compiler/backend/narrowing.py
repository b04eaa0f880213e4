"""Guesses which registers need only 64 bits, where words are wider.

The guess comes from a rough size for each number. A sum that grows a little at each turn stays
narrow, and one that doubles does not. A wrong guess faults, and so cannot change an answer.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from clew.compiler.backend.routines import data_flow
from clew.compiler.ir import Function, Op, Operand, Reg
from clew.compiler.operations import OPERATIONS, Trait

COUNTER, GROWING, CELL, WIDE = 12, 40, 63, 64  # sizes in bits; arithmetic beyond GROWING is WIDE
BOUNDED = {"popcount", "bitlength", "lowindex", "get", "count"}


def narrow_registers(
    functions: list[Function], nonnegative: set[Reg], first: Mapping[Any, Iterable[int]]
) -> set[Reg]:
    """`first` has the numbers that each place begins with. A place is a word of a named shape, or
    of a region's items."""
    ops = [op for function in functions for op in data_flow(function)]
    sizes: defaultdict[Hashable, int] = defaultdict(int)
    for place, numbers in first.items():
        sizes[place] = max(map(int.bit_length, numbers), default=0)
    pointers = addresses(ops)
    stored = {op.args[0]: place_of(op) for op in ops if op.name == "store"}

    def size(word: Operand) -> int:
        return word.bit_length() if isinstance(word, int) else sizes[word]

    def result_size(op: Op) -> int:
        if op.name == "load":
            place = place_of(op) or stored.get(op.args[0])
            known = COUNTER if op.dest in pointers else sizes[place]
            return max(size(op.note.low), size(op.note.high)) if op.note else known
        if op.name == "and":
            masks = [x for x in op.args if x in nonnegative or (isinstance(x, int) and x >= 0)]
            return min(map(size, masks)) if masks else max(map(size, op.args))
        return estimate(op, [*map(size, op.args)])

    inputs = [
        (reg, (shape, at))
        for function in functions
        for shape, regs in function.inputs.items()
        for at, reg in enumerate(regs)
    ]
    before = -1
    while before != (before := sum(sizes.values())):
        sizes.update((reg, sizes[place]) for reg, place in inputs)
        for op in ops:
            if op.dest:
                sizes[op.dest] = max(sizes[op.dest], min(result_size(op), WIDE))
            elif op.name == "store":
                sizes[place_of(op)] = max(sizes[place_of(op)], size(op.args[1]))
            for at, word in enumerate(op.args if op.name == "push" else ()):
                sizes[op.note[1], at] = max(sizes[op.note[1], at], size(word))
    return {reg for reg, bits in sizes.items() if isinstance(reg, Reg) and bits <= CELL}


def place_of(op: Op) -> Hashable:
    return op.place and (op.place[0].find(), op.place[1])


def addresses(ops: list[Op]) -> set[Operand | None]:
    """The registers that are addresses in the heap. An `offset` has its base first."""
    found: set[Operand | None] = {op.args[0] for op in ops if op.name in ("load", "store")}
    for op in reversed(ops):
        if op.name == "offset" and op.dest in found:
            found.add(op.args[0])
    return found


def estimate(op: Op, sizes: list[int]) -> int:
    """The size of an op's result, from those of its operands."""
    traits = OPERATIONS[op.name].traits
    if Trait.BOOLEAN in traits:
        return 1
    if op.name in BOUNDED:
        return COUNTER
    if Trait.FLOAT in traits or op.name in ("wrap", "place"):
        return CELL
    if op.name in ("move", "or", "xor", "lowbit", "select", "offset"):
        return max(sizes[op.name == "select" :])
    if op.name in ("shr", "mod") or (op.name == "floordiv" and sizes[1] <= CELL):
        return sizes[op.name == "mod"]
    if op.name in ("add", "sub"):
        grown = max(COUNTER, max(sizes) + (abs(sizes[0] - sizes[1]) <= 1))
    elif op.name in ("mul", "scale"):
        grown = sum(sizes)
    elif op.name == "shl" and isinstance(op.args[1], int):
        grown = sizes[0] + op.args[1]
    else:
        return WIDE
    return grown if grown <= GROWING else WIDE
