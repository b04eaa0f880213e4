"""Values and counts as short text."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from clew.scene import one_line

LONGEST = 160  # characters of a value
DEEPEST = 4  # containers inside each other
LONGEST_INT = 400  # bits
LARGEST_ARRAY = 10_000  # items
BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    dict: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    deque: ("deque([", "])"),
}


def describe(solution: object) -> str:
    """As `print` would show it if its class has a say in that, and on one line."""
    if any("__str__" in vars(kind) for kind in type(solution).__mro__[:-1]):
        return shorten(" ".join(filter(None, map(str.strip, str(solution).splitlines()))), 120)
    return brief(solution)


def brief(value: object, length: int = LONGEST) -> str:
    """A value on one short line, as it is now. Only as much of it is read as will fit.

    >>> print(brief({"b": [1.5], "a": ("it's",)}), brief([*range(99)], 12))
    {'b': [1.5], 'a': ("it's",)} [0, 1, 2, 3…
    """
    text = ""
    for piece in pieces(value, DEEPEST):
        if len(text := text + piece) > length:
            break
    return shorten(text, length)


def pieces(value: Any, depth: int) -> Iterator[str]:
    """Like `repr`, but text stays as it was typed, and a plain object shows its fields."""
    kind: Any = type(value)
    if kind is str:
        text = value[: LONGEST + 1]
        yield f'"{text}"' if "'" in text and '"' not in text else f"'{text}'"
    elif kind is int and value.bit_length() > LONGEST_INT:
        yield f"<{value.bit_length()} bits>"
    elif kind in BRACKETS and value:
        opening, closing = BRACKETS[kind]
        closing = ",)" if kind is tuple and len(value) == 1 else closing
        yield from listed(opening, entries(value, depth), closing, depth)
    elif isinstance(value, dict) and kind.__module__ == "collections":
        yield from listed(kind.__name__ + "({", entries(value, depth), "})", depth)
    elif isinstance(value, BaseException):
        yield f"{kind.__name__}: {guarded(str, value)}".removesuffix(": ")
    elif callable(value) and hasattr(value, "__name__"):
        yield str(value.__name__)
    elif kind.__module__ == "numpy" and getattr(value, "size", math.inf) <= LARGEST_ARRAY:
        yield from pieces(value.tolist(), depth)
    elif kind.__repr__ is object.__repr__:
        fields = getattr(value, "__dict__", {}).items()
        named = (chain([f"{name}="], pieces(item, depth - 2)) for name, item in fields)
        yield from listed(f"{kind.__name__}(", named, ")", depth)
    else:
        yield " ".join(map(str.strip, guarded(repr, value).splitlines()))


def entries(container: Any, depth: int) -> Iterator[Iterable[str]]:
    def pair(key: object, item: object) -> Iterator[str]:
        yield from pieces(key, depth - 1)
        yield ": "
        yield from pieces(item, depth - 1)

    if isinstance(container, dict):
        return map(pair, container, container.values())
    return (pieces(item, depth - 1) for item in container)


def listed(opening: str, items: Iterable[Iterable[str]], closing: str, depth: int) -> Iterator[str]:
    yield opening
    for at, item in enumerate(items if depth > 0 else ["…"]):
        yield ", " * bool(at)
        yield from item
    yield closing


def guarded(convert: Any, value: object) -> str:
    """A user's `__repr__` may not cope with an object that is half made."""
    try:
        return str(convert(value))
    except Exception:
        return f"<{type(value).__name__}>"


def shorten(text: str, length: int) -> str:
    text = one_line(text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
