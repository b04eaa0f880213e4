"""CPython's hash function, for inlining.

A string is hashed as `TypeState.hash` does it, except in a set whose order is seen.
"""

from __future__ import annotations

import dataclasses
import math
import sys
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import is_constant, sequence_type
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.memory import region_of, spelling_of, tabulated
from clew.compiler.frontend.objects import SERIAL, heap_class, row_word, special
from clew.compiler.frontend.registry import handles, primitive
from clew.compiler.frontend.scalars import as_float, as_int
from clew.compiler.ir import Fault, Operand
from clew.compiler.library.prelude import each_item
from clew.compiler.library.primitives import is_atom_word, members, require_hashable, wrapping
from clew.compiler.library.rationals import residue
from clew.compiler.library.siphash import string_hash
from clew.compiler.shapes import Region
from clew.compiler.typestate import TEXT_BASE, TEXT_MASK
from clew.compiler.values import (
    Kind,
    Refusal,
    Symbolic,
    Value,
    Word,
    as_row,
    atom_kind,
    describe,
    is_built_text,
    is_complex,
    is_fraction,
    is_number,
    is_real,
    unwrapped,
)

MODULUS, INFINITY = sys.hash_info.modulus, hash(math.inf)
PRIME_1, PRIME_2, PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261


@primitive
@by_cases
def hash_for(b: Builder, table: Value, key: Value) -> Value:
    """The hash that a set or dict files a key under."""
    region = table = region_of(b, table)
    key = b.call(residue, key) if is_fraction(key) else unwrapped(key)
    if is_constant(b, key) and not region.ordered:
        return b.types.hash(key, region)
    if is_built_text(key):
        if region.ordered:
            return b.call(string_hash, spelling_of(b, key))
        b.types.mark(region, "spelled")
        return b.call(text_hash, spelling_of(b, key))
    if not as_row(key) and (own := special(b, key, "__hash__")):
        code = b.emit("move", as_int(b, b.call(own)))
        b.check(b.emit("eq", code, wrapping(b, "add", Word(code)).reg))
        return not_minus_one(b, code, -2)
    if cls := heap_class(b, key):
        if cls.__hash__ is None or region.ordered:
            raise Refusal(f"depends on the hash of {describe(key)}, which has no __hash__")
        return Word(row_word(b, key, SERIAL))
    if is_complex(key):
        real, imag = (part_hash(b, part) for part in as_row(key).items)  # type: ignore[union-attr]
        code = wrapping(b, "add", real, wrapping(b, "mul", imag, sys.hash_info.imag))
        return not_minus_one(b, code.reg, -2)
    if row := as_row(key):
        if region.ordered and not hashes_as_tuple(row.cls):
            raise Refusal(f"depends on the order of a set that holds {describe(key)}")
        total: Value = PRIME_5
        for item in row.items:
            total = stirred(b, total, hash_for(b, table, item))
        return sealed(b, total, len(row.items))
    if sequence_type(key) in (tuple, frozenset):
        return b.call(tuple_hash if sequence_type(key) is tuple else frozenset_hash, table, key)
    if not isinstance(key, Symbolic):
        if is_number(key):
            return hash(key)
        key = Word(b.emit("move", b.types.atom(key)), atom_kind(key))
    if type(key) is not Word:
        raise Refusal(f"uses {describe(key)} as a key")
    return word_hash(b, table, key)


@handles(hash)
def builtin_hash(b: Builder, key: Value, /) -> Value:
    b.call(require_hashable, key)
    return hash_for(b, Region(set, ordered=True), key)


def text_hash(points: Any) -> int:
    """As `TypeState.hash` has it."""
    total = 0
    for point in points:
        total = wrapping("add", wrapping("mul", total, TEXT_BASE), point)
    return wrapping("and_", total, TEXT_MASK)  # type: ignore[no-any-return]


def hashes_as_tuple(cls: Any) -> bool:
    """Whether a record's hash is that of the tuple of its fields."""
    if issubclass(cls, tuple):
        return True
    is_generated = cls.__hash__.__code__.co_filename == "<string>"
    return is_generated and all(field.hash is not False for field in dataclasses.fields(cls))


