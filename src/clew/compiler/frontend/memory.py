"""Values as words, and sequences in the heap.

Each has a header of three words: length, address of items, capacity. New ones come from an arena,
which the caller may take back.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import chain, islice
from typing import Any

from clew.compiler.encoding import words_of
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.scalars import as_float, as_int, fault_on_atom, holds_atom
from clew.compiler.ir import Fault, Operand, Pointer, Reg
from clew.compiler.layouts import (
    box_of,
    has_items_apart,
    header_words,
    layout_of,
    words_each,
)
from clew.compiler.records import Trail
from clew.compiler.shapes import (
    CAPACITY,
    FIRST_ATOM,
    HEADER,
    ITEMS,
    LENGTH,
    Region,
    RowShape,
    Shape,
    branch_of,
    is_maybe,
    is_same,
    leaves,
    size,
)
from clew.compiler.values import (
    ANYTHING,
    STORED,
    Either,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Row,
    Symbolic,
    Union,
    Unreachable,
    Value,
    Word,
    code_points,
    describe,
    is_numpy,
    is_text,
)
from clew.results import NotCompilable


def displaced(b: Builder, base: Operand, words: Operand) -> Operand:
    """An address so many words further on."""
    return b.emit("offset", base, words) if words != 0 else base


def scaled(b: Builder, count: Operand, words: int) -> Operand:
    if isinstance(count, int):
        return count * words
    return count if words == 1 else b.emit("mul", count, words)


def assemble(words: Iterable[Reg], shape: Shape) -> Value:
    """The value that some registers hold, in a shape."""
    words = iter(words)
    if isinstance(shape, Kind):
        word = Word(next(words), shape)
        return None if shape is Kind.NONE else word
    if isinstance(shape, Region):
        return Ref(next(words), shape)
    if isinstance(shape, RowShape):
        if shape.cls is Union:
            own = [*islice(words, size(shape))]
            rest = iter(own[1:])
            return Union([assemble(rest, item) for item in shape.items[1:]], shape, own)
        items = tuple(assemble(words, item) for item in shape.items)
        if shape.cls is Maybe:
            return Maybe(items[0].reg, [None, items[1]])
        return Row(items, shape.cls)
    return ANYTHING if shape is None else shape.value


def flatten(b: Builder, value: Value, shape: Shape) -> list[Operand]:
    """A value as the words of a shape that covers it."""
    if value is ANYTHING or not isinstance(value, Symbolic):
        return words_of(b.types, value, shape)
    if type(value) is Union and is_same(value.shape, shape):
        return [*value.words]
    if isinstance(value, Either):
        return flatten_either(b, value, shape)
    if isinstance(shape, Kind):
        assert isinstance(value, Word)
        if shape is not value.kind and shape & Kind.REAL:
            return [as_float(b, value)]
        if shape is not value.kind and shape & Kind.ATOM and not value.kind & Kind.ATOM:
            fault_on_atom(b, value)
        return [value.reg]
    if isinstance(shape, Region):
        sequence = build_sequence(b, shape, value.items) if type(value) is Row else as_ref(b, value)
        return [sequence.address]
    assert isinstance(shape, RowShape)
    if shape.cls is Union:
        tag = branch_of(shape, b.types.shape(value))
        options = enumerate(shape.items[1:])
        parts = (flatten(b, value if at == tag else ANYTHING, one) for at, one in options)
        return [tag, *chain.from_iterable(parts)]
    if shape.cls in (Maybe, str):
        items = (True, value) if shape.cls is Maybe else (spelling_of(b, value),)
    else:
        assert type(value) is Row
        items = value.items
    pairs = zip(items, shape.items, strict=True)
    return [word for item, inner in pairs for word in flatten(b, item, inner)]


def flatten_either(b: Builder, either: Either, shape: Shape) -> list[Operand]:
    """Without a branch: each option is flattened, but only the one that holds may fault."""
    if type(either) is Maybe and is_maybe(shape):
        inner = flatten_if(b, either.tag, either.options[1], shape.items[1])  # type: ignore[union-attr]
        return [either.tag, *inner]
    words: list[Operand] = []
    for at, option in enumerate(either.options):
        own = flatten_if(b, holds := b.emit("eq", either.tag, at), option, shape)
        words = [b.emit("select", holds, *pair) for pair in zip(own, words, strict=False)] or own
    return words


def flatten_if(b: Builder, condition: Reg, value: Value, shape: Shape) -> list[Operand]:
    mark, words = len(b.block.ops), flatten(b, value, shape)
    for op in b.block.ops[mark:]:
        if op.name in ("check", "load") and not op.guard:
            op.guard = condition
    return words


def tabulated(
    b: Builder, atom: Word, key: Hashable, function: Callable[[Any], Any], item: Shape = None
) -> Value:
    """What a function gives for an atom, from a table of its answers for all of them."""
    if not atom.kind & Kind.ATOM:
        raise b.fail()
    table = b.types.table(key, function, item)
    b.check(holds_atom(b, atom))
    at = displaced(b, atom.reg, -FIRST_ATOM)
    b.check(load_item(b, as_ref(b, table.defined), at).reg)
    return load_item(b, as_ref(b, table.values), at)


def as_text(b: Builder, value: Value) -> Value:
    """A value that may be a string or a number, for something that only a string can do."""
    if is_text(value):
        return value
    b.check(holds_atom(b, value))
    return Word(value.reg, value.kind & Kind.ATOM)


def spelling_of(b: Builder, text: Value) -> Value:
    """A string's code points."""
    if type(text) is Word and Kind.LONG not in text.kind:
        return Row((tabulated(b, text, ord, ord, Kind.INT),))
    if type(text) is Word:
        return tabulated(b, text, code_points, code_points, b.types.spellings())
    if not is_text(text):
        raise Refusal(f"uses {describe(text)} as a string")
    return code_points(text) if type(text) is str else text.items[0]


