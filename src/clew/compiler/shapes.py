"""Shapes say how values lie in words."""

from __future__ import annotations

import dataclasses
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from clew.compiler.ir import Line, Reg
from clew.compiler.values import DICTS, SETS, Kind, Maybe, Refusal, Union, Word, describe

LENGTH, ITEMS, CAPACITY, HEADER = range(4)  # the words before a sequence's items, and their number
OPAQUE = -1  # in a load's note: a word that is not part of an item
LONGEST_ROW = 16  # a longer constant tuple lives in the heap
FIRST_ATOM, ATOMS = (1 << 31) - (1 << 22), 1 << 22


class RowShape(NamedTuple):
    """A tuple or record: the words of its items, one after another."""

    items: tuple[Shape, ...]
    cls: type


LETTER = RowShape((RowShape((Kind.INT,), tuple),), str)  # a string as its one code point


class Fixed(NamedTuple):
    """Always the same object, so it needs no words."""

    value: Any


@dataclass(eq=False, frozen=True, repr=False)
class Region:
    """Heap sequences that may stand in for each other, and so share a layout (a union-find set).

    What is known of them changes only through `TypeState.learn`.
    """

    type: type
    parent: Region | None = None  # that it has been merged into
    item: Shape = None  # None while nothing is known to be put in
    # For a dict: the shape of what is put under each constant string, and under None any other key
    by_key: dict[str | None, Shape] = dataclasses.field(default_factory=dict)
    # and what makes a missing value: None for a plain dict, NotImplemented for an OrderedDict
    factories: dict[Any, bool] = dataclasses.field(default_factory=dict)
    # Each of the rest is set at most once:
    written: Line | None = None
    altered: Line | None = None  # likewise, one that the same step may not have made
    resized: bool = False  # or for another reason its items need not follow its header
    shuffled: bool = False  # see `Bag`
    allocated: bool = False  # by compiled code, so that not all are known in advance
    filled: bool = False  # likewise their items
    lasting: bool = False  # holds data that was there before the search
    borrowed: bool = False  # holds data that is not the problem's own
    flaw: str | None = None  # why no layout covers its items
    relied_on: bool = False  # code has been written for its layout
    several: bool = False  # holds more than one that was there before the search
    narrowed: bool = False  # code has been written for `by_key`
    # These decide the layout of sets and dicts:
    order_used: bool = False  # code has been written for a set's being in Python's order
    ordered: bool = False  # and for its staying so as it changes
    scanned: bool = False  # some code goes through a whole set
    outsized: bool = False  # holds a key that a small bit set has no room for
    hashed: bool = False  # no bit set will do
    spelled: bool = False  # strings are hashed by their letters, since hooks build some keys

    def __repr__(self) -> str:
        return self.type.__name__

    def find(self) -> Region:
        """The region that stands for all that this one has been merged with."""
        while self.parent:
            self = self.parent
        return self

    def rely_on(self) -> None:
        """Note that code is being written for its layout, which outdates no other code."""
        vars(root := self.find())["relied_on"] = True
        if root.flaw:
            raise Refusal(root.flaw)

    def depends_on(self, fact: str) -> bool:
        """Whether code that is already written may assume that a fact is not so."""
        if fact in ("filled", "lasting", "borrowed", "relied_on", "narrowed", "altered"):
            return False
        if fact in ("allocated", "several", "order_used", "scanned", "outsized"):
            return self.relied_on and self.type in SETS
        return fact in ("written", "resized", "shuffled") or self.relied_on


REGION_FACTS = [field.name for field in dataclasses.fields(Region)][5:]
Shape = Kind | RowShape | Fixed | Region | None


def size(shape: Shape) -> int:
    """How many words a value takes."""
    if isinstance(shape, RowShape):
        return sum(map(size, shape.items))
    return int(isinstance(shape, Kind | Region))


def leaves(shape: Shape) -> list[Shape]:
    """The shape of each word."""
    if isinstance(shape, RowShape):
        return [leaf for item in shape.items for leaf in leaves(item)]
    return [shape] * size(shape)


def parts(shape: Shape, seen: set[Region] | None = None) -> Iterator[Shape]:
    """A shape and all that it holds or points to."""
    seen = set() if seen is None else seen
    if isinstance(shape, Region):
        shape = shape.find()
        if shape in seen:
            return
        seen.add(shape)
        yield from parts(shape.item, seen)
    elif isinstance(shape, RowShape):
        for item in shape.items:
            yield from parts(item, seen)
    yield shape


