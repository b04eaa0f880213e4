"""Small routines on runs of cells: keys, and counts of several 64-bit limbs."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

from clew.engine.kernels.hooks import CELLS, Cells
from clew.engine.kernels.vectors import llvm

MIX = -0x61C8864680B583EB  # 2**64 over the golden ratio


def _pointer(typing: Any, address: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(CELLS))

    return CELLS(types.int64), codegen


def viewed_as(item: Any) -> Any:
    def view(typing: Any, cells: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.bitcast(args[0], context.get_value_type(signature.return_type))

        return types.CPointer(item)(CELLS), codegen

    return intrinsic(view)


def _prefetch(typing: Any, cells: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        manner = [ir.IntType(32)(flag) for flag in (1, 3, 1)]  # to write, to keep, and data
        llvm(builder, "prefetch.p0", ir.VoidType(), args[0], *manner)
        return args[0]

    return CELLS(CELLS), codegen


def _multiply_add(typing: Any, x: Any, y: Any, first: Any, second: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        x, y, first, second = (builder.zext(arg, wide) for arg in args)
        total = builder.add(builder.add(builder.mul(x, y), first), second)
        halves = [
            builder.trunc(half, args[0].type) for half in (total, builder.lshr(total, wide(64)))
        ]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.int64, 2)(*[types.int64] * 4), codegen


pointer = intrinsic(_pointer)
prefetch = intrinsic(_prefetch)
as_bytes, as_halves = viewed_as(types.int8), viewed_as(types.int32)
multiply_add = intrinsic(_multiply_add)  # the low and high limbs of x * y + first + second


def _hashed(key: Cells, cells: int) -> int:
    mixed = key[0]
    for cell in range(1, cells):
        low, high = multiply_add(mixed, MIX, 0, 0)
        mixed = low ^ high ^ key[cell]
    low, high = multiply_add(mixed ^ mixed >> 29, MIX, 0, 0)
    return int(low ^ high)


def _same(one: Cells, other: Cells, cells: int) -> bool:
    difference = 0
    for cell in range(cells):
        difference |= one[cell] ^ other[cell]
    return difference == 0


def _copy(target: Cells, source: Cells, cells: int) -> None:
    for cell in range(cells):
        target[cell] = source[cell]


def _add_multiple(target: Cells, limbs: int, source: Cells, source_limbs: int, factor: int) -> int:
    """Add `source * factor` to `target`, and return what does not fit."""
    carry = 0
    for at in range(limbs):
        limb = source[at] if at < source_limbs else 0
        target[at], carry = multiply_add(limb, factor, target[at], carry)
    return carry


hashed, same, copy, add_multiple = map(register_jitable, (_hashed, _same, _copy, _add_multiple))
