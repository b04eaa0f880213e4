"""Shapes say how values lie in words. Facts are the shapes learned so far, which only widen."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from clew.engine.compiler.ir import Line, Operand, Pointer
from clew.engine.compiler.values import (
    ANYTHING,
    Kind,
    Ref,
    Refusal,
    Symbolic,
    Value,
    Word,
    as_row,
    describe,
    is_atom,
)

LONGEST_ROW = 16  # a longer constant tuple lives in the heap
FIRST_ATOM, ATOMS = (1 << 31) - (1 << 22), 1 << 22
PLAIN_KINDS = {int: Kind.INT, bool: Kind.BOOL}


class RowShape(NamedTuple):
    items: tuple[Shape, ...]
    cls: type


class Fixed(NamedTuple):
    """Always the same object, so it needs no words."""

    value: Any


class Region:
    """Heap sequences that may stand in for each other, and so share a layout (a union-find set)."""

    def __init__(self, type: type) -> None:
        self.type = type
        self.parent = self
        self.item: Shape = None  # None while nothing is known to be put in
        self.written: Line | None = None
        self.resized = False
        self.allocated = self.filled = False  # by compiled code, so not all known in advance
        self.relied_on = False  # code has been written for its layout
        self.lasting = False  # holds data that was there before the search
        self.borrowed = False  # holds data that the private copy does not own
        self.flaw: str | None = None  # why no layout covers its items

    def find(self) -> Region:
        while self.parent is not self.parent.parent:
            self.parent = self.parent.parent
        return self.parent

    def rely_on(self) -> None:
        self.find().relied_on = True
        if flaw := self.find().flaw:
            raise Refusal(flaw)


Shape = Kind | RowShape | Fixed | Region | None


def size(shape: Shape) -> int:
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


class Facts:
    """Code is translated again and again, until one pass leaves these unchanged."""

    def __init__(self, owned: set[int]) -> None:
        self.owned = owned  # ids of the objects in the private copy
        self.changed = False
        self.sites: dict[Hashable, Region] = {}
        self.constants: dict[int, tuple[Any, Region]] = {}
        self.fields: dict[tuple[int, str], list[Any]] = {}  # assigned attributes, boxed
        self.atoms: dict[Any, int] = {None: FIRST_ATOM, "": FIRST_ATOM + 1}
        self.named: dict[str, Shape] = {}
        self.varying: set[Hashable] = set()  # loop variables, remembered to save a trial

    def region(self, site: Hashable, type: type) -> Region:
        if (site, type) not in self.sites:
            self.sites[site, type] = Region(type)
        return self.sites[site, type].find()

    def region_of(self, sequence: Any) -> Region:
        """Where a constant list, set or tuple belongs."""
        if id(sequence) in self.constants:
            return self.constants[id(sequence)][1].find()
        try:  # A tuple that a hook computes is a new object in each pass.
            region = self.region(sequence, tuple)
        except TypeError:
            region = Region(type(sequence))
            region.lasting = True
            region.borrowed = region.type is not tuple and id(sequence) not in self.owned
        self.constants[id(sequence)] = sequence, region
        types = set(map(type, sequence))
        if types <= PLAIN_KINDS.keys():
            self.absorb(region, [PLAIN_KINDS[cls] for cls in types])
        else:
            self.absorb(region, map(self.shape, sequence))
        return region.find()

    def shape(self, value: Value) -> Shape:
        cls = type(value)
        if cls in PLAIN_KINDS:
            return PLAIN_KINDS[cls]
        if isinstance(value, Word):
            return value.kind
        if isinstance(value, Ref):
            return value.region  # type: ignore[no-any-return]
        if cls in (list, set) or (cls is tuple and len(value) > LONGEST_ROW):
            return self.region_of(value)
        if row := as_row(value):
            return RowShape(tuple(map(self.shape, row.items)), row.cls)
        if value is ANYTHING:
            return None
        if isinstance(value, Symbolic):
            raise Refusal(f"stores {describe(value)}")
        return Kind.ATOM if is_atom(value) else Fixed(value)

    def absorb(self, region: Region, shapes: Iterable[Shape]) -> None:
        try:
            for shape in shapes:
                old = region.find().item
                new = self.unify(old, shape, region.find())
                if new is not old:
                    region.find().item = new
                    self.changed |= region.find().relied_on
        except Refusal as refusal:  # A caller may carry on, but never with this region.
            self.changed |= region.find().relied_on and not region.find().flaw
            region.find().flaw = str(refusal)
            raise

    def widen(self, name: str, value: Value) -> Shape:
        """Make the shape of that name cover a value."""
        old = self.named.get(name)
        new = self.named[name] = self.unify(old, self.shape(value), name)
        self.changed |= old is not None and new is not old
        return new

    def unify(self, old: Shape, new: Shape, site: Hashable) -> Shape:
        """The least shape that covers both, which is `old` itself if that will do."""
        if old is None or new is None or old is new:
            return new if old is None else old
        if isinstance(old, Kind) and isinstance(new, Kind):
            return old | new
        if isinstance(old, Fixed) and isinstance(new, Fixed) and old.value is new.value:
            return old
        if isinstance(old, Region) and isinstance(new, Region) and old.type is new.type:
            self.merge(old.find(), new.find())
            return old
        if isinstance(old, RowShape) and isinstance(new, RowShape):
            if old.cls is new.cls and len(old.items) == len(new.items):
                pairs = enumerate(zip(old.items, new.items, strict=True))
                items = tuple(self.unify(a, b, (site, i)) for i, (a, b) in pairs)
                same = all(a is b for a, b in zip(items, old.items, strict=True))
                return old if same else RowShape(items, old.cls)
            if old.cls is new.cls is tuple:
                region = self.region(site, tuple)
                self.absorb(region, old.items + new.items)
                return region
        for one, other in (old, new), (new, old):
            mixed = isinstance(one, Region) and isinstance(other, RowShape)
            if mixed and one.type is other.cls is tuple:  # type: ignore[union-attr]
                self.absorb(one, other.items)  # type: ignore[arg-type, union-attr]
                return one
        if isinstance(old, Fixed) or isinstance(new, Fixed):
            odd = old if isinstance(old, Fixed) else new
            raise Refusal(f"needs {describe(odd.value)} as a variable")  # type: ignore[union-attr]
        raise Refusal("keeps values of different types in one place")

    def merge(self, kept: Region, gone: Region) -> None:
        if kept is not gone:
            gone.parent = kept
            kept.relied_on |= gone.relied_on
            kept.written = kept.written or gone.written
            kept.flaw = kept.flaw or gone.flaw
            kept.allocated |= gone.allocated
            kept.filled |= gone.filled
            kept.resized |= gone.resized
            kept.lasting |= gone.lasting
            kept.borrowed |= gone.borrowed
            self.changed |= kept.relied_on
            self.absorb(kept, [gone.item])

    def words(self, value: Any, shape: Shape) -> list[Operand]:
        """A constant, laid out in a shape that covers it."""
        if isinstance(shape, Region):
            return [Pointer(value, shape)]
        if isinstance(shape, RowShape):
            row = as_row(value)
            assert row
            pairs = zip(row.items, shape.items, strict=True)
            return [word for item, inner in pairs for word in self.words(item, inner)]
        if not isinstance(shape, Kind):
            return []
        if type(value) not in PLAIN_KINDS:
            return [self.atoms.setdefault(value, FIRST_ATOM + len(self.atoms))]
        if Kind.ATOM in shape and 0 <= value - FIRST_ATOM < ATOMS:
            raise Refusal(f"mixes {value} with None or strings")
        return [int(value)]
