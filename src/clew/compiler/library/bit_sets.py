"""Sets with a bit for each key in a `Box`, for inlining.

That every key will lie in the box is a bet. If one does not, the code faults, and is translated
again with that line in `TypeState.outgrown`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import (
    as_ref,
    assemble,
    displaced,
    read_header,
    region_of,
    tabulated,
)
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_float, as_int
from clew.compiler.ir import Fault, Operand, Reg
from clew.compiler.layouts import FAR, Box, box_of, is_gaussian
from clew.compiler.library.primitives import (
    clear_words,
    plus,
    set_length,
    set_word,
    word_at,
    wrapping,
)
from clew.compiler.shapes import HEADER, LENGTH, LETTER, RowShape, Shape, float_bits, is_string
from clew.compiler.values import (
    Kind,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    is_atom,
    is_complex,
)


def key_words(b: Builder, key: Value, shape: Shape) -> list[Operand] | None:
    """The words of a key, if comparing those with a box's is the same as `==`."""
    if is_gaussian(shape) and is_complex(key):
        return [whole_part(b, part) for part in as_row(key).items]  # type: ignore[union-attr]
    if shape == LETTER and type(key) is str:
        return [letter_code(key)]
    if shape == LETTER and type(key) is Word and is_string(key.kind):
        return [tabulated(b, key, letter_code, letter_code).reg]
    if isinstance(shape, RowShape):
        row = as_row(key)
        if not row or len(row.items) != len(shape.items):
            return None
        if not (row.cls is shape.cls or all(issubclass(c, tuple) for c in (row.cls, shape.cls))):
            return None
        parts = [key_words(b, *pair) for pair in zip(row.items, shape.items, strict=True)]
        return None if None in parts else [word for part in parts for word in part or ()]
    if shape is Kind.INT:
        is_whole = key.kind in Kind.WHOLE if type(key) is Word else type(key) in (int, bool)
        return [as_int(b, key)] if is_whole else None
    if type(key) is Word:
        return [key.reg] if key.kind in Kind.ATOM & ~Kind.CUSTOM else None
    return [b.types.atom(key)] if not isinstance(key, Symbolic) and is_atom(key) else None


def letter_code(atom: Any) -> int:
    return ord(atom) if type(atom) is str and len(atom) == 1 else FAR


def whole_part(b: Builder, part: Value) -> Reg:
    """A float as an int, or else a number that is in no box."""
    whole = b.emit("trunc", bits := as_float(b, part))
    return b.emit("select", b.emit("feq", b.emit("float", whole), bits), whole, FAR)


def locate(b: Builder, box: Box, words: list[Operand]) -> tuple[Reg, Reg]:
    """Whether a key is in a box, and its number there if so."""
    inside, number = b.emit("move", 1), b.emit("move", 0)
    for word, span in zip(words, box.ranges, strict=True):
        fits = b.emit("and", b.emit("le", span.start, word), b.emit("lt", word, span.stop))
        inside = b.emit("and", inside, fits)
        number = b.emit("offset", b.emit("scale", number, len(span)), word)
        number = b.emit("offset", number, -span.start)
    return inside, number


def current_box(b: Builder, items: Value) -> Box:
    if not (box := box_of(region_of(b, items))):
        raise Unreachable  # The layout has just changed, so there will be another pass.
    return box


def bit_of(b: Builder, items: Value, key: Value, insist: bool = False) -> tuple[Word, Word]:
    """The address of a key's word, and its bit in that. A key outside a small box has no bit,
    and any other loses the bet."""
    box = current_box(b, items)
    inside, number = locate(b, box, key_words(b, key, box.shape) or [])
    if insist or box.per_word == 1:
        b.check(inside, Fault.KEY)
    for part in as_row(key).items if insist and is_gaussian(box.shape) else ():  # type: ignore[union-attr]
        b.check(b.emit("ne", as_float(b, part), float_bits(-0.0)), Fault.KEY)
    if box.per_word == 1:
        return word_of(b, items, Word(number)), Word(inside)
    address = word_of(b, items, wrapping(b, "lshr", Word(b.emit("and", number, box.volume - 1)), 6))
    return address, wrapping(b, "shl", Word(inside), Word(b.emit("and", number, 63)))