def regions(shape: Shape) -> set[Region]:
    return {part for part in parts(shape) if isinstance(part, Region)}


def is_maybe(shape: Shape) -> bool:
    """Whether it is a truth value, then the words of a value or else zeros for None."""
    return isinstance(shape, RowShape) and shape.cls is Maybe


def is_union(shape: Shape) -> bool:
    """Whether it is a tag, then the words of each type that a value may have, or else zeros."""
    return isinstance(shape, RowShape) and shape.cls is Union


def alternatives(shape: Any) -> tuple[Shape, ...]:
    return shape.items[1:] if is_union(shape) else (shape,)


def is_string(shape: Any) -> bool:
    """Whether it is a word that holds nothing but strings that are atoms."""
    return shape is Kind.TEXT or shape is Kind.STRING


def go_together(shape: Any, other: Any) -> bool:
    """Whether two shapes can be made one without a tag."""
    if isinstance(shape, Kind) and isinstance(other, Kind):
        return not ((shape | other) & Kind.REAL and (shape | other) & Kind.ATOM)
    if isinstance(shape, Fixed) and isinstance(other, Fixed):
        return shape.value is other.value
    classes = [
        one.type if type(one) is Region else one.cls if type(one) is RowShape else one
        for one in (shape, other)
    ]
    return classes[0] is classes[1] or (any(map(is_string, classes)) and str in classes)


def branch_of(union: RowShape, shape: Shape) -> int:
    """Which of a union's alternatives takes values of a shape that it covers."""
    for at, other in enumerate(alternatives(union)):
        if shape in other if type(shape) is type(other) is Kind else go_together(shape, other):
            return at
    raise Refusal(f"keeps {describe_shape(shape)} in one place with other types")


def nesting(shape: Shape) -> int:
    """How many tags lie one inside another."""
    if not isinstance(shape, RowShape):
        return 0
    return (shape.cls in (Maybe, Union)) + max(map(nesting, shape.items), default=0)


def is_portable(shape: Shape) -> bool:
    """Whether a value that is read back from these words can stand in for the original."""
    if isinstance(shape, Kind):
        numbers = sum(bool(shape & kind) for kind in (Kind.INT, Kind.BOOL, Kind.REAL))
        return numbers < 2 and not shape & (Kind.OBJECT | Kind.CUSTOM | Kind.NUMPY)
    if isinstance(shape, Region):
        return shape.type in (list, tuple) and not (shape.written or shape.shuffled)
    return not isinstance(shape, Fixed)


def is_original(region: Region) -> bool:
    """Whether its containers were all there before the search, and no copy would do for one."""
    region = region.find()
    is_value = region.type is tuple or all(map(is_portable, parts(region)))
    return not (region.allocated or is_value)


def is_mutable(shape: Shape) -> bool:
    if isinstance(shape, Region):
        return shape.type not in (tuple, frozenset)
    return isinstance(shape, RowShape) and shape.cls.__hash__ is None


def describe_shape(shape: Shape) -> str:
    if isinstance(shape, Kind | Fixed):
        return describe(Word(Reg(), shape) if isinstance(shape, Kind) else shape.value)
    return f"a {(shape.type if isinstance(shape, Region) else shape.cls).__name__}"  # type: ignore[union-attr]


def covers(shape: Shape, other: Shape) -> bool:
    """Whether all that one shape holds fits the words of another, with nothing in the heap."""
    if isinstance(shape, RowShape) and isinstance(other, RowShape):
        alike = shape.cls is other.cls and len(shape.items) == len(other.items)
        return alike and all(map(covers, shape.items, other.items))
    return isinstance(shape, Kind) and isinstance(other, Kind) and other in shape


def is_same(shape: Shape, other: Shape) -> bool:
    """Whether words that are copied from one shape mean the same in another."""
    if isinstance(shape, RowShape) and isinstance(other, RowShape):
        alike = shape.cls is other.cls and len(shape.items) == len(other.items)
        return alike and all(map(is_same, shape.items, other.items))
    if isinstance(shape, Region) and isinstance(other, Region):
        return shape.find() is other.find()
    if isinstance(shape, Fixed) and isinstance(other, Fixed):
        return shape.value is other.value
    return shape is other


def items_of(container: Any) -> Any:
    return container.items() if type(container) in DICTS else container


def float_bits(number: float) -> int:
    if type(number) is not float and (abs(number) > 1 << 1000 or float(number) != number):
        raise Refusal(f"mixes floats with {number}, which no float equals")
    return struct.unpack("q", struct.pack("d", number))[0]  # type: ignore[no-any-return]
