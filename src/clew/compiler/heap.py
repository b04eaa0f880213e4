"""Lays a problem's data out as words, and reads values back."""

from __future__ import annotations

import math
import struct
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.encoding import columns
from clew.compiler.ir import Function, Pointer
from clew.compiler.layouts import (
    ACTIVE,
    SLOTS_HEADER,
    body_words,
    box_of,
    chains,
    layout_of,
    masks,
    points,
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
    is_maybe,
    is_original,
    items_of,
    leaves,
    parts,
    regions,
    size,
)
from clew.compiler.typestate import TypeState
from clew.compiler.values import ANYTHING, Kind, Maybe, Union

LONGEST = (1 << 31) - 1
Path = tuple[int, ...]  # the addresses of containers, each inside the last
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


def note_limits(
    function: Function, limits: Callable[[Region, int | None], Limits | None]
) -> dict[tuple[Region, int | None], Limits | None]:
    """Tell each load what it can give, in place of where it reads. Return that for each place."""
    found = {}
    for op in function.ops():
        if op.name == "load" and op.note:
            if (place := (op.note[0].find(), op.note[1])) not in found:
                found[place] = limits(*place)
            op.note = found[place]
        elif op.name == "store":
            op.note = None
    return found


def identity(items: tuple[Any, ...]) -> Any:
    """The same for tuples that cannot be told apart, if they are short."""
    if len(items) < 100:
        with suppress(TypeError):
            hash(items)
            return items, repr(items)
    return id(items)


def empty_container(region: Region, length: int) -> list[int]:
    """The words of one that is yet to be filled, if it lay at address 0."""
    capacity = length + 16 * bool(region.resized and region.written)
    if box := box_of(region):
        capacity = box.words
    elif layout_of(region) == "hashed":
        capacity = 1 << (capacity - 1).bit_length()
    return [length, HEADER, capacity] + [0] * (capacity * words_each(region))


def empty_slots(region: Region, members: Any) -> list[int]:
    """Likewise, for a set that keeps Python's own table."""
    head = set_tables.header(members)
    header = [len(members), SLOTS_HEADER, capacity := head.mask + 1, head.fill, head.finger]
    return [*header, capacity] + [0] * (capacity * words_each(region))


class Placed(NamedTuple):
    """Containers of one region that have their headers in the heap."""

    containers: list[Any]
    addresses: list[int]


