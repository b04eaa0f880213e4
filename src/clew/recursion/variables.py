"""The variables outside a function, and how to tell that they and their data have not changed."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, compress, repeat
from operator import is_
from types import CellType, FunctionType
from typing import Any

from clew.bytecode import names_in
from clew.caches import LRU_CACHE
from clew.compiler.typestate import own_field
from clew.compiler.values import ANYTHING, CONTAINERS, DICTS, SETS, STORED, as_row, is_plain_class
from clew.recursion.stubs import unstubbed

PARTS = {
    FunctionType: ("__code__", "__defaults__", "__kwdefaults__"),
    partial: ("args", "keywords"),
}
HASHED = {*SETS, *DICTS}
ITEMS_A_KEY, KEYS_A_CONTAINER, KEYS_AN_OBJECT = 4, 3, 10  # by the time that they take to lay out
SCALARS = {int, bool, float, str, type(None)}


class TooHeavy(Exception):
    """A call has more data than is worth laying out yet."""


class Variable:
    """A name in a dict of globals, a cell, a class or an object."""

    def __init__(self, owner: Any, name: str) -> None:
        self.owner, self.name, self.key = owner, name, (id(owner), name)

    def get(self) -> Any:
        """Its value, or ANYTHING if it has none."""
        if type(self.owner) is CellType:
            with suppress(ValueError):
                return self.owner.cell_contents
            return ANYTHING
        if type(self.owner) is dict:
            return self.owner.get(self.name, ANYTHING)
        if self.name == "__class__":
            return type(self.owner)
        if isinstance(self.owner, type):
            return vars(self.owner).get(self.name, ANYTHING)
        if self.name in PARTS.get(type(self.owner), ()):
            return unstubbed(getattr(self.owner, self.name))
        return own_field(self.owner, self.name)

    def set(self, value: Any) -> None:
        if value is self.get():
            return
        if type(self.owner) is CellType:
            self.owner.cell_contents = value
        elif type(self.owner) is dict:
            self.owner[self.name] = value
        elif isinstance(self.owner, type):
            setattr(self.owner, self.name, value)
        elif value is ANYTHING:
            object.__delattr__(self.owner, self.name)
        else:
            object.__setattr__(self.owner, self.name, value)


class Snapshot:
    """The very objects that some containers hold."""

    def __init__(self, containers: list[Any]) -> None:
        self.containers = containers
        self.dicts = [one for one in containers if isinstance(one, dict)]
        self.lengths, self.items = [*map(len, containers)], [*self.contents()]

    def contents(self) -> Iterator[Any]:
        return chain.from_iterable(chain(self.containers, map(dict.values, self.dicts)))

    def holds(self) -> bool:
        same_lengths = [*map(len, self.containers)] == self.lengths
        return same_lengths and all(map(is_, self.contents(), self.items))


def containers_in(values: Iterable[Any], is_steady: Callable[[Any], bool]) -> list[Any]:
    """The containers that some values lead to by way of steady ones. Objects lead nowhere."""
    found: dict[int, Any] = {}
    waiting = [[*values]]
    for items in waiting:
        for value in () if SCALARS.issuperset(map(type, items)) else items:
            if type(value) not in CONTAINERS:
                waiting += [row.items] if (row := as_row(value)) else []  # type: ignore[list-item]
            elif id(value) not in found:
                found[id(value)] = value
                if is_steady(value):
                    waiting += (value, value.values()) if isinstance(value, dict) else (value,)  # type: ignore[arg-type]
    return [*found.values()]


def globals_of(function: FunctionType) -> list[Any]:
    return [*map(function.__globals__.get, names_in(unstubbed(function.__code__)))]


def with_helpers(function: FunctionType) -> list[FunctionType]:
    found = [function]
    for one in found:
        found += {f: None for f in globals_of(one) if type(f) is FunctionType and f not in found}
    return found


def levels(roots: list[Any], is_open: Callable[[type], bool]) -> Iterator[list[Any]]:
    """Some objects, then what those of some classes refer to, and so on. Each opens once."""
    seen: set[int] = set()
    while roots:
        yield roots
        classes = {*filter(is_open, {*map(type, roots)} - SCALARS - {type})}
        holders = {id(one): one for one in roots if type(one) in classes} if classes else {}
        roots = gc.get_referents(*(holders[key] for key in holders.keys() - seen))
        seen.update(holders)


def weight(function: FunctionType, arguments: tuple[Any, ...], most: float) -> int:
    """How many keys a call could reach, or as much other data; or a number above `most`."""
    named = [value for one in with_helpers(function) for value in globals_of(one)]
    total, roots = 0, [arguments, function.__closure__, *named]
    for level in levels(roots, is_data):
        classes = [*map(type, level)]
        for cls in {*classes}:
            if cls in STORED or is_plain_class(cls):
                total += weight_of(cls, [*compress(level, map(is_, classes, repeat(cls)))])
        if total > most:
            break
    return total


def weight_of(cls: type, containers: Sequence[Any]) -> int:
    """That of some containers or objects of one class, without what they lead to."""
    if cls not in STORED:
        return KEYS_AN_OBJECT * len(containers)
    items = sum(map(len, containers))
    own = 0 if cls is tuple else KEYS_A_CONTAINER * len(containers)
    return own + (items if cls in HASHED else items // ITEMS_A_KEY)


def is_data(cls: Any) -> bool:
    return cls in STORED or cls in (CellType, LRU_CACHE) or is_plain_class(cls)


class Assumption:
    """That a variable, and all that code may have read through it while being translated, is as it
    was. Of a container that the code changes, it may know only the length."""

    def __init__(
        self,
        variable: Variable,
        is_steady: Callable[[Any], bool],
        has_fixed_length: Callable[[Any], bool],
    ) -> None:
        self.variable, self.value = variable, variable.get()
        containers = containers_in([self.value], is_steady)
        self.snapshot = Snapshot([*filter(is_steady, containers)])
        self.sized = [one for one in containers if not is_steady(one) and has_fixed_length(one)]
        self.lengths = [*map(len, self.sized)]
        self.is_shallow = not containers

    def holds(self) -> bool:
        now, then = self.variable.get(), self.value
        if now is not then:
            return type(now) is type(then) and type(now) in (int, str) and now == then
        return self.is_shallow or (
            [*map(len, self.sized)] == self.lengths and self.snapshot.holds()
        )
