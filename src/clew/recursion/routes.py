"""Finds the names by which a function reaches a region's sets, for `set_orders` to follow."""

from __future__ import annotations

from collections.abc import Iterator
from types import CellType
from typing import Any

from clew.compiler.shapes import Region, RowShape, Shape, is_maybe, regions
from clew.compiler.typestate import TypeState
from clew.compiler.values import SETS, as_row
from clew.recursion.set_orders import SetFlow
from clew.recursion.sources import Key, Program, definition_of, scope_of
from clew.recursion.translator import CallTranslator
from clew.recursion.variables import Variable

NO_WAY = -1  # in place of a depth: the sets are reached, but not by subscripts alone


def is_order_hidden(b: CallTranslator, region: Region, program: Program) -> bool:
    """Whether the program is sure never to look at the order of a region's sets."""
    types, function = b.types, definition_of(b.function.__code__)
    if not function or any(one.type in SETS for one in regions(region.item)):
        return False  # Even `sorted` shows the order in which it got sets.
    shapes: list[tuple[Key | None, Shape]] = [((function, n), s) for n, s in types.named.items()]
    shapes += [(None, types.region_of(log)) for log in types.logs.values()]
    shapes += [(key_for(b, one), types.region_of(box).item) for one, box in types.boxes.values()]
    for cls in types.instances:
        shapes += [((None, str(n)), s) for n, s in types.region(cls, cls).by_key.items()]
    routes = [(key, depth) for key, shape in shapes for depth in depths_in(types, shape, region)]
    for variable in b.assumed.values():
        if depths := {*depths_of(types, variable.get(), region)}:
            routes += [(key_for(b, variable), depth) for depth in depths]
    flow = SetFlow(program)
    return bool(routes) and all(key and d != NO_WAY and flow.follow(key, d) for key, d in routes)


def key_for(b: CallTranslator, variable: Variable) -> Key | None:
    if variable.owner is b.types.lessons.latest:
        return definition_of(b.function.__code__), variable.name
    if type(variable.owner) is not CellType:
        return None, variable.name
    readers = [definition_of(code) for code in b.codes if variable.name in code.co_freevars]
    scopes = {scope_of(reader, variable.name) for reader in readers if reader}
    return (scopes.pop(), variable.name) if len(scopes) == 1 else None


def deeper(depths: Iterator[int]) -> Iterator[int]:
    return (depth if depth == NO_WAY else depth + 1 for depth in depths)


def depths_in(types: TypeState, shape: Any, region: Region, levels: int = 4) -> Iterator[int]:
    """How many subscripts lead from a shape to the sets. Fields are routes themselves."""
    if region not in regions(shape):
        return
    if is_maybe(shape):
        yield from depths_in(types, shape.items[1], region, levels)
    elif isinstance(shape, RowShape) or not levels:
        yield NO_WAY
    elif (shape := shape.find()) is region:
        yield 0
    elif shape.type is list or (shape.type is dict and region not in regions(shape.item.items[0])):
        item = shape.item if shape.type is list else shape.item.items[1]
        yield from deeper(depths_in(types, item, region, levels - 1))
    elif shape.type not in types.instances:
        yield NO_WAY


def depths_of(types: TypeState, value: Any, region: Region, levels: int = 4) -> Iterator[int]:
    """Likewise from a constant, whose outer containers may have been folded away."""
    if known := types.constants.get(id(value)):
        yield from depths_in(types, known[1], region, levels)
    elif (row := as_row(value)) or isinstance(value, list | dict):
        items = row.items if row else value.values() if isinstance(value, dict) else value
        for item in items if levels else ():
            if type(item) not in (int, str):
                found = depths_of(types, item, region, levels - 1)
                yield from (NO_WAY for _ in found) if row else deeper(found)
        yield from () if levels else [NO_WAY]