def allocate(b: Builder, words: Operand) -> Reg:
    """The address of so many new words in the arena."""
    if b.in_lanes:  # Not a Refusal, which a caller might catch only to translate more in vain.
        raise NotCompilable("lanes have no arena")
    b.allocates = True
    address = b.emit("get", note="arena_top")
    room = b.emit("sub", b.emit("get", note="arena_end"), address)
    b.check(b.emit("below", words, room), Fault.ROOM)
    b.effect("set", displaced(b, address, words), note="arena_top")
    return address


def is_older(b: Builder, container: Ref) -> Reg:
    """Whether a container may outlive what is allocated now."""
    if b.routines:
        lower_oldest(b, container.address)
    marks = b.arena_at_entry, b.emit("get", note="arena_floor")
    return b.emit("or", *(b.emit("lt", container.address, mark) for mark in marks))


def pin(b: Builder, container: Ref) -> None:
    """Keep all that is allocated so far, if an older container now points to some of it."""
    top, floor = (b.emit("get", note=c) for c in ("arena_top", "arena_floor"))
    b.effect("set", b.emit("select", is_older(b, container), top, floor), note="arena_floor")


def note_pointers(b: Builder, container: Ref, addresses: list[Operand], shape: Shape) -> None:
    """After a store of some words: like `pin`, but only for as long as the pointers stay."""
    slots = [at for at, leaf in zip(addresses, leaves(shape), strict=True) if type(leaf) is Region]
    if slots and (not b.has_trail or container.region.find().ordered):
        return pin(b, container)
    for slot in slots:
        older, earlier = is_older(b, container), b.emit("get", note="trail")
        entry, width = allocate(b, len(Trail)), size(container.region.find().item)
        for at, word in enumerate([earlier, container.address, slot, width]):
            b.effect("store", displaced(b, entry, at), word)
        b.effect("set", b.emit("select", older, entry, earlier), note="trail")
        b.effect("set", displaced(b, entry, b.emit("scale", older, len(Trail))), note="arena_top")
    return None


def lower_oldest(b: Builder, address: Operand) -> None:
    """Bring `Runtime.arena_oldest` down to an address."""
    oldest = b.emit("get", note="arena_oldest")
    b.effect(
        "set", b.emit("select", b.emit("lt", address, oldest), address, oldest), note="arena_oldest"
    )


def new_sequence(b: Builder, region: Region, capacity: Operand, length: Operand = 0) -> Ref:
    """A new container with room for so many items, none of which is filled in."""
    b.types.mark(region, "allocated")
    if region.find().item is None and layout_of(region) == "sequence":
        # In a register, so that a first pass does not take it to stay empty.
        return newly_made(b.emit("move", Pointer((), region)), region)
    header, words = header_words(region), scaled(b, capacity, words_each(region))
    address = allocate(b, words + header if type(words) is int else b.emit("add", words, header))
    fields = [length, displaced(b, address, header), capacity, 0, 0, capacity]
    for field, word in enumerate(fields[:header]):
        b.effect("store", displaced(b, address, field), word)
    return newly_made(address, region)


def newly_made(address: Operand, region: Region) -> Ref:
    made = Ref(address, region)
    made.is_new = True
    return made


def new_container(b: Builder, region: Region) -> Ref:
    """A new and empty set or dict."""
    b.types.mark(region, "allocated")
    box = box_of(region)
    capacity = box.words if box else 8
    table, keys = new_sequence(b, region, capacity), 0 if box else size(region.find().item)
    start = displaced(b, table.address, header_words(region) + capacity * keys)
    b.effect("clear", start, capacity * (words_each(region) - keys))
    return table


def copy_contents(b: Builder, table: Ref, source: Ref) -> None:
    """Make a set or dict a copy of another that has its capacity, word for word."""
    box = box_of(table.region)
    capacity = box.words if box else read_header(b, source, CAPACITY)
    b.types.mark(table.region, "filled")
    ends = (read_header(b, ref, ITEMS) for ref in (table, source))
    b.effect("copy", *ends, scaled(b, capacity, words_each(table.region)))
    write_header(b, table, LENGTH, read_header(b, source, LENGTH))


