"""Eight 64-bit cells as one value, for Numba kernels. LLVM splits it on narrower processors."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from clew.engine.kernels.hooks import CELLS

I64 = ir.IntType(64)
EIGHT = ir.VectorType(I64, 8)
INT = types.int64


class Vector(types.Type):  # type: ignore[misc]
    pass


VECTOR = Vector("eight cells")
register_model(Vector)(lambda manager, type: models.PrimitiveModel(manager, type, EIGHT))


def operation(signature: Any, write: Callable[..., Any]) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return write(builder, *args)

    if len(signature.args) == 1:
        return intrinsic(lambda typing, x: (signature, codegen))
    return intrinsic(lambda typing, x, y: (signature, codegen))


def llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    type = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, type, f"llvm.{name}"), args)


def write_spread(b: Any, x: Any) -> Any:
    first = b.insert_element(EIGHT(None), x, I64(0))
    return b.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 8)(None))


def write_store(b: Any, at: Any, x: Any) -> Any:
    b.store(x, b.bitcast(at, EIGHT.as_pointer()), align=8)
    return x


def write_zeros(b: Any, x: Any) -> Any:
    return b.zext(b.bitcast(b.icmp_unsigned("==", x, EIGHT(None)), ir.IntType(8)), I64)


def write_compress(b: Any, x: Any, picks: Any) -> Any:
    mask = b.bitcast(b.trunc(picks, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
    return llvm(b, "experimental.vector.compress.v8i64", EIGHT, x, mask, EIGHT(ir.Undefined))


load = operation(VECTOR(CELLS), lambda b, at: b.load(b.bitcast(at, EIGHT.as_pointer()), align=8))
store = operation(VECTOR(CELLS, VECTOR), write_store)
spread = operation(VECTOR(INT), write_spread)
both = operation(VECTOR(VECTOR, VECTOR), lambda b, x, y: b.and_(x, y))
either = operation(VECTOR(VECTOR, VECTOR), lambda b, x, y: b.or_(x, y))
add = operation(VECTOR(VECTOR, VECTOR), lambda b, x, y: b.add(x, y))
total = operation(INT(VECTOR), lambda b, x: llvm(b, "vector.reduce.add.v8i64", I64, x))
bit_counts = operation(VECTOR(VECTOR), lambda b, x: llvm(b, "ctpop.v8i64", EIGHT, x))
bit_count = operation(INT(INT), lambda b, x: b.ctpop(x))
zeros = operation(INT(VECTOR), write_zeros)  # a bit for each cell that is 0
compress = operation(VECTOR(VECTOR, INT), write_compress)  # the cells that bits pick, in front
