"""Sequences in the heap. Each has a header of three words: length, address of items, capacity."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from clew.compiler.facts import Facts
from clew.compiler.ir import Fault, Operand, Pointer, Reg
from clew.compiler.scalars import Scalars
from clew.compiler.shapes import FIRST_ATOM, Region, RowShape, Shape, regions, size
from clew.compiler.values import (
    ANYTHING,
    DICTS,
    SETS,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Row,
    Symbolic,
    Unreachable,
    Value,
    Word,
    code_points,
    describe,
    is_text,
)

LENGTH, ITEMS, CAPACITY, HEADER = range(4)


class Memory(Scalars):
    """New sequences come from an arena, which the walker takes back as it backtracks."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.arena_at_entry = self.emit("get", note="arena_top")
        self.writes: list[Region] = []

    def offset(self, base: Operand, words: Operand) -> Operand:
        return self.emit("offset", base, words) if words != 0 else base

    def scaled(self, count: Operand, words: int) -> Operand:
        if isinstance(count, int):
            return count * words
        return count if words == 1 else self.emit("mul", count, words)

    def flatten(self, value: Value, shape: Shape) -> list[Operand]:
        if value is ANYTHING or not isinstance(value, Symbolic):
            return self.facts.words(value, shape)
        if isinstance(shape, Kind):
            assert isinstance(value, Word)
            if shape is not value.kind and shape & Kind.REAL:
                return [self.real(value)]
            if shape is not value.kind and shape & Kind.ATOM and not value.kind & Kind.ATOM:
                self.refuse_atom(value)
            return [value.reg]
        if isinstance(shape, Region):
            sequence = self.build(shape, value.items) if type(value) is Row else self.ref(value)
            return [sequence.address]
        assert isinstance(shape, RowShape)
        if type(value) is Maybe:
            return [value.tag, *self.flatten(value.options[1], shape.items[1])]
        if shape.cls in (Maybe, str):
            items = (True, value) if shape.cls is Maybe else (self.code_points(value),)
        else:
            assert type(value) is Row
            items = value.items
        pairs = zip(items, shape.items, strict=True)
        return [word for item, inner in pairs for word in self.flatten(item, inner)]

    def tabulated(
        self, atom: Word, key: Hashable, function: Callable[[Any], Any], item: Shape = None
    ) -> Value:
        """What a function gives for an atom, from a table of its answers for all of them."""
        if not atom.kind & Kind.ATOM:
            raise self.fail()
        table = self.facts.table(key, function, item)
        self.check(self.holds_atom(atom))
        at = self.offset(atom.reg, -FIRST_ATOM)
        self.check(self.peek(self.ref(table.defined), at).reg)
        return self.peek(self.ref(table.values), at)

    def code_points(self, text: Value) -> Value:
        if type(text) is Word:
            return self.tabulated(text, code_points, code_points, self.facts.spellings())
        if not is_text(text):
            raise Refusal(f"uses {describe(text)} as a string")
        return code_points(text) if type(text) is str else text.items[0]

    def allocate(self, words: Operand) -> Reg:
        address = self.emit("get", note="arena_top")
        room = self.emit("sub", self.emit("get", note="arena_end"), address)
        self.check(self.emit("below", words, room), Fault.ROOM)
        self.effect("set", self.offset(address, words), note="arena_top")
        return address

    def pin(self, container: Ref) -> None:
        """Keep all that is allocated so far, if an older container now points to some of it."""
        top, floor = (self.emit("get", note=c) for c in ("arena_top", "arena_floor"))
        ages = (self.emit("lt", container.address, mark) for mark in (self.arena_at_entry, floor))
        older = self.emit("or", *ages)
        self.effect("set", self.emit("select", older, top, floor), note="arena_floor")

    def new(self, region: Region, capacity: Operand, length: Operand = 0) -> Ref:
        if region.find().item is None:
            # In a register, so that a first pass does not take it to stay empty.
            return Ref(self.emit("move", Pointer((), region)), region)
        self.facts.changed |= region.find().order_used and not region.find().allocated
        region.find().allocated = True
        words = self.scaled(capacity, size(region.find().item))
        address = self.allocate(self.emit("add", words, HEADER))
        for field, word in enumerate([length, self.offset(address, HEADER), capacity]):
            self.effect("store", self.offset(address, field), word)
        return Ref(address, region)

    def build(self, region: Region, items: tuple[Value, ...]) -> Ref:
        self.facts.absorb(region, map(self.facts.shape, items))
        sequence = self.new(region, len(items), len(items))
        for index, item in enumerate(items):
            self.poke(sequence, index, item)
        return sequence

    def ref(self, sequence: Value) -> Ref:
        if isinstance(sequence, Ref):
            return sequence
        if type(sequence) not in (list, tuple, *SETS, *DICTS):
            raise Refusal(f"uses {describe(sequence)} as a list")
        region = self.facts.region_of(sequence)
        return Ref(Pointer(sequence, region), region)

    def settled(self, sequence: Ref) -> Any:
        """The constant behind a reference, if its length never changes."""
        fixed = isinstance(sequence.address, Pointer) and not sequence.region.find().resized
        return sequence.address.value if fixed else None  # type: ignore[union-attr]

    def header(self, sequence: Ref, field: int) -> Operand:
        constant = self.settled(sequence)
        if field == ITEMS and not sequence.region.find().resized:
            return self.offset(sequence.address, HEADER)
        if field != ITEMS and (constant is not None or sequence.region.find().item is None):
            return len(constant or ())
        note = (sequence.region, None) if field == LENGTH else None
        return self.emit("load", self.offset(sequence.address, field), note=note)

    def item_addresses(self, sequence: Ref, index: Operand) -> list[Operand]:
        words = size(sequence.region.find().item)
        first = self.offset(self.header(sequence, ITEMS), self.scaled(index, words))
        return [self.offset(first, word) for word in range(words)]

    def peek(self, sequence: Ref, index: Operand) -> Value:
        """The item at an index that is known to be in range."""
        item = sequence.region.find().item
        if item is None:
            raise Unreachable
        addresses = self.item_addresses(sequence, index)
        return self.assemble(
            [
                self.emit("load", address, note=(sequence.region, at))
                for at, address in enumerate(addresses)
            ],
            item,
        )

    def poke(self, sequence: Ref, index: Operand, value: Value) -> None:
        self.facts.absorb(sequence.region, [self.facts.shape(value)])
        sequence.region.find().filled = True
        item = sequence.region.find().item
        words = self.flatten(value, item)
        for address, word in zip(self.item_addresses(sequence, index), words, strict=True):
            self.effect("store", address, word)
        if regions(item):
            self.pin(sequence)

    def mark_written(self, sequence: Ref) -> None:
        region = sequence.region.find()
        if region.type in (tuple, frozenset):
            raise self.fail()
        self.writes.append(region)
        self.facts.changed |= not region.written
        region.written = region.written or self.line

    def mark_resized(self, sequence: Ref) -> None:
        region = sequence.region.find()
        self.facts.changed |= not region.resized
        region.resized = True
