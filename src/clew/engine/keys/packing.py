"""Packs a state into a stream of bits, which is the same for two states just when they are equal.

There is a packer for each kind of part, whose methods run as they are in Python, and are inlined
in compiled code, so both make the same keys.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from clew.compiler.layouts import Box
from clew.compiler.shapes import Region, RowShape
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind
from clew.engine.keys.bits import (
    MOST_BITS,
    copy_unchanged,
    note_origin,
    position,
    put,
    put_number,
    shifted,
    take,
    take_number,
    unshifted,
)
from clew.engine.keys.parts import (
    bet,
    built,
    by_type,
    code_of,
    countdown,
    each,
    fields_of,
    item_of,
    letters_of,
    mask_of,
    members_of,
    present,
    record_of,
    set_of,
    text_of,
    value_of,
    word_of,
)
from clew.problem import bits

LENGTH_GROUP, WIDTH_GROUP = 5, 4  # bits in the varints' groups
UNEVEN = MOST_BITS + 1  # in place of a width
RUNS = tuple(MOST_BITS // max(width, 1) for width in range(UNEVEN))  # the codes of one `put`


class Packer:
    """Writes and reads the values of one shape."""

    outline: Any = None  # that shape as JSON, if `packer_of` can make the packer again from it

    def write(self, out: Any, value: Any) -> None:
        raise NotImplementedError

    def read(self, source: Any) -> Any:
        raise NotImplementedError

    def rank(self, value: Any) -> Any:
        """Ints and tuples that put unequal values in some order, for the members of a set."""
        raise NotImplementedError

    def write_all(self, out: Any, values: Any) -> None:
        """Write a sequence that is not empty, without its length."""
        for value in values:
            self.write(out, value)

    def read_all(self, source: Any, length: int) -> Iterable[Any]:
        for _ in range(length):
            yield self.read(source)


class Constant(Packer):
    """What never varies takes no bits."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def write(self, out: Any, value: Any) -> None:
        pass

    def read(self, source: Any) -> Any:
        return self.value

    def rank(self, value: Any) -> int:
        return 0


class Scalar(Packer):
    """What one word holds, by its code. In a sequence each code is written as its distance from
    the least, in as many bits as the greatest needs."""

    def __init__(self, shape: Kind | Region, words: Any) -> None:
        self.shape, self.words = shape, words
        self.kind = shape if isinstance(shape, Kind) else Kind.INT
        self.outline = "int" if shape is Kind.INT else "bool" if shape is Kind.BOOL else None

    def write(self, out: Any, value: Any) -> None:
        put_number(out, code_of(self, value))

    def read(self, source: Any) -> Any:
        return value_of(self, take_number(source))

    def rank(self, value: Any) -> int:
        return code_of(self, value)

    def write_all(self, out: Any, values: Any) -> None:
        low = high = code_of(self, values[0])
        for value in values:
            code = code_of(self, value)
            low, high = min(low, code), max(high, code)
        if (high >> 1) - (low >> 1) >> MOST_BITS - 2:  # in halves, so that it cannot overflow
            put_number(out, UNEVEN, WIDTH_GROUP)
            return Packer.write_all(self, out, values)
        width, first = (high - low).bit_length(), 0
        put_number(out, width, WIDTH_GROUP)
        put_number(out, low)
        while True:
            count = min(RUNS[width], len(values) - first)
            self.write_run(out, values, first, count, low, width)
            if (first := first + count) == len(values):
                return None

    def write_run(self, out: Any, values: Any, first: int, count: int, low: int, width: int) -> int:
        """Write a few codes in one `put`. Return their union, which shows whether they all fit."""
        bits = union = 0
        for at in countdown(count):
            code = code_of(self, item_of(values, first, at)) - low
            bits, union = shifted(bits, width) | code, union | code
        put(out, bits, count * width)
        return union

    def read_all(self, source: Any, length: int) -> Iterable[Any]:
        if (width := take_number(source, WIDTH_GROUP)) == UNEVEN:
            yield from Packer.read_all(self, source, length)
        else:
            yield from self.read_runs(source, length, take_number(source), width)

    def read_runs(self, source: Any, length: int, low: int, width: int) -> Iterable[Any]:
        """The reverse of `write_run`, for a whole sequence."""
        while length:
            count = min(RUNS[width], length)
            bits, length = take(source, count * width), length - count
            for _ in countdown(count):
                yield value_of(self, low + (bits & shifted(1, width) - 1))
                bits = unshifted(bits, width)


class Record(Packer):
    """A tuple of one length, a named tuple or a dataclass: its fields in turn."""

    def __init__(self, fields: list[Packer], cls: type) -> None:
        self.fields, self.cls = fields, cls
        outlines = [field.outline for field in fields]
        self.outline = outlines if cls is tuple and all(outlines) else None

    def write(self, out: Any, value: Any) -> None:
        each(self, lambda packer, field: packer.write(out, field), fields_of(value))

    def read(self, source: Any) -> Any:
        return record_of(self.cls, each(self, lambda packer: packer.read(source)))

    def rank(self, value: Any) -> Any:
        return each(self, lambda packer, field: packer.rank(field), fields_of(value))


class Optional(Packer):
    """None or a value: a bit, and then any value."""

    def __init__(self, inner: Packer) -> None:
        self.inner = inner

    def write(self, out: Any, value: Any) -> None:
        put(out, value is not None, 1)
        if value is not None:
            self.inner.write(out, present(value))

    def read(self, source: Any) -> Any:
        return self.inner.read(source) if take(source, 1) else None

    def rank(self, value: Any) -> Any:
        return () if value is None else (self.inner.rank(present(value)),)


