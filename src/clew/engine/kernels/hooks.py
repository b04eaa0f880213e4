"""How a kernel calls a problem's compiled steps."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import cfunc, types
from numba.core import cgutils, config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from clew.engine.abi import LAYOUT_SIZE, Tally

Cells = Any  # a pointer to 64-bit cells, indexed like an array
CELLS = types.CPointer(types.int64)


def call(name: str, result: Any, *arguments: Any) -> Any:
    """A signature, and the code that calls the function of that name in the hooks' module."""
    llvm.add_symbol(f"clew_{name}", 1)  # Numba links its own copy of a kernel, which is never run.

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        type = ir.FunctionType(context.get_value_type(result), [arg.type for arg in args])
        function = cgutils.get_or_insert_function(builder.module, type, f"clew_{name}")
        return builder.call(function, args)

    return result(*arguments), codegen


def hook(name: str) -> Any:
    def declared(typing, control, heap, first, second, out, back, count, room):  # type: ignore[no-untyped-def]
        return call(name, types.UniTuple(types.int64, len(Tally)), *[CELLS] * 6, *[types.int64] * 2)

    return intrinsic(declared)


layout = intrinsic(lambda typing: call("layout", types.UniTuple(types.int64, LAYOUT_SIZE)))


def kernel(function: Callable[..., int]) -> Any:
    signature = types.int64(*[CELLS] * function.__code__.co_argcount)
    cpu_target.target_context.refresh()  # so that others' code keeps Numba's usual settings
    with global_compiler_lock:
        # It is optimized later, with the hooks in; before that, its loops have no known lengths.
        usual, config.OPT = config.OPT, type(config.OPT)(0)
        try:
            return cfunc(signature, error_model="numpy")(function)
        finally:
            config.OPT = usual


def _moved(typing: Any, pointer: Any, count: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        raw = builder.bitcast(args[0], context.get_value_type(types.voidptr))
        return builder.bitcast(builder.gep(raw, [args[1]]), args[0].type)

    return CELLS(CELLS, types.int64), codegen


moved: Callable[[Cells, int], Cells] = intrinsic(_moved)  # a pointer, so many bytes further on
