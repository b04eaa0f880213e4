"""Describes values in text that is the same for equal ones, in any process."""

from __future__ import annotations

import dataclasses
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from typing import Any, Literal

from clew.engine.data.references import fields, is_cached
from clew.engine.data.survey import ATOMIC, CODE, TOOLS
from clew.engine.origins import package

# "order" tells orders of sets and dicts apart. "value" does not, and "rough" also rounds floats.
# "keys" is rough, but keeps the order of dicts, which is the same in every process.
Detail = Literal["order", "value", "rough", "keys"]
DEEPEST = 40
DEEPEST_DICT = 2  # in a rough outline, since a state may point into a large trie
LONGEST = 200  # characters, beyond which a text is replaced by its digest
SCALARS = ATOMIC - {float, complex}


def is_known_by_identity(value: object) -> bool:
    return type(value).__eq__ is vars(object)["__eq__"] and not isinstance(value, Enum)


def is_plain(value: Any) -> bool:
    """Whether it can never change, and equals any copy of itself."""
    cls = type(value)
    if cls in SCALARS or isinstance(value, Enum):
        return True
    if isinstance(value, tuple | frozenset):
        return SCALARS.issuperset(map(type, value)) or all(map(is_plain, value))
    if isinstance(value, Number) or package(cls) == "numpy":
        return cls.__hash__ is not None and bool(value == value)
    frozen = dataclasses.is_dataclass(cls) and cls.__hash__ is not None
    return frozen and not is_known_by_identity(value) and all(map(is_plain, fields(value).values()))


def entries(table: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """Its items, but for the zeros and empty lists that mean the same as a missing key."""
    if not isinstance(table, Counter | defaultdict):
        return [*table.items()]
    blank = getattr(table, "default_factory", int)
    return [(k, v) for k, v in table.items() if v.__class__ is not blank or v]


def digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Outliner:
    """Turns a value into text, which is equal for equal values.

    `name` gives a name for an object that is not to be looked into, or else None.
    """

    def __init__(self, name: Callable[[Any], str | None], detail: Detail) -> None:
        self.name, self.rough = name, detail in ("rough", "keys")
        self.orders_sets, self.orders_dicts = detail == "order", detail in ("order", "keys")
        self.dicts = 0  # that it is inside
        self.known: dict[int, tuple[Any, str]] = {}

    def __call__(self, value: Any, depth: int = 0) -> str:
        if self.rough and isinstance(value, float):
            return f"{round(value, 6) + 0.0:.9g}"
        if type(value) in ATOMIC:
            return hex(value) if isinstance(value, int) else ascii(value)
        if id(value) not in self.known:
            self.known[id(value)] = value, "..."  # in case it holds itself
            text = self.name(value) or (self.spell(value, depth + 1) if depth < DEEPEST else "...")
            self.known[id(value)] = value, text if len(text) < LONGEST else digest(text)
        return self.known[id(value)][1]

    def spell(self, value: Any, depth: int) -> str:
        """The text of a value that is not atomic, made from those of its parts."""
        cls = type(value)
        if isinstance(value, list | tuple | deque):
            return f"[{','.join([self(item, depth) for item in value])}]"
        if isinstance(value, set | frozenset):
            return bag([self(item, depth) for item in value], self.orders_sets)
        if isinstance(value, dict):
            if self.rough and self.dicts == DEEPEST_DICT:
                return f"{{{len(value)}}}"
            pairs = value.items() if self.orders_dicts else entries(value)
            self.dicts += 1
            texts = [f"{self(key, depth)}:{self(item, depth)}" for key, item in pairs]
            self.dicts -= 1
            return bag(texts, self.orders_dicts)
        if isinstance(value, Enum | Number | str):
            return str(value)
        if isinstance(value, CODE):
            return value.__name__
        if package(cls) == "numpy" and hasattr(value, "tolist"):
            return self(value.tolist(), depth)
        with suppress(TypeError, ValueError, BufferError):
            return memoryview(value).hex()
        held = {}
        with suppress(TypeError):  # which is all that some objects written in C will tell
            held = {} if package(cls) in TOOLS else fields(value)
        named = [f"{k}={self(v, depth)}" for k, v in held.items() if not is_cached(cls, k)]
        return f"{cls.__name__}({','.join(sorted(named))})"


def bag(texts: list[str], ordered: bool) -> str:
    return f"{{{','.join(texts if ordered else sorted(texts))}}}"