class Alternatives(Packer):
    """A value that has one of several types: for each of those, None or the value in a tuple."""

    def __init__(self, options: list[Packer], shape: RowShape, types: TypeState) -> None:
        self.record = Record([Optional(Record([option], tuple)) for option in options], tuple)
        self.shape, self.types = shape, types

    def write(self, out: Any, value: Any) -> None:
        self.record.write(out, by_type(self, value))

    def read(self, source: Any) -> Any:
        for option in self.record.read(source):
            if option is not None:
                return present(option)[0]
        raise ValueError("a key has none of the types")

    def rank(self, value: Any) -> Any:
        return self.record.rank(by_type(self, value))


class Sequence(Packer):
    """A tuple of any length: that length, and then the items."""

    def __init__(self, item: Packer, region: Region) -> None:
        self.item, self.region = item, region
        self.outline = item.outline and {"tuple": item.outline}

    def write(self, out: Any, value: Any) -> None:
        put_number(out, len(value), LENGTH_GROUP)
        if value:
            self.item.write_all(out, value)

    def read(self, source: Any) -> Any:
        length = take_number(source, LENGTH_GROUP)
        return built(self.region, length, self.item.read_all(source, length))

    def rank(self, value: Any) -> Any:
        return tuple([self.item.rank(item) for item in value])


class Board(Packer):
    """A tuple of scalars, on the bet that it always has one length, and that their codes stay in
    one range. Then it needs no varints, and its loops unroll."""

    def __init__(self, item: Scalar, region: Region, length: int, low: int, width: int) -> None:
        self.item, self.region, self.length, self.low, self.width = item, region, length, low, width

    def write(self, out: Any, value: Any) -> None:
        bet(len(value) == self.length)
        run, rest, union = RUNS[self.width], self.length % RUNS[self.width], 0
        for first in range(0, self.length - rest, run):
            union |= self.item.write_run(out, value, first, run, self.low, self.width)
        if rest:
            union |= self.item.write_run(out, value, self.length - rest, rest, self.low, self.width)
        bet(union >> self.width == 0)

    def read(self, source: Any) -> Any:
        items = self.item.read_runs(source, self.length, self.low, self.width)
        return built(self.region, self.length, items)

    def rank(self, value: Any) -> Any:
        return tuple([self.item.rank(item) for item in value])


class Text(Packer):
    """A string that hooks build: its code points."""

    def __init__(self, letters: Packer) -> None:
        self.letters = letters
        self.outline = "str" if letters.outline == {"tuple": "int"} else None

    def write(self, out: Any, value: Any) -> None:
        self.letters.write(out, letters_of(value))

    def read(self, source: Any) -> Any:
        return text_of(self.letters.read(source))

    def rank(self, value: Any) -> Any:
        return letters_of(value)


class Reused(Packer):
    """A part that a child often shares with its parent, such as a row of a board. Then its bits
    are copied from the parent's key."""

    def __init__(self, inner: Packer) -> None:
        self.inner, self.outline = inner, inner.outline

    def write(self, out: Any, value: Any) -> None:
        if not copy_unchanged(out, value):
            self.inner.write(out, value)

    def read(self, source: Any) -> Any:
        start = position(source)
        value = self.inner.read(source)
        note_origin(source, value, start)
        return value

    def rank(self, value: Any) -> Any:
        return self.inner.rank(value)


class Members(Packer):
    """A frozenset: its members, in the order of their ranks."""

    def __init__(self, item: Packer, listed: Region) -> None:
        self.item, self.sequence = item, Sequence(item, listed)

    def write(self, out: Any, value: Any) -> None:
        self.sequence.write(out, sorted(members_of(value), key=self.item.rank))

    def read(self, source: Any) -> Any:
        return frozenset(self.sequence.read(source))

    def rank(self, value: Any) -> Any:
        return tuple(sorted([self.item.rank(item) for item in members_of(value)]))


class Mask(Packer):
    """A frozenset that is a bit set: which of its words are in use, and then the same of the
    quarters of each, with the bits of those that are."""

    def __init__(self, region: Region, box: Box, types: TypeState, words: Any) -> None:
        self.region, self.box, self.length = region, box, box.words
        self.types, self.words = types, words

    def write(self, out: Any, value: Any) -> None:
        words, used = mask_of(self, value), 0
        for at in range(self.length):
            used |= shifted(word_of(words, at) != 0, at)
        put(out, used, self.length)
        for bit in bits(used):
            word = word_of(words, bit.bit_length() - 1)
            for shift in 0, 16, 32, 48:
                is_used = (quarter := word >> shift & 0xFFFF) != 0
                put(out, 2 * quarter + is_used, 1 + 16 * is_used)

    def read(self, source: Any) -> Any:
        return set_of(self, self.read_words(source))

    def read_words(self, source: Any) -> Iterable[tuple[int, int]]:
        for bit in bits(take(source, self.length)):
            word = 0
            for shift in 0, 16, 32, 48:
                quarter = take(source, 16 * take(source, 1))
                word |= ((quarter ^ 0x8000) - 0x8000 if shift == 48 else quarter) << shift  # signed
            yield bit.bit_length() - 1, word

    def rank(self, value: Any) -> Any:
        words = mask_of(self, value)
        return tuple([word_of(words, at) for at in range(self.length)])


def packer_of(outline: Any) -> Packer:
    """The packer that has an outline, for Python to read saved keys with."""
    if isinstance(outline, list):
        return Record([*map(packer_of, outline)], tuple)
    if isinstance(outline, dict):
        return Sequence(packer_of(outline["tuple"]), Region(tuple))
    if outline == "str":
        return Text(packer_of({"tuple": "int"}))
    return Scalar({"int": Kind.INT, "bool": Kind.BOOL}[outline], None)