def build_sequence(b: Builder, region: Region, items: tuple[Value, ...]) -> Ref:
    """A new sequence of these items."""
    b.types.absorb(region, map(b.types.shape, items))
    sequence = new_sequence(b, region, len(items), len(items))
    for index, item in enumerate(items):
        store_item(b, sequence, index, item)
    return sequence


def as_ref(b: Builder, sequence: Value) -> Ref:
    """A container, constant or not, as a reference into the heap."""
    if isinstance(sequence, Ref):
        return sequence
    if type(sequence) not in STORED and type(sequence) not in b.types.instances:
        raise Refusal(f"uses {describe(sequence)} as a list")
    region = b.types.region_of(sequence)
    return Ref(Pointer(sequence, region), region)


def region_of(b: Builder, container: Value) -> Region:
    """That of a container. A region stands for itself."""
    region: Region = container if type(container) is Region else as_ref(b, container).region
    return region.find()


def settled(sequence: Ref) -> Any:
    """The constant behind a reference, if its length never changes."""
    fixed = isinstance(sequence.address, Pointer) and not sequence.region.find().resized
    return sequence.address.value if fixed else None  # type: ignore[union-attr]


def note_reading(b: Builder, container: Ref) -> None:
    """Tell whatever must know what a stretch of code reads."""
    for listener in b.unordered:
        listener.measured.add(container.region)


def read_header(b: Builder, sequence: Ref, field: int) -> Operand:
    """A sequence's LENGTH, ITEMS or CAPACITY, as a constant where it is one."""
    note_reading(b, sequence)
    constant = settled(sequence)
    region = sequence.region.find()
    if field == ITEMS and not has_items_apart(region):
        return displaced(b, sequence.address, HEADER)
    if field == LENGTH and (constant is not None or region.item is None):
        return len(constant or ())
    if field == CAPACITY and region.item is None and layout_of(region) == "sequence":
        return 0
    note = (sequence.region, None) if field == LENGTH else None
    return b.emit("load", displaced(b, sequence.address, field), note=note)


def write_header(b: Builder, sequence: Ref, field: int, word: Operand) -> None:
    note = (sequence.region, None) if field == LENGTH else None
    b.effect("store", displaced(b, sequence.address, field), word, note=note)


def item_address(b: Builder, sequence: Ref, index: Operand) -> Operand:
    words = size(sequence.region.find().item)
    return displaced(b, read_header(b, sequence, ITEMS), scaled(b, index, words))


def item_addresses(b: Builder, sequence: Ref, index: Operand) -> list[Operand]:
    """Those of each of its words."""
    first = item_address(b, sequence, index)
    return [displaced(b, first, word) for word in range(size(sequence.region.find().item))]


def load_item(b: Builder, sequence: Ref, index: Operand) -> Value:
    """The item at an index that is known to be in range."""
    item = sequence.region.find().item
    if item is None:
        raise Unreachable
    addresses = item_addresses(b, sequence, index)
    return assemble(
        [
            b.emit("load", address, note=(sequence.region, at))
            for at, address in enumerate(addresses)
        ],
        item,
    )


def store_item(b: Builder, sequence: Ref, index: Operand, value: Value) -> None:
    """Set the item at an index that is known to be in range."""
    b.types.absorb(sequence.region, [b.types.shape(value)])
    b.types.mark(sequence.region, "filled")
    item = sequence.region.find().item
    words, addresses = flatten(b, value, item), item_addresses(b, sequence, index)
    for at, (address, word) in enumerate(zip(addresses, words, strict=True)):
        b.effect("store", address, word, note=(sequence.region, at))
    note_pointers(b, sequence, addresses, item)


def mark_written(b: Builder, sequence: Ref) -> None:
    """Note a change that the user's code can see."""
    region = sequence.region.find()
    if region.type in (tuple, frozenset):
        raise b.fail()
    b.writes.append(region)
    b.types.mark(region, "written", b.line)
    b.types.mark(region, "altered", not sequence.is_new and b.line)


def checked_index(b: Builder, index: Value, length: Value) -> Operand:
    """An index counted from the front, checked."""
    if is_numpy(index) and Kind.BOOL in index.kind:
        raise Refusal("uses a NumPy bool as an index")
    i, n = as_int(b, index), as_int(b, length)
    if isinstance(i, int) and isinstance(n, int):
        return b.evaluate(range(n).__getitem__, i)  # type: ignore[no-any-return]
    if isinstance(i, int):
        i = b.emit("sub", n, -i) if i < 0 else i
    else:
        i = b.emit("offset", i, b.emit("select", b.emit("lt", i, 0), n, 0))
    b.check(b.emit("below", i, n))
    return i


def to_change(b: Builder, container: Value) -> Ref:
    """A reference to a container whose items and length are about to change."""
    ref = as_ref(b, container)
    mark_written(b, ref)
    b.types.mark(ref.region, "resized")
    return ref