@primitive
def word_of(b: Builder, items: Value, at: Value) -> Word:
    """The address of one of a set's words."""
    return Word(b.emit("offset", displaced(b, as_ref(b, items).address, HEADER), as_int(b, at)))


@primitive
def word_count(b: Builder, items: Value) -> int:
    return current_box(b, items).words


@primitive
def has(b: Builder, items: Value, key: Value) -> Word:
    address, bit = bit_of(b, items, key)
    return Word(b.emit("ne", b.emit("and", word_at(b, items, address).reg, bit.reg), 0), Kind.BOOL)


@primitive
def add(b: Builder, items: Value, key: Value) -> None:
    address, bit = bit_of(b, items, key, insist=True)
    word = word_at(b, items, address).reg
    set_word(b, address, Word(b.emit("or", word, bit.reg)))
    lengthen(b, items, b.emit("eq", b.emit("and", word, bit.reg), 0))


@primitive
def discard(b: Builder, items: Value, key: Value) -> Word:
    address, bit = bit_of(b, items, key)
    word = word_at(b, items, address).reg
    set_word(b, address, Word(b.emit("xor", word, found := b.emit("and", word, bit.reg))))
    was_there = b.emit("ne", found, 0)
    lengthen(b, items, b.emit("scale", was_there, -1))
    return Word(was_there, Kind.BOOL)


def lengthen(b: Builder, items: Value, by: Reg) -> None:
    set_length(b, items, Word(b.emit("offset", read_header(b, as_ref(b, items), LENGTH), by)))


@primitive
def key_at(b: Builder, items: Value, at: Value, word: Value) -> Value:
    """The key that the lowest bit of a word stands for."""
    box, words = current_box(b, items), list[Reg]()
    number = b.emit("offset", b.emit("scale", as_int(b, at), 64), wrapping(b, "cttz", word).reg)
    for span in reversed(box.ranges):
        words.insert(0, b.emit("add", b.emit("and", number, len(span) - 1), span.start))
        number = b.emit("shr", number, len(span).bit_length() - 1)
    if is_gaussian(box.shape):
        words = [b.emit("float", word) for word in words]
    return assemble(words, box.shape)


def each(items: Any) -> Iterator[Any]:
    left, at, word = len(items), -1, 0
    while left:
        if word:
            yield key_at(items, at, word)
            left, word = plus(left, -1), word & wrapping("sub", word, 1)
        else:
            at = plus(at, 1)
            word = word_at(items, word_of(items, at))


def clear(items: Any) -> None:
    clear_words(word_of(items, 0), word_count(items))
    set_length(items, 0)


def combined(items: Any, symbol: str, others: Any, at: int) -> Any:
    """One word of `items | others` or the like."""
    x, y = word_at(items, word_of(items, at)), word_at(others, word_of(others, at))
    return x | y if symbol == "|" else x ^ y if symbol == "^" else x & (y if symbol == "&" else ~y)


def combine(result: Any, items: Any, symbol: str, others: Any) -> None:
    """Make a set `items | others` or the like. All three have the same box."""
    at = length = 0
    while at < word_count(items):
        set_word(word_of(result, at), word := combined(items, symbol, others, at))
        at, length = plus(at, 1), plus(length, wrapping("ctpop", word))
    set_length(result, length)


def is_empty(items: Any, symbol: str, others: Any) -> bool:
    """Whether `items & others` or the like would be."""
    at = found = 0
    while at < word_count(items):
        at, found = plus(at, 1), found | combined(items, symbol, others, at)
    return not found
