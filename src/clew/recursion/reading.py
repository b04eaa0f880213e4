"""Turns the words that a call has left into Python's objects, many at a time."""

from __future__ import annotations

import math
from array import array
from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, compress, count, pairwise, repeat
from typing import Any

from clew import set_tables
from clew.compiler.layouts import ACTIVE, FILLED, FINGER, box_of, layout_of
from clew.compiler.shapes import (
    CAPACITY,
    FIRST_ATOM,
    ITEMS,
    LENGTH,
    Fixed,
    Region,
    Shape,
    is_maybe,
    is_union,
    regions,
    size,
)
from clew.compiler.values import ANYTHING, SETS, Kind
from clew.recursion.cells import Objects, Words, body, gathered
from clew.recursion.images import Image
from clew.recursion.variables import Variable

UTF_32 = "utf-32-le", "surrogatepass"
ONES = bytes.maketrans(b"01", b"\0\1")
Columns = list[Words]  # for each word of a shape, what it is in each of some values


class Unreadable(Exception):
    """The words do not say which object Python would have made."""


def cut(items: Any, lengths: Iterable[int]) -> list[Any]:
    return [items[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]


class Reader:
    """An address that was in the image gives the original. Any other gives one new object."""

    def __init__(self, image: Image, cells: Words) -> None:
        self.types, self.cells = image.types, cells
        originals = ChainMap(image.originals(), image.base.objects)
        self.objects = Objects(cells, originals.get, image.origin + len(image.words))
        self.texts = Objects(cells, lambda address: None, 0)
        self.unfilled: list[tuple[Region, Words, list[Any]]] = []  # which may hold themselves

    def values(self, columns: Columns, shape: Shape, total: int) -> list[Any]:
        if shape is None or isinstance(shape, Fixed):
            return [ANYTHING if shape is None else shape.value] * total
        if isinstance(shape, Kind):
            return self.words(columns[0], shape)
        if isinstance(shape, Region):
            region = shape.find()
            return self.objects.at(columns[0], region, partial(self.make, region=region))
        if shape.cls is str and isinstance(shape.items[0], Region):
            return self.texts.at(columns[0], str, self.spell)
        groups = cut(columns, map(size, shape.items))
        if is_maybe(shape) or is_union(shape):
            tags, options = columns[0], [iter([None] * total)] * is_maybe(shape)
            for own, item in zip(groups[1:], shape.items[1:], strict=True):
                chosen = [tag == len(options) for tag in tags]
                options.append(iter(self.some_values(own, item, chosen)))
            return [next(options[tag]) for tag in tags]
        items = [*map(self.values, groups, shape.items, repeat(total))]
        if shape.cls is str:
            return ["".join(map(chr, points)) for points in items[0]]
        rows = [*zip(*items, strict=True)] if items else [()] * total
        return rows if shape.cls is tuple else [shape.cls(*row) for row in rows]

    def some_values(self, columns: Columns, shape: Shape, chosen: list[bool]) -> list[Any]:
        return self.values([[*compress(one, chosen)] for one in columns], shape, sum(chosen))

    def words(self, words: Words, kind: Kind) -> list[Any]:
        if kind & Kind.REAL:
            reals = array("d", array("q", words).tobytes()).tolist()
            return reals if Kind.FLOAT in kind else [x if math.isinf(x) else int(x) for x in reals]
        number: Callable[[int], Any] = bool if Kind.BOOL in kind else int
        if not kind & Kind.ATOM:
            return (
                words.tolist() if type(words) is array and number is int else [*map(number, words)]
            )
        atoms, end = self.types.atoms, FIRST_ATOM + len(self.types.atoms)
        known = {w: atoms[w - FIRST_ATOM] if FIRST_ATOM <= w < end else number(w) for w in {*words}}
        return [*map(known.__getitem__, words)]

    def spell(self, addresses: Words) -> list[str]:
        lengths, points = gathered(self.cells, addresses, 1)
        with_gaps = str(array("q", points) if type(points) is list else points, *UTF_32)  # type: ignore[call-overload]
        return cut(with_gaps[::2], lengths)

    def make(self, addresses: Words, region: Region) -> list[Any]:
        cls: Any = region.type
        if layout_of(region) == "slots":
            return [
                set_tables.new(cls, table.saved()) for table in self.contents(addresses, region)
            ]
        if cls is list and region not in regions(region.item):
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
        self.unfilled.append((region, addresses, made := [cls() for _ in addresses]))
        return made

    def finish(self) -> None:
        """Fill in the new objects, and last the dicts, whose keys may be among those."""
        work = [(region, made, self.contents(at, region)) for region, at, made in self.unfilled]
        work.sort(key=lambda one: issubclass(one[0].type, dict))
        for region, made, contents in work:
            for target, items in zip(made, contents, strict=True):
                refill(target, items, region)

    def contents(self, addresses: Words, region: Region) -> list[Any]:
        """For each container a list of its items, a dict of its fields, or a set's table."""
        cells, width = self.cells, size(region.item)
        if layout_of(region) == "slots":
            return self.tables(addresses, region)
        if box := box_of(region):
            lengths: Words = [cells[at + LENGTH] for at in addresses]
            keys = (box.members(enumerate(body(cells, at, region))) for at in addresses)
            words: Words = [word for members in keys for key in members for word in key]
        else:
            lengths, words = gathered(cells, addresses, width)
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

    def tables(self, addresses: Words, region: Region) -> list[set_tables.Table]:
        cells, width, words, tables = self.cells, size(region.item), list[int](), []
        for address in addresses:
            room, first = cells[address + CAPACITY], cells[address + ITEMS]
            hashes = first + room * width
            masks = cells[hashes + room : hashes + room + max(room >> 5, 2)]
            active, filled = (joined(masks[mask::2]) for mask in (ACTIVE, FILLED))
            used = places_of(active)
            words += [cells[first + at * width + word] for at in used for word in range(width)]
            codes, dummies = [cells[hashes + at] for at in used], places_of(filled ^ active)
            tables.append(set_tables.Table([], used, codes, dummies, room, cells[address + FINGER]))
        lengths = [len(table.places) for table in tables]
        keys = self.values([words[at::width] for at in range(width)], region.item, sum(lengths))
        for table, members in zip(tables, cut(keys, lengths), strict=True):
            table.members.extend(members)
        return tables


def joined(words: Sequence[int]) -> int:
    return int.from_bytes(array("q", words), "little")


def places_of(mask: int) -> list[int]:
    """Those of its ones."""
    return [*compress(count(), f"{mask:b}".encode().translate(ONES)[::-1])] if mask else []


def refill(target: Any, contents: Any, region: Region) -> None:
    """Give a container or object what `Reader.contents` has found for it."""
    if type(contents) is dict:
        for name, value in contents.items():
            Variable(target, name).set(value)
    elif type(contents) is set_tables.Table:
        set_tables.restore(target, contents.saved())
    elif region.type is list:
        target[:] = contents
    elif isinstance(target, dict):
        if [*target] != [key for key, _ in contents[: len(target)]]:
            target.clear()  # but only then, since a caller may be looping over it
        (dict.update if type(target) is Counter else type(target).update)(target, contents)
    else:
        target.clear()
        (target.update if region.type is set else target.extend)(contents)
