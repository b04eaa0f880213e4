"""Streams of bits, lowest first, in cells of 64.

The same functions serve Python and compiled code. Those that touch a stream are written twice.
"""

from __future__ import annotations

from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.frontend.scalars import as_int
from clew.compiler.ir import Operand, Reg
from clew.compiler.values import Kind, Ref, Row, Value, Word
from clew.engine.translation.primitives import push
from clew.engine.translation.steps import OUT

MOST_BITS = 62  # of one `put` or `take`, so that they fit any word without its sign
POSITION_BITS = 31


class Bits:
    """A stream in Python."""

    def __init__(self, data: bytes | memoryview = b"") -> None:
        self.bits, self.at = int.from_bytes(data, "little"), 0

    def cells(self) -> bytes:
        """All that has been put."""
        return self.bits.to_bytes(8 * (self.at // 64 + 1), "little")


def put(out: Any, number: int, width: int) -> None:
    """Append a number from 0 up that has at most so many bits."""
    out.bits |= number << out.at
    out.at += width


def take(source: Any, width: int) -> int:
    """The next so many bits."""
    source.at += width
    return int(source.bits >> source.at - width & (1 << width) - 1)


def shifted(number: int, places: int) -> int:
    """`number << places`, where that is known to fit."""
    return number << places


def unshifted(number: int, places: int) -> int:
    """`number >> places`, where neither is out of the range of one `take`."""
    return number >> places


def put_number(out: Any, number: int, group: int = 7) -> None:
    """Append any whole number as a varint: groups of bits, each with one that says if more come."""
    while True:
        bits, number = number & (1 << group) - 1, number >> group
        more = number + (bits >> group - 1) != 0  # The last group has the sign.
        put(out, bits | shifted(more, group), group + 1)
        if not more:
            return


def take_number(source: Any, group: int = 7) -> int:
    number = places = 0
    while True:
        bits = take(source, group + 1)
        more, bits = bits >> group, bits & (1 << group) - 1
        number |= bits - shifted(bits >> group - 1 & ~more, group) << places
        if not more:
            return number
        places += group


def position(source: Any) -> int:
    """How many bits have been taken."""
    return int(source.at)


def note_origin(source: Any, part: Any, start: int) -> None:
    """Remember that a part of a state was just read, from this position on. Python does not."""


def copy_unchanged(out: Any, part: Any) -> bool:
    """If a part has a noted origin, append the bits that it was read from, and say so."""
    return False


# In compiled code


class Reader:
    """A parent's key, which lies in the heap with a cell in each word. The words before it
    mirror the heap: where that has a part that was read, they say from which bits."""

    def __init__(self, b: Builder, address: Operand, at: Operand = 0) -> None:
        self.address, self.at = address, b.emit("move", at)
        self.mirror = b.emit("sub", address, b.emit("get", note="arena_end"))


class Writer:
    """A child's key, whose cells are pushed to the kernel as they fill. The parts of its parent
    lie in the arena below `parent_end`."""

    def __init__(self, b: Builder, parent: Reader, parent_end: Reg) -> None:
        self.cell, self.at = b.emit("move", 0), b.emit("move", 0)
        self.parent, self.parent_end = parent, parent_end


def wrap(b: Builder, name: str, cell: Operand, places: Operand) -> Reg:
    return b.emit("wrap", cell, places, note=name)


@handles(shifted)
def compiled_shift(b: Builder, number: Value, places: Value) -> Word:
    return Word(b.emit("place", as_int(b, number), as_int(b, places)))


@handles(unshifted)
def compiled_unshift(b: Builder, number: Value, places: Value) -> Word:
    return Word(wrap(b, "lshr", as_int(b, number), as_int(b, places)))


@handles(put)
def compiled_put(b: Any, out: Writer, number: Value, width: Value) -> None:
    bits, used = as_int(b, number), b.emit("and", out.at, 63)
    cell = b.emit("or", out.cell, wrap(b, "shl", bits, used))
    is_full = b.emit("lt", 63, b.emit("offset", used, as_int(b, width)))
    push(b, OUT, "cell", Word(cell), Word(is_full))
    rest = b.emit("shr", b.emit("shr", bits, 1), b.emit("xor", used, 63))
    b.effect("select", is_full, rest, cell, dest=out.cell)
    b.effect("offset", out.at, as_int(b, width), dest=out.at)


@handles(take)
def compiled_take(b: Builder, source: Reader, width: Value) -> Word:
    address = b.emit("offset", source.address, b.emit("shr", source.at, 6))
    low, high = b.emit("load", address), b.emit("load", b.emit("offset", address, 1))
    used, count = b.emit("and", source.at, 63), as_int(b, width)
    high = wrap(b, "shl", wrap(b, "shl", high, 1), b.emit("xor", used, 63))
    bits = b.emit("or", wrap(b, "lshr", low, used), high)
    b.effect("offset", source.at, count, dest=source.at)
    mask = (
        (1 << count) - 1 if isinstance(count, int) else b.emit("sub", b.emit("place", 1, count), 1)
    )
    return Word(b.emit("and", bits, mask))


@handles(position)
def compiled_position(b: Builder, source: Reader) -> Word:
    return Word(b.emit("move", source.at))


@handles(note_origin)
def compiled_note_origin(b: Builder, source: Reader, part: Value, start: Word) -> None:
    if isinstance(part, Ref):
        origin = b.emit("or", b.emit("place", start.reg, POSITION_BITS), source.at)
        b.effect("store", b.emit("offset", source.mirror, part.address), origin)


@replaces(copy_unchanged)
def compiled_copy_unchanged(out: Any, part: Any) -> bool:
    if not was_read(out, part):
        return False
    source, left = origin_of(out, part)
    while left:
        width = min(left, MOST_BITS)
        put(out, take(source, width), width)
        left -= width
    return True


@primitive
def was_read(b: Builder, out: Writer, part: Value) -> Value:
    """Whether a part is one of the parent's."""
    if not isinstance(part, Ref):
        return False
    is_new = b.emit("le", b.arena_at_entry, part.address)
    return Word(b.emit("and", is_new, b.emit("lt", part.address, out.parent_end)), Kind.BOOL)


@primitive
def origin_of(b: Builder, out: Writer, part: Ref) -> Row:
    """A stream that stands at such a part's bits, and their number."""
    origin = b.emit("load", b.emit("offset", out.parent.mirror, part.address))
    start = b.emit("shr", origin, POSITION_BITS)
    end = b.emit("and", origin, (1 << POSITION_BITS) - 1)
    return Row((Reader(b, out.parent.address, start), Word(b.emit("sub", end, start))))


def close(b: Any, out: Writer) -> Word:
    """Push the last cell, and return how many there are."""
    push(b, OUT, "cell", Word(out.cell), True)
    return Word(b.emit("offset", b.emit("shr", out.at, 6), 1))