class Heap:
    """Containers as words, from the address `origin` up."""

    def __init__(self, types: TypeState, origin: int = 0) -> None:
        self.types, self.origin = types, origin
        self.words: list[int] = []
        self.addresses: dict[Region, dict[Any, int]] = defaultdict(dict)  # by `keys_of`
        self.seen: dict[tuple[Region, int | None], list[int]] = defaultdict(list)
        self.spans: dict[Region, list[int]] = defaultdict(list)
        self.placed: list[tuple[Region, Placed]] = []  # kept, so that no id is used again
        self.unfilled: dict[Region, Placed] = {}
        self.cuts = [0]  # where each stretch of containers that never change begins, and ends

    def encode(self, value: Any, shape: Shape) -> list[int]:
        """A constant as words, with what it points to placed in the heap."""
        return [column[0] for column in self.columns([value], shape)]

    def place(self, pointer: Pointer) -> int:
        return self.place_all([pointer.value], pointer.region)[0]

    def keys_of(self, containers: Sequence[Any], region: Region) -> list[Any]:
        """The same for containers that share an address, as equal short tuples do."""
        return [*map(identity if region.type is tuple else id, containers)]

    def place_all(self, containers: Sequence[Any], region: Region) -> list[int]:
        """Their addresses. What follows their headers waits for `fill_all`."""
        region, words, first = region.find(), self.words, len(self.words)
        region.rely_on()
        keys = self.keys_of(containers, region)
        known, blank = self.addresses[region], cache(partial(empty_container, region))
        is_object, has_slots = region.type in self.types.instances, layout_of(region) == "slots"
        new, addresses = [], []
        for key, value in zip(keys, containers, strict=True):
            if key not in known:
                known[key] = address = self.origin + len(words)
                if has_slots:
                    words += empty_slots(region, value)
                else:
                    words += blank(1 if is_object else len(value))
                words[address - self.origin + ITEMS] += address
                new.append(value)
                addresses.append(address)
        if new:
            waiting = self.unfilled.setdefault(region, Placed([], []))
            waiting.containers.extend(new)
            waiting.addresses.extend(addresses)
            if region.written or region.resized or region.filled:
                self.cuts += first, len(words)
        return [*map(known.__getitem__, keys)]

    def fill_all(self) -> None:
        while self.unfilled:
            self.fill(*self.unfilled.popitem())

    def columns(self, values: Sequence[Any], shape: Shape) -> list[Any]:
        return columns(self.types, values, shape, self.place_all)

    def fill(self, region: Region, placed: Placed) -> None:
        """Write what follows the headers of some containers."""
        layout, width, words = layout_of(region), size(region.item), self.words
        containers, headers = placed.containers, [at - self.origin for at in placed.addresses]
        self.placed.append((region, placed))
        if region.type in self.types.instances:
            containers = [[self.types.row_of(value)] for value in containers]
        self.seen[region, None] += min(map(len, containers)), max(map(len, containers))
        starts = [words[header + ITEMS] - self.origin for header in headers]
        self.spans[region] += starts[0], starts[-1] + len(containers[-1]) * width
        if layout == "slots":
            containers = [
                [key for *_, key in set_tables.slots(one, ANYTHING)] for one in containers
            ]
        items = [*chain.from_iterable(map(items_of, containers))]
        table = self.columns(items, region.item) if items else []
        for word, column in enumerate(table):
            self.seen[region, word] += min(column), max(column)
        flat = table[0] if len(table) == 1 else [*chain.from_iterable(zip(*table, strict=True))]
        first = 0
        box, each, indexes = box_of(region), words_each(region), dict[Any, list[int]]()
        lengths = map(len, containers)
        for value, header, at, length in zip(
            placed.containers, headers, starts, lengths, strict=True
        ):
            if not box:
                words[at : at + length * width] = flat[first : (first := first + length * width)]
            if layout != "sequence":  # Many dicts have the same keys, as those of a trie do.
                key = id(value) if layout == "slots" else tuple(value)
                capacity = words[header + CAPACITY]
                if (index := indexes.get(key)) is None:
                    index = indexes[key] = self.index(value, region, capacity)
                words[(end := at + capacity * each) - len(index) : end] = index
        for index in indexes.values():
            self.seen[region, OPAQUE] += min(index), max(index)

    def index(self, keys: Any, region: Region, capacity: int) -> list[int]:
        """The last words of a set or dict, by which its keys are found."""
        if box := box_of(region):
            return box.mask(points([*keys], box.shape, self.types.atom))
        if region.ordered:
            return masks([slot[:2] for slot in set_tables.slots(keys, None)])
        shape: Any = region.item
        shape = shape.items[0] if shape and issubclass(region.type, dict) else shape
        is_own = all(
            part is Kind.INT or getattr(part, "cls", None) is tuple for part in parts(shape)
        )
        hashes = map(hash if is_own else partial(self.types.hash, region=region), keys)
        return chains([*hashes], capacity)


