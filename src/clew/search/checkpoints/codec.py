"""Choices and states as JSON, and back. Reading imports nothing, and calls nothing that a file
names: it can only fill in classes that the running problem has already shown."""

from __future__ import annotations

import json
import reprlib
import sys
from collections import deque
from enum import Enum
from fractions import Fraction
from typing import Any

from clew.engine.data.references import fields, is_native
from clew.engine.task import Rank
from clew.results import InputError

SAFE_INT = 1 << 53  # every JSON reader keeps these exact
COLLECTIONS: dict[str, type] = {cls.__name__: cls for cls in (list, set, frozenset, deque)}
dumps = json.JSONEncoder(separators=(",", ":")).encode


class NotData(InputError):
    """A choice or state that is more than its value."""


def is_record(cls: type) -> bool:
    """Whether its objects are compared by value, and have nothing but fields."""
    plain = not any(is_native(base) for base in cls.__mro__[:-1] if base.__module__ != "typing")
    return plain and cls.__eq__ is not object.__eq__  # type: ignore[comparison-overlap]


class Codec:
    """Turns values into JSON data, and back into values of the same types.

    >>> Codec().encode((1, "a", [2**60], frozenset({0.5})))
    [1, 'a', {'list': [{'int': '0x1000000000000000'}]}, {'frozenset': [{'float': '0.5'}]}]
    """

    def __init__(self) -> None:
        self.classes: dict[str, type] = {}
        self.learning = True

    def name(self, value: object) -> str:
        cls = type(value)
        if self.learning:
            self.classes[cls.__name__] = cls
        if self.classes.get(cls.__name__) is not cls:
            raise NotData(f"a {cls.__name__} cannot be saved: define the class beside the problem")
        return cls.__name__

    def encode(self, value: Any) -> Any:
        """A value as JSON data, tagged with its type where JSON has none. Raises `NotData`."""
        cls = type(value)
        if cls is int:
            return value if -SAFE_INT < value < SAFE_INT else {"int": hex(value)}
        if cls is tuple:
            return [*map(self.encode, value)]
        if value is None or cls in (bool, str):
            return value
        if cls in COLLECTIONS.values():
            items = [*map(self.encode, value)]
            return {cls.__name__: sorted(items, key=dumps) if cls in (set, frozenset) else items}
        if cls is Rank:
            return {"rank": [value.position, value.menu]}
        if cls is float:
            return {"float": repr(value)}
        if cls is bytes:
            return {"bytes": value.hex()}
        if cls is dict:
            return {"dict": self.encode(tuple(value.items()))}
        if cls is range:
            return {"range": self.encode((value.start, value.stop, value.step))}
        if cls is complex:
            return {"complex": self.encode((value.real, value.imag))}
        if cls is Fraction:
            return {"fraction": self.encode((value.numerator, value.denominator))}
        if isinstance(value, Enum):
            return {"member": [self.name(value), self.encode(value.value)]}
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return {"row": [self.name(value), self.encode(tuple(value))]}
        if cls.__module__ == "numpy" and value.shape == () and value.dtype.kind in "biufU":
            return {"numpy": [value.dtype.str[1:], self.encode(value.item())]}
        if is_record(cls):
            return {"record": [self.name(value), self.encode(tuple(sorted(fields(value).items())))]}
        raise NotData(
            f"{reprlib.repr(value)} cannot be saved or sent, since a copy would not equal it: use "
            "numbers, strings, tuples, enums or dataclasses, such as its position in a list"
        )

    def decode(self, data: Any) -> Any:
        """The value that `encode` was given."""
        if type(data) is list:
            return tuple(map(self.decode, data))
        if type(data) is not dict:
            return data
        [(tag, inside)] = data.items()
        inside = self.decode(inside)
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](inside)
        match tag, inside:
            case "int", str():
                return int(inside, 16)
            case "rank", (int(position), str(menu)):
                return Rank(position, menu)
            case "float", str():
                return float(inside)
            case "bytes", str():
                return bytes.fromhex(inside)
            case "dict", tuple():
                return dict(inside)
            case "range", tuple():
                return range(*inside)
            case "complex", tuple():
                return complex(*inside)
            case "fraction", (int(), int()):
                return Fraction(*inside)
            case "numpy", (str(code), item) if code[:1] in "biufU":
                return sys.modules["numpy"].dtype(code).type(item)
            case "member", (name, item) if issubclass(cls := self.classes[name], Enum):
                return cls(item)
            case "row", (name, items):
                return tuple.__new__(self.classes[name], items)
            case "record", (name, items) if is_record(self.classes[name]):
                record: object = object.__new__(self.classes[name])
                for field, item in items:
                    object.__setattr__(record, field, item)
                return record
        raise ValueError(f"no value is tagged {tag!r}")
