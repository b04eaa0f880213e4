"""Lays a problem's data out as words, and reads values back."""

from __future__ import annotations

import math
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.ir import Function, Operand, Pointer
from clew.compiler.layouts import (
    ACTIVE,
    DUMMY,
    SLOTS_HEADER,
    UNUSED,
    box_of,
    chains,
    layout_of,
    signed,
    words_each,
)
from clew.compiler.shapes import (
    CAPACITY,
    FIRST_ATOM,
    HEADER,
    ITEMS,
    LENGTH,
    OPAQUE,
    Fixed,
    Region,
    RowShape,
    Shape,
    items_of,
    leaves,
    regions,
    size,
)
from clew.compiler.typestate import TypeState
from clew.compiler.values import ANYTHING, Kind, Maybe

LONGEST = (1 << 31) - 1
TYPECODES = {(32, True): "i", (32, False): "I", (64, True): "q", (64, False): "Q"}


class Format(NamedTuple):
    """How a word is stored."""

    bits: int
    signed: bool = True

    def holds(self, numbers: Sequence[int]) -> bool:
        low = -(1 << self.bits - 1) if self.signed else 0
        return low <= min(numbers, default=0) and max(numbers, default=0) < low + (1 << self.bits)

    def pack(self, words: Iterable[int]) -> bytes:
        if self in TYPECODES:
            return array(TYPECODES[self], words).tobytes()
        return b"".join(word.to_bytes(self.bits // 8, "little", signed=True) for word in words)

    def unpack(self, data: memoryview) -> list[int]:
        if self in TYPECODES:
            return data.cast("B").cast(TYPECODES[self]).tolist()  # type: ignore[call-overload, no-any-return]
        raw, step = data.tobytes(), self.bits // 8
        starts = range(0, len(raw), step)
        return [int.from_bytes(raw[at : at + step], "little", signed=True) for at in starts]


class Limits(NamedTuple):
    """What a load can give, and the addresses that it can come from, if they are known."""

    low: int
    high: int
    addresses: range | None = None


class HeapImage:
    """The heap before any code has run: all that some functions and one `root` value point to.
    Making it gives the functions their addresses, and tells each load what it can read."""

    def __init__(
        self, types: TypeState, functions: list[Function], root: Any, shape: Shape
    ) -> None:
        self.types = types
        self.words = [0]  # what a lane reads when it has nothing to read
        self.addresses: dict[tuple[Any, Region], int] = {}
        self.seen: dict[tuple[Region, int | None], list[int]] = defaultdict(list)
        self.spans: dict[Region, list[int]] = defaultdict(list)
        self.unfilled: list[tuple[Any, Region, int, int]] = []
        for function in functions:
            for op in function.ops():
                op.args = tuple(self.place(a) if isinstance(a, Pointer) else a for a in op.args)
        self.root = self.encode(root, shape) or [0]
        while self.unfilled:
            self.fill(*self.unfilled.pop())
        for region in set().union(*map(regions, types.optional)):
            self.seen[region, None].append(0)  # what a guess at address 0 reads
        for op in (op for function in functions for op in function.ops()):
            if op.name == "load" and op.note:
                op.note = self.limits(op.note[0].find(), op.note[1])
            elif op.name == "store":
                op.note = None
        ends = [0, len(self.words), *self.root, *chain.from_iterable(self.seen.values())]
        self.extremes = [min(ends), max(ends)]  # of all its words

    def encode(self, value: Any, shape: Shape) -> list[int]:
        """A constant as words, with what it points to placed in the heap."""
        words: list[Operand] = self.types.words(value, shape)
        return [self.place(word) if isinstance(word, Pointer) else word for word in words]  # type: ignore[misc]

    def place(self, pointer: Pointer) -> int:
        """A sequence's address. Equal short tuples share one."""
        value, region = pointer.value, pointer.region.find()
        region.rely_on()
        try:
            shared = type(value) is not list and len(value) < 100 and not region.ordered
            key = (value, repr(value)) if shared else id(value), region
            hash(key)
        except TypeError:
            key = id(value), region
        if key not in self.addresses:
            address = self.addresses[key] = len(self.words)
            capacity, layout = self.capacity(value, region), layout_of(region)
            self.words += [len(value), address + HEADER, capacity]
            if layout == "slots":
                head = set_tables.header(value)
                self.words[address + ITEMS] = address + SLOTS_HEADER
                self.words += [head.fill, head.finger, capacity]
            self.unfilled.append((value, region, len(self.words), capacity))
            self.words += [0] * (capacity * words_each(region))
        return self.addresses[key]

    def capacity(self, value: Any, region: Region) -> int:
        layout, spare = layout_of(region), 16 * bool(region.resized and region.written)
        if layout == "slots":
            return int(set_tables.header(value).mask + 1)
        if box := box_of(region):
            return box.volume // 64
        wanted = len(value) + spare
        return wanted if layout == "sequence" else 1 << max(wanted - 1, 0).bit_length()

    def fill(self, value: Any, region: Region, at: int, capacity: int) -> None:
        """Write what follows a placed container's header."""
        layout, items, rest = layout_of(region), items_of(value), list[int]()
        self.seen[region, None].append(len(value))
        if box := box_of(region):
            items, mask = (), sum(1 << box.number(self.encode(key, box.shape)) for key in value)
            rest = [signed(mask >> 64 * word) for word in range(capacity)]
        elif layout == "hashed":
            rest = chains([self.types.hash(key, region) for key in value], capacity)
        elif layout == "slots":
            slots = set_tables.slots(value)
            items = [held[0] if held else ANYTHING for _, held in slots]
            for code, held in slots:
                rest += UNUSED if code is None else ACTIVE if held else DUMMY, code or 0
        self.write_items(items, region, at)
        if rest:
            end = at + capacity * words_each(region)
            self.words[end - len(rest) : end] = rest
            self.seen[region, OPAQUE] += min(rest), max(rest)

    def write_items(self, items: Any, region: Region, at: int) -> None:
        item, width = region.item, size(region.item)
        if (item is Kind.INT or item is Kind.BOOL) and set(map(type, items)) <= {int, bool}:
            words = list(items)
        elif item is Kind.TEXT and set(map(type, items)) == {str}:
            words = list(map(self.types.atom, items))
        else:
            words = [word for one in items for word in self.encode(one, item)]
        self.words[at : at + len(words)] = words
        self.spans[region] += at, at + len(words)
        for word in range(width if words else 0):
            column = words[word::width]
            self.seen[region, word] += min(column), max(column)

    def limits(self, region: Region, word: int | None) -> Limits | None:
        """The least and greatest that a word of an item can be, or for None the length."""
        if word == OPAQUE:
            return None
        spans = self.spans[region]
        fixed = spans and not (region.allocated or region.resized or word is None)
        addresses = range(min(spans), max(spans)) if fixed else None
        if word is not None and leaves(region.item)[word] is Kind.BOOL:
            return Limits(0, 1, addresses)
        changes = region.allocated or region.resized if word is None else region.filled
        if changes or not self.seen[region, word]:
            return Limits(0, LONGEST) if word is None else None
        return Limits(
            int(min(self.seen[region, word])), int(max(self.seen[region, word])), addresses
        )

    def body(self, address: int, region: Region, heap: memoryview, format: Format) -> memoryview:
        """The cells that say what a container holds."""
        cells = format.bits // 64
        header = format.unpack(heap[address * cells : (address + HEADER) * cells])
        if layout_of(region) in ("bits", "slots"):
            count = header[CAPACITY] * words_each(region)
        else:
            count = header[LENGTH] * size(region.item)
        return heap[header[ITEMS] * cells : (header[ITEMS] + count) * cells]

    def items(
        self, address: int, region: Region, heap: memoryview, format: Format
    ) -> list[list[int]]:
        """The words of each of a container's items."""
        words, width = format.unpack(self.body(address, region, heap, format)), size(region.item)
        if box := box_of(region):
            places = ((at, bit) for at, word in enumerate(words) if word for bit in range(64))
            return [box.key(64 * at + bit) for at, bit in places if words[at] >> bit & 1]
        cells = format.bits // 64
        length, _, capacity = format.unpack(heap[address * cells : (address + HEADER) * cells])
        used: Iterable[int] = range(length)
        if layout_of(region) == "slots":
            used = (at for at in range(capacity) if words[capacity * width + 2 * at] == ACTIVE)
        return [words[at * width : (at + 1) * width] for at in used]

    def decode(self, words: Iterator[int], shape: Shape, heap: memoryview, format: Format) -> Any:
        """The Python value that some words stand for."""
        if isinstance(shape, RowShape):
            items = [self.decode(words, item, heap, format) for item in shape.items]
            if shape.cls is str:
                return "".join(map(chr, items[0]))
            if shape.cls is Maybe:
                return items[1] if items[0] else None
            return tuple(items) if shape.cls is tuple else shape.cls(*items)
        if isinstance(shape, Region):
            region = shape.find()
            rows = self.items(next(words), region, heap, format)
            items = [self.decode(iter(row), region.item, heap, format) for row in rows]
            return shape.type(dict(items) if issubclass(shape.type, dict) else items)
        if isinstance(shape, Fixed):
            return shape.value
        assert isinstance(shape, Kind)
        word = next(words)
        if shape & Kind.ATOM and 0 <= word - FIRST_ATOM < len(self.types.atoms):
            return self.types.atoms[word - FIRST_ATOM]
        if shape & Kind.REAL:
            (real,) = struct.unpack("d", struct.pack("q", word))
            return real if Kind.FLOAT in shape or math.isinf(real) else int(real)
        return bool(word) if Kind.BOOL in shape and word in (0, 1) else word
