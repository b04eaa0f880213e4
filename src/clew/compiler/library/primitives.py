"""What the library is written in, beyond ordinary Python.

Inlined code calls a primitive without its first argument, and the translator supplies that.
"""

from __future__ import annotations

import sys
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import has_unknown_order, sequence_type
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.memory import (
    allocate,
    as_ref,
    copy_contents,
    displaced,
    item_address,
    load_item,
    new_container,
    new_sequence,
    note_reading,
    pin,
    read_header,
    region_of,
    scaled,
    spelling_of,
    store_item,
    tabulated,
    to_change,
    write_header,
)
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int, as_value, holds_atom, kind_of
from clew.compiler.ir import Fault
from clew.compiler.layouts import box_of, layout_of, signed, words_each
from clew.compiler.shapes import (
    CAPACITY,
    ITEMS,
    LENGTH,
    OPAQUE,
    Region,
    is_same,
    size,
)
from clew.compiler.values import (
    Either,
    Kind,
    Ref,
    Refusal,
    Row,
    Stream,
    Value,
    View,
    Word,
    describe,
    is_number,
    is_real,
)

# These are handled where the front end has what they need.


def require(condition: Any, fault: Fault = Fault.RAISES) -> None:
    """Fault unless a condition holds."""


def position(table: Any, key: Any) -> Any:
    """Where a key is in a set or dict, or -1."""


def value_at(table: Any, at: int, key: Any) -> Any:
    """A dict's value at the `position` of a key."""


def members(items: Any) -> Any:
    """A set's members, in no particular order."""


def require_hashable(key: Any) -> None:
    """Refuse what cannot be a key."""


def indexable(items: Any) -> Any:
    """The same items, to be taken by index."""


def any_order(items: Any, ranking: bool = False) -> Any:
    """The same items, for a loop in which their order does not matter."""


# These are the front end's own functions, under the library's names for them.

code_points_of = primitive(spelling_of)
empty = primitive(new_container)
changing = primitive(to_change)  # declares a change that the user's code can see


# Numbers and strings


@primitive
def poll(b: Builder) -> None:
    """Fault if another thread has asked for a halt."""
    b.poll()


@primitive
def lowest_bit(b: Builder, mask: Value) -> Word:
    """`mask & -mask`"""
    return Word(b.emit("lowbit", as_int(b, mask)))


@primitive
def count_bits(b: Builder, name: str, x: Value) -> Value:
    """The operation `popcount`, `bitlength` or `lowindex`, of a number from 0 up."""
    if isinstance(x, int) and name != "lowindex":
        return x.bit_count() if name == "popcount" else x.bit_length()
    return Word(b.emit(name, as_int(b, x)))


@primitive
def plus(b: Builder, x: Value, y: Value) -> Word:
    """A sum that is known to fit, as that of an address and an index."""
    return Word(b.emit("offset", as_int(b, x), as_int(b, y)))


@primitive
def wrapping(b: Builder, name: str, x: Value, y: Value = 0) -> Word:
    """The LLVM instruction of that name, on 64 bits."""
    operands = (signed(v) if type(v) is int else as_int(b, v) for v in (x, y))
    return Word(b.emit("wrap", *operands, note=name))


@primitive
def may_be_real(b: Builder, value: Value) -> bool:
    """Whether a number may be a float."""
    return is_real(value)


@primitive
def is_compensated(b: Builder, total: Value, item: Value) -> bool:
    """Whether `sum` keeps track of its rounding errors, as it does for floats from 3.12 on."""
    floats = [v for v in (total, item) if is_real(v) and Kind.FLOAT in kind_of(b, v)]
    if (
        floats
        and sys.version_info >= (3, 12)
        and not (is_number(item) and kind_of(b, item) in Kind.REAL)
    ):
        raise Refusal("sums a mixture of ints and floats")
    return bool(floats) and sys.version_info >= (3, 12)


@primitive
def is_atom_word(b: Builder, value: Word) -> Word:
    return Word(holds_atom(b, value), Kind.BOOL)


@primitive
def atom_fits(b: Builder, atom: Word, classes: Any) -> Value:
    """`isinstance`, of an atom."""
    return tabulated(b, atom, (isinstance, classes), lambda one: isinstance(one, classes))


@primitive
def spelled(b: Builder, code_points: Value) -> Row:
    """The string that has these code points."""
    return Row((code_points,), str)


@primitive
def letter(b: Builder, code_point: Value) -> Value:
    """`chr`, of a number that comes from a string."""
    return chr(code_point) if type(code_point) is int else Row((Row((code_point,)),), str)


# Containers


@primitive
def type_of(b: Builder, container: Value) -> type | None:
    return sequence_type(container)


@primitive
@by_cases
def call_by_cases(b: Builder, function: Value, *args: Value) -> Value:
    """Call a function once for each type that its arguments may have."""
    return b.call(function, *args)


@primitive
def view(b: Builder, table: Value, part: str) -> View:
    """A dict's "keys", "values" or "items" as a view."""
    return View(table, part)


@primitive
def address_of(b: Builder, sequence: Value) -> Word:
    return Word(b.emit("move", as_ref(b, sequence).address))


@primitive
def new(b: Builder, cls: type, capacity: Value) -> Ref:
    """An empty sequence."""
    return new_sequence(b, b.types.region(b.site, cls), as_int(b, capacity))


