"""CPython's hash of a string, which is SipHash-1-3 of its bytes in memory, for inlining."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import as_ref, load_item
from clew.compiler.frontend.registry import primitive
from clew.compiler.library.primitives import wrapping
from clew.compiler.values import Refusal, Value, make_tuple

State = tuple[Any, ...]
START = 0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573
IS_USUAL = (sys.hash_info.algorithm, sys.hash_info.cutoff, sys.byteorder) == (
    "siphash13",
    0,
    "little",
)


def read_key() -> list[int]:
    return [*(ctypes.c_int64 * 2).in_dll(ctypes.pythonapi, "_Py_HashSecret")]


@primitive
def first_state(b: Builder) -> Value:
    """The key differs from run to run, and the code must not."""
    if not IS_USUAL:
        raise Refusal("depends on the order of a set of strings that a hook builds")
    key = as_ref(b, b.types.memo(hash, "key", read_key))
    b.types.mark(key.region, "filled")
    b.types.uses_salted_hashes = True
    return make_tuple(wrapping(b, "xor", load_item(b, key, at % 2), START[at]) for at in range(4))


def rotated(word: Any, bits: int) -> Any:
    return wrapping("or_", wrapping("shl", word, bits), wrapping("lshr", word, 64 - bits))


def half_round(state: State, first: int, second: int) -> State:
    """It leaves the words in the order that the other half takes them."""
    a, b, c, d = state
    a, c = wrapping("add", a, b), wrapping("add", c, d)
    b, d = wrapping("xor", rotated(b, first), a), wrapping("xor", rotated(d, second), c)
    return c, b, rotated(a, 32), d


def whole_round(state: State) -> State:
    return half_round(half_round(state, 13, 16), 17, 21)


def absorbed(state: State, word: Any) -> State:
    a, b, c, d = state
    a, b, c, d = whole_round((a, b, c, wrapping("xor", d, word)))
    return wrapping("xor", a, word), b, c, d


def string_hash(points: Any) -> int:
    if not points:
        return 0
    highest = max(points)
    width = 1 if highest < 1 << 8 else 2 if highest < 1 << 16 else 4
    state, word, bits = first_state(), 0, 0
    for point in points:
        word, bits = wrapping("or_", word, wrapping("shl", point, bits)), bits + 8 * width
        if bits == 64:
            state, word, bits = absorbed(state, word), 0, 0
    a, b, c, d = absorbed(state, wrapping("or_", word, wrapping("shl", len(points) * width, 56)))
    state = a, b, wrapping("xor", c, 0xFF), d
    for _ in range(3):
        state = whole_round(state)
    a, b, c, d = state
    code: int = wrapping("xor", wrapping("xor", a, b), wrapping("xor", c, d))
    return -2 if code == -1 else code
