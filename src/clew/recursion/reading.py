"""Turns the words that a call has left into Python's objects, many at a time."""

from __future__ import annotations

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, compress, pairwise, repeat
from typing import Any

from clew import set_tables
from clew.compiler.heap import Format
from clew.compiler.layouts import ACTIVE, FILLED, FINGER, box_of, layout_of, words_each
from clew.compiler.shapes import (
    CAPACITY,
    FIRST_ATOM,
    ITEMS,
    LENGTH,
    Fixed,
    Region,
    RowShape,
    Shape,
    is_maybe,
    is_union,
    size,
)
from clew.compiler.values import ANYTHING, SETS, Kind
from clew.recursion.images import Image
from clew.recursion.variables import Variable

Columns = list[list[int]]  # for each word of a shape, what it is in each of some values


class Unreadable(Exception):
    """The words do not say which object Python would have made."""


def cells_of(heap: bytes, format: Format) -> Sequence[int]:
    view = memoryview(heap)
    return view.cast("q") if format.bits == 64 else format.unpack(view)


def cut(items: list[Any], lengths: Iterable[int]) -> list[list[Any]]:
    return [items[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]


class Reader:
    """An address that was in the image gives the original. Any other gives one new object."""

    def __init__(self, image: Image, cells: Sequence[int]) -> None:
        self.types, self.cells = image.types, cells
        self.objects = image.originals()
        self.steady = image.base.objects
        self.unfilled: list[tuple[Region, list[int]]] = []  # new ones, which may hold themselves

    def values(self, columns: Columns, shape: Shape, count: int) -> list[Any]:
        if shape is None or isinstance(shape, Fixed):
            return [ANYTHING if shape is None else shape.value] * count
        if isinstance(shape, Kind):
            return self.words(columns[0], shape)
        if isinstance(shape, Region):
            return self.containers(columns[0], shape.find())
        groups = cut(columns, map(size, shape.items))
        if is_maybe(shape) or is_union(shape):
            tags, options = columns[0], [iter([None] * count)] * is_maybe(shape)
            for own, item in zip(groups[1:], shape.items[1:], strict=True):
                chosen = [tag == len(options) for tag in tags]
                options.append(iter(self.some_values(own, item, chosen)))
            return [next(options[tag]) for tag in tags]
        items = [*map(self.values, groups, shape.items, repeat(count))]
        if shape.cls is str:
            return ["".join(map(chr, points)) for points in items[0]]
        rows = [*zip(*items, strict=True)] if items else [()] * count
        return rows if shape.cls is tuple else [shape.cls(*row) for row in rows]

    def some_values(self, columns: Columns, shape: Shape, chosen: list[bool]) -> list[Any]:
        return self.values([[*compress(one, chosen)] for one in columns], shape, sum(chosen))

    def words(self, words: list[int], kind: Kind) -> list[Any]:
        if kind & Kind.REAL:
            reals = array("d", array("q", words).tobytes()).tolist()
            return reals if Kind.FLOAT in kind else [x if math.isinf(x) else int(x) for x in reals]
        number: Callable[[int], Any] = bool if Kind.BOOL in kind else int
        if not kind & Kind.ATOM:
            return words if number is int else [*map(number, words)]
        atoms, end = self.types.atoms, FIRST_ATOM + len(self.types.atoms)
        return [atoms[w - FIRST_ATOM] if FIRST_ATOM <= w < end else number(w) for w in words]

    def containers(self, addresses: list[int], region: Region) -> list[Any]:
        known, steady = self.objects, self.steady
        new = [at for at in dict.fromkeys(addresses) if at not in known]
        known.update((at, steady[at]) for at in steady.keys() & new)
        if new := [at for at in new if at not in known]:
            known.update(zip(new, self.make(new, region), strict=True))
        return [*map(known.__getitem__, addresses)]

    def make(self, addresses: list[int], region: Region) -> list[Any]:
        cls: Any = region.type
        if layout_of(region) == "slots":
            return [set_tables.new(cls, table) for table in self.contents(addresses, region)]
        if cls is list and isinstance(region.item, Kind):  # which cannot hold itself
            return self.contents(addresses, region)
        if cls is tuple or cls in SETS:
            return [*map(cls, self.contents(addresses, region))]
        if cls is dict and (factories := region.factories.keys()) != {None}:
            factory, *others = factories
            if others or not callable(factory):
                raise Unreadable
            cls = partial(defaultdict, factory)
        elif cls in self.types.instances:
            cls = partial(object.__new__, cls)
        self.unfilled.append((region, addresses))
        return [cls() for _ in addresses]

    def finish(self) -> None:
        """Fill in the new objects, and last the dicts, whose keys may be among those."""
        work = [(region, at, self.contents(at, region)) for region, at in self.unfilled]
        for region, addresses, contents in sorted(work, key=lambda one: issubclass(one[0].type, dict)):
            for address, items in zip(addresses, contents, strict=True):
                refill(self.objects[address], items, region)

    def body(self, address: int, region: Region) -> Sequence[int]:
        """The words that say what a container holds."""
        cells = self.cells
        if layout_of(region) in ("bits", "slots"):
            count = cells[address + CAPACITY] * words_each(region)
        else:
            count = cells[address + LENGTH] * size(region.item)
        return cells[cells[address + ITEMS] : cells[address + ITEMS] + count]

    def contents(self, addresses: list[int], region: Region) -> list[Any]:
        """For each container a list of its items, a dict of its fields, or a set's table."""
        cells, width, words = self.cells, size(region.item), list[int]()
        lengths = [cells[at + LENGTH] for at in addresses]
        if layout_of(region) == "slots":
            return self.tables(addresses, region)
        if box := box_of(region):
            keys = (box.members(enumerate(self.body(at, region))) for at in addresses)
            words = [word for members in keys for key in members for word in key]
        else:
            for at, length in zip(addresses, lengths, strict=True):
                words += cells[(start := cells[at + ITEMS]) : start + length * width]
        columns = [words] if width == 1 else [words[at::width] for at in range(width)]
        if region.type in self.types.instances:
            return self.fields(columns, region)
        return cut(self.values(columns, region.item, sum(lengths)), lengths)

    def fields(self, columns: Columns, region: Region) -> list[dict[Any, Any]]:
        _, masks, *rest = columns
        found = [dict.fromkeys(region.by_key, ANYTHING) for _ in masks]
        groups = cut(rest, map(size, region.by_key.values()))
        for bit, (name, shape) in enumerate(region.by_key.items()):
            is_set = [bool(mask >> bit & 1) for mask in masks]
            values = self.some_values(groups[bit], shape, is_set)
            for own, value in zip(compress(found, is_set), values, strict=True):
                own[name] = value
        return found

    def tables(self, addresses: list[int], region: Region) -> list[set_tables.Saved]:
        width, words, layouts = size(region.item), list[int](), []
        for address in addresses:
            room, body = self.cells[address + CAPACITY], [*self.body(address, region)]
            codes, masks = body[room * width : room * (width + 1)], body[room * (width + 1) :]
            states = [set_tables.UNUSED] * room
            for mask, state in (FILLED, set_tables.DUMMY), (ACTIVE, set_tables.ACTIVE):
                for at in range(room):
                    if masks[at // 64 * 2 + mask] >> at % 64 & 1:
                        states[at] = state
                        words += body[at * width : (at + 1) * width] if mask == ACTIVE else ()
            layouts.append((states, codes, self.cells[address + FINGER]))
        count = sum(self.cells[at + LENGTH] for at in addresses)
        keys = iter(self.values([words[at::width] for at in range(width)], region.item, count))
        return [
            set_tables.tabled(
                [(s, c, s == set_tables.ACTIVE and next(keys)) for s, c in zip(states, codes, strict=True)], finger
            )
            for states, codes, finger in layouts
        ]


def refill(target: Any, contents: Any, region: Region) -> None:
    """Give a container or object what `Reader.contents` has found for it."""
    if type(contents) is dict:
        for name, value in contents.items():
            Variable(target, name).set(value)
    elif type(contents) is set_tables.Saved:
        set_tables.restore(target, contents)
    elif region.type is list:
        target[:] = contents
    elif isinstance(target, dict):
        if [*target] != [key for key, _ in contents[: len(target)]]:
            target.clear()  # but only then, since a caller may be looping over it
        for key, value in contents:
            target[key] = value
    else:
        target.clear()
        (target.update if region.type is set else target.extend)(contents)