@primitive
def region_here(b: Builder, cls: type) -> Region:
    """Where the containers belong that are made at this place in the code."""
    region = b.types.region(b.site, cls)
    b.types.mark(region, "allocated")
    return region


@primitive
def is_alike(b: Builder, region: Region, container: Value) -> bool:
    """Whether a container can be copied word for word to a region, which is to take its items."""
    source = region_of(b, container)
    b.types.absorb(region, [source.item])
    b.types.mark(region, "spelled", source.spelled)
    region = region.find()
    region.rely_on()
    laid_alike = all(fact(region) == fact(source) for fact in (layout_of, box_of))
    return laid_alike and region.spelled == source.spelled and is_same(region.item, source.item)


@primitive
def duplicate(b: Builder, like: Value, table: Value) -> Ref:
    """A copy of a set or dict, in a region or that of another container."""
    region = region_of(b, like)
    box, source = box_of(region), as_ref(b, table)
    result = new_sequence(b, region, box.words if box else read_header(b, source, CAPACITY))
    copy_contents(b, result, source)
    return result


@primitive
def copy_words(b: Builder, table: Value, source: Value) -> None:
    """Fill a table from one that has its layout and capacity."""
    copy_contents(b, as_ref(b, table), as_ref(b, source))
    pin(b, as_ref(b, table))


@primitive
def word_at(b: Builder, container: Value, address: Value) -> Word:
    """One of a container's words that is not part of an item."""
    note_reading(b, ref := as_ref(b, container))
    return Word(b.emit("load", as_int(b, address), note=(ref.region, OPAQUE)))


@primitive
def set_word(b: Builder, address: Value, word: Value) -> None:
    b.effect("store", as_int(b, address), as_int(b, word))


@primitive
def clear_words(b: Builder, address: Value, count: Value) -> None:
    b.effect("clear", as_int(b, address), as_int(b, count))


@primitive
def peek(b: Builder, sequence: Value, index: Value) -> Value:
    """The item at an index, unchecked."""
    return load_item(b, as_ref(b, sequence), as_int(b, index))


@primitive
def poke(b: Builder, sequence: Value, index: Value, item: Value) -> None:
    """Set the item at an index, unchecked."""
    store_item(b, as_ref(b, sequence), as_int(b, index), item)


@primitive
def add(b: Builder, sequence: Value, item: Value) -> None:
    """Append, where there is room."""
    ref = as_ref(b, sequence)
    length = read_header(b, ref, LENGTH)
    store_item(b, ref, length, item)
    write_header(b, ref, LENGTH, displaced(b, length, 1))


@primitive
def copied(b: Builder, result: Ref, items: Value, first: Value, count: Value) -> bool:
    """Append a stretch of items word for word, if they lie in the heap as the result's do."""
    if not (type(items) is Ref and is_alike(b, result.region, items)):
        return False
    b.types.mark(result.region, "filled")
    length, width = read_header(b, result, LENGTH), size(result.region.find().item)
    ends = item_address(b, result, length), item_address(b, items, as_int(b, first))
    b.effect("copy", *ends, scaled(b, as_int(b, count), width))
    set_length(b, result, plus(b, as_value(length), count))
    return True


@primitive
def window(b: Builder, items: Value, first: Value, count: Value) -> Ref:
    """A new tuple that has a stretch of another's items."""
    source = as_ref(b, items)
    b.types.mark(source.region, "resized")
    result = new_sequence(b, source.region, 0, as_int(b, count))
    if source.region.find().item is not None:
        start = item_address(b, source, as_int(b, first))
        write_header(b, result, ITEMS, start)
    return result


@primitive
def capacity(b: Builder, sequence: Value) -> Value:
    return as_value(read_header(b, as_ref(b, sequence), CAPACITY))


@primitive
def set_length(b: Builder, sequence: Value, length: Value) -> None:
    write_header(b, as_ref(b, sequence), LENGTH, as_int(b, length))


@primitive
def relocate(b: Builder, sequence: Value, capacity: Value) -> None:
    """Move a sequence's items to where they have more room."""
    ref, room = as_ref(b, sequence), as_int(b, capacity)
    b.types.mark(ref.region, "resized")
    words = size(ref.region.find().item)
    items = allocate(b, scaled(b, room, words_each(ref.region)))
    b.effect(
        "copy", items, read_header(b, ref, ITEMS), scaled(b, read_header(b, ref, LENGTH), words)
    )
    write_header(b, ref, ITEMS, items)
    write_header(b, ref, CAPACITY, room)
    pin(b, ref)


@primitive
def is_stream(b: Builder, items: Value) -> bool:
    """Whether items are made as they are asked for."""
    if isinstance(items, Either):
        raise Refusal(f"extends a list with {describe(items)}")
    return isinstance(items, Stream)


@primitive
def is_shuffled(b: Builder, items: Value) -> bool:
    """Whether only `any_order` can loop over some items."""
    return bool(items.any_order) if type(items) is Stream else has_unknown_order(b, items)


@primitive
def shuffled(b: Builder, items: Ref) -> Ref:
    """The same list, as a `Bag`."""
    b.types.mark(items.region, "shuffled")
    return items