def word_hash(b: Builder, region: Region, key: Word) -> Value:
    if is_real(key):
        return b.call(float_hash, Word(b.emit("move", as_float(b, key))))
    if not key.kind & Kind.ATOM:
        return whole_hash(b, Word(key.reg))
    if not (region.ordered or region.spelled):
        return whole_hash(b, Word(key.reg)) if key.kind & Kind.WHOLE else Word(key.reg)
    return b.call(mixed_hash, region, key) if key.kind & Kind.WHOLE else atom_hash(b, region, key)


@primitive
def atom_hash(b: Builder, region: Region, atom: Word) -> Value:
    """From a table of all the atoms' hashes."""
    types = b.types
    if not region.ordered:
        return tabulated(b, atom, "spelled hash", lambda one: types.hash(one, region))
    # These differ from run to run, and the code must not.
    types.mark(types.region_of(types.table(hash, hash, Kind.INT).values), "filled")
    types.uses_salted_hashes = True
    return tabulated(b, atom, hash, hash)


def mixed_hash(table: Any, word: Any) -> Any:
    return atom_hash(table, word) if is_atom_word(word) else whole_hash(word)


@primitive
def whole_hash(b: Builder, number: Value) -> Value:
    """Until a key has proved large, bet that it is its own hash."""
    x = as_int(b, number)
    if b.types.outgrown:
        return b.call(large_hash, Word(x))  # type: ignore[arg-type]
    b.check(b.emit("and", b.emit("lt", -MODULUS, x), b.emit("lt", x, MODULUS)), Fault.KEY)
    return not_minus_one(b, x, -2)


def part_hash(b: Builder, part: Value) -> Value:
    """Likewise bet that a part of a complex number is whole."""
    bits = b.emit("move", as_float(b, part))
    if b.types.outgrown:
        return b.call(float_hash, Word(bits))
    whole = b.emit("trunc", bits)
    b.check(b.emit("feq", b.emit("float", whole), bits), Fault.KEY)
    return whole_hash(b, Word(whole))


def not_minus_one(b: Builder, code: Operand, instead: int) -> Word:
    """To CPython, a hash of -1 means an error."""
    return Word(b.emit("select", b.emit("eq", code, -1), instead, code))


def large_hash(number: int) -> int:
    rest = -number if number < 0 else +number
    while rest > MODULUS:
        rest = (rest & MODULUS) + (rest >> 61)
    return with_sign(rest * (rest != MODULUS), number < 0)


def with_sign(code: int, is_negative: bool) -> int:
    return -code - (code == 1) if is_negative else code


def float_hash(bits: int) -> int:
    """Multiplying by a power of two is a rotation, modulo 2 ** 61 - 1."""
    exponent, fraction = bits >> 52 & 2047, bits & (1 << 52) - 1
    digits, turn = fraction | (exponent > 0) << 52, (max(exponent, 1) - 1075) % 61
    code = wrapping("shl", digits, turn) & MODULUS | digits >> 61 - turn
    return with_sign(INFINITY if exponent == 2047 else code, bits < 0)


@primitive
def stirred(b: Builder, total: Value, code: Value) -> Value:
    """A tuple's hash so far, with one more item's."""
    total = wrapping(b, "add", total, wrapping(b, "mul", code, PRIME_2))
    turned = wrapping(b, "or_", wrapping(b, "shl", total, 31), wrapping(b, "lshr", total, 33))
    return wrapping(b, "mul", turned, PRIME_1)


@primitive
def sealed(b: Builder, total: Value, length: Value) -> Value:
    code = wrapping(b, "add", total, wrapping(b, "xor", length, PRIME_5 ^ 3527539))
    return not_minus_one(b, code.reg, 1546275796)


def tuple_hash(table: Any, items: Any) -> Any:
    total = PRIME_5
    for item in each_item(items):
        total = stirred(total, hash_for(table, item))
    return sealed(total, len(items))


def frozenset_hash(table: Any, items: Any) -> Any:
    total = wrapping("mul", len(items) + 1, 1927868237)
    for item in members(items):
        code = hash_for(table, item)
        total ^= wrapping("mul", code ^ 89869747 ^ wrapping("shl", code, 16), 3644798167)
    total ^= wrapping("lshr", total, 11) ^ wrapping("lshr", total, 25)
    total = wrapping("add", wrapping("mul", total, 69069), 907133923)
    return 590923713 if total == -1 else total