class HeapImage(Heap):
    """The heap before any code has run: all that some functions and one `root` value point to.
    Making it gives the functions their addresses, and tells each load what it can read."""

    def __init__(
        self, types: TypeState, functions: list[Function], root: Any, shape: Shape
    ) -> None:
        super().__init__(types)
        self.words.append(0)  # what a lane reads when it has nothing to read
        self.by_address: dict[Region, dict[int, Any]] = {}
        for function in functions:
            for op in function.ops():
                op.args = tuple(self.place(a) if isinstance(a, Pointer) else a for a in op.args)
        self.root = self.encode(root, shape) or [0]
        self.fill_all()
        self.objects = {
            address: one
            for region, placed in self.placed
            if region.type in types.instances
            for one, address in zip(*placed, strict=True)
        }
        stretches = map(range, self.cuts[::2], [*self.cuts[1::2], len(self.words)])
        steady = max(stretches, key=len)
        self.around = (0, steady.start), (steady.stop, len(self.words))
        for region in set().union(*map(regions, types.optional)):
            self.seen[region, None].append(0)  # what a guess at address 0 reads
        for function in functions:
            note_limits(function, self.limits)
        ends = [0, len(self.words), *self.root, *chain.from_iterable(self.seen.values())]
        self.extremes = [min(ends), max(ends)]  # of all its words

    def changing(self, format: Format) -> list[slice]:
        """The bytes that code may change: all but the longest stretch of constant tables."""
        word = format.bits // 8
        return [slice(word * first, word * end) for first, end in self.around if first < end]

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
        count = body_words(region, header[LENGTH], header[CAPACITY])
        return heap[header[ITEMS] * cells : (header[ITEMS] + count) * cells]

    def items(
        self, address: int, region: Region, heap: memoryview, format: Format
    ) -> list[list[int]]:
        """The words of each of a container's items."""
        words, width = format.unpack(self.body(address, region, heap, format)), size(region.item)
        if box := box_of(region):
            return box.members(enumerate(words))
        cells = format.bits // 64
        length, _, capacity = format.unpack(heap[address * cells : (address + HEADER) * cells])
        used: Iterable[int] = range(length)
        if layout_of(region) == "slots":
            active = words[capacity * (width + 1) + ACTIVE :: 2]
            used = (at for at in range(capacity) if active[at // 64] >> at % 64 & 1)
        return [words[at * width : (at + 1) * width] for at in used]

    def originals(self, region: Region) -> dict[int, Any]:
        """Its containers by their addresses, if no copy would do for them."""
        if region not in self.by_address:
            known, constants = self.addresses[region], self.types.constants
            ids = known if is_original(region) else ()
            self.by_address[region] = {known[key]: constants[key][0] for key in ids}
        return self.by_address[region]

    def contents(
        self, address: int, region: Region, heap: memoryview, format: Format, within: Path | None
    ) -> Any:
        """A container as Python has it, or an object's fields as a list."""
        rows = self.items(address, region, heap, format)
        if region.type in self.types.instances:
            _, mask, *words = rows[0]
            fields = iter(words)
            own = [(shape, [*islice(fields, size(shape))]) for shape in region.by_key.values()]
            there = [pair for at, pair in enumerate(own) if mask >> at & 1]
            return [self.decode(iter(row), shape, heap, format, within) for shape, row in there]
        items = [self.decode(iter(row), region.item, heap, format, within) for row in rows]
        return region.type(dict(items) if issubclass(region.type, dict) else items)

    def decode(
        self,
        words: Iterator[int],
        shape: Shape,
        heap: memoryview,
        format: Format,
        within: Path | None = None,
    ) -> Any:
        """The Python value that some words stand for, in which an original is itself.
        Given the containers that it lies `within`, all are copied, and one of those is None."""
        if shape is Kind.INT:
            return next(words)
        if isinstance(shape, RowShape) and shape.cls in (Maybe, Union):
            tag, options = next(words), [None] * is_maybe(shape) + [*shape.items[1:]]
            shape, own = options[tag], [[*islice(words, size(one))] for one in options][tag]
            return None if shape is None else self.decode(iter(own), shape, heap, format, within)
        if isinstance(shape, RowShape):
            items = [self.decode(words, item, heap, format, within) for item in shape.items]
            if shape.cls is str:
                return "".join(map(chr, items[0]))
            return tuple(items) if shape.cls is tuple else shape.cls(*items)
        if isinstance(shape, Region):
            if (address := next(words)) in self.objects or address in (within or ()):
                return self.objects.get(address)
            if within is not None:
                within = (*within, address)
            elif address in (originals := self.originals(shape.find())):
                return originals[address]
            return self.contents(address, shape.find(), heap, format, within)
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
