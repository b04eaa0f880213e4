"""What the translator knows of a value. Anything not defined here is a constant, as itself."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Hashable
from enum import Enum, Flag, auto
from types import CodeType, FunctionType
from typing import Any

from clew.engine.compiler.ir import Block, Operand, Reg

Value = Any
Body = Callable[[Value], None]


class Refusal(Exception):
    """Python that the compiler does not take."""


class Unreachable(Exception):
    """No run gets past this point."""


class Kind(Flag):
    """What one word may hold. An atom is None, a string or an enum member, as a reserved number."""

    INT = auto()
    BOOL = auto()
    ATOM = auto()


class Symbolic:
    """A value that is not a constant."""

    description = "this value"


class Word(Symbolic):
    description = "a number"

    def __init__(self, reg: Reg, kind: Kind = Kind.INT) -> None:
        self.reg = reg
        self.kind = kind


class Ref(Symbolic):
    """A list, set or tuple in the heap."""

    def __init__(self, address: Operand, region: Any) -> None:
        self.address = address
        self.region = region
        region.rely_on()
        self.description = f"a {region.type.__name__}"


class Row(Symbolic):
    """A tuple, named tuple or frozen dataclass of known length, held in registers."""

    def __init__(self, items: tuple[Value, ...], cls: type = tuple) -> None:
        self.items = items
        self.cls = cls
        self.description = f"a {cls.__name__}"


class Span(Symbolic):
    description = "a range"

    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        self.bounds = start, stop, step


class Stream(Symbolic):
    """An iterator. `feed(body)` writes a loop that runs the body on each item."""

    description = "an iterator"
    mask: Value = None  # for `bits`
    used_in: Block | None = None

    def __init__(self, feed: Callable[[Body], None], loops: tuple[Block, ...]) -> None:
        self.feed = feed
        self.loops = loops  # around the place where it was made


class Either(Symbolic):
    """Values of different types that met where branches join. It can only be iterated."""

    description = "a value whose type depends on the branch taken"

    def __init__(self, tag: Reg, options: list[Value]) -> None:
        self.tag = tag
        self.options = options


class Cell(Symbolic):
    """Names a variable that an inner function shares."""

    def __init__(self, label: Hashable) -> None:
        self.label = label


class Closure(Symbolic):
    description = "a function"

    def __init__(self, code: CodeType, globals: dict[str, Any]) -> None:
        self.code = code
        self.globals = globals
        self.defaults: Value = ()
        self.keyword_defaults: dict[str, Value] = {}
        self.cells: tuple[Any, ...] = ()


class Method(Symbolic):
    description = "a method"

    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver


UNBOUND = Symbolic()
UNBOUND.description = "a variable that may be unset, or whose type changes in a loop"
ANYTHING = Symbolic()  # stands in for a value that is never looked at


def overrides(cls: type, special: str) -> bool:
    return isinstance(getattr(cls, special, None), FunctionType)


def is_atom(value: Value) -> bool:
    if isinstance(value, Enum):
        by_identity = type(value).__eq__ is object.__eq__
        return by_identity and not isinstance(value, Flag) and bool(value)
    return value is None or type(value) is str


def is_number(value: Value) -> bool:
    return type(value) in (int, bool, Word)


def find_fields(cls: Any) -> tuple[str, ...] | None:
    """The fields of a named tuple or frozen dataclass that is built and compared as usual."""
    if issubclass(cls, tuple):
        plain = cls.__bases__ == (tuple,) and not SPECIAL & vars(cls).keys()
        return getattr(cls, "_fields", None) if plain else None
    options = vars(cls).get("__dataclass_params__")
    hooks = "__post_init__", "__new__", "__getattribute__"
    if not (options and options.frozen) or any(overrides(cls, name) for name in hooks):
        return None
    for name in "__init__", "__eq__":
        if not overrides(cls, name) or getattr(cls, name).__code__.co_filename != "<string>":
            return None
    fields = dataclasses.fields(cls)
    if any(f.kw_only or not f.compare or callable(f.default_factory) for f in fields):
        return None
    names = tuple(field.name for field in fields)
    return names if names == tuple(inspect.signature(cls).parameters) else None


record_fields: Callable[[type], tuple[str, ...] | None] = functools.lru_cache(512)(find_fields)
SPECIAL = {
    f"__{name}__"
    for name in """eq ne lt le gt ge hash add radd iadd mul rmul imul bool len iter reversed
    getitem contains getattr getattribute""".split()  # noqa: SIM905
}


def as_row(value: Value) -> Row | None:
    """A tuple or record, constant or not, as a Row."""
    cls = type(value)
    if cls is Row:
        return value  # type: ignore[no-any-return]
    if cls is tuple:
        return Row(value)
    names = None if isinstance(value, Symbolic) else record_fields(cls)
    return None if names is None else Row(tuple(getattr(value, name) for name in names), cls)


def tuple_items(value: Value) -> tuple[Value, ...] | None:
    row = as_row(value)
    return row.items if row and issubclass(row.cls, tuple) else None


def make_tuple(items: Any) -> Value:
    items = tuple(items)
    return Row(items) if any(isinstance(item, Symbolic) for item in items) else items


def describe(value: Value) -> str:
    if isinstance(value, Symbolic):
        return value.description
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    cls = type(value)
    return f"{'a NumPy' if cls.__module__ == 'numpy' else 'a'} {cls.__name__}"
