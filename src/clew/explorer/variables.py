"""Remembers what a function's variables held at each step.

A list that many frames share is one `History`, so each of them shows it as it is at that step.
"""

import hashlib
import io
import marshal
import pickle
from collections import deque
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from clew.explorer.words import brief, shorten

ATOMS = int, str, bool, type(None)
MARSHALED, BUILT_IN = {list, tuple, dict, set, frozenset, float}, b"="
LARGEST = 32_000  # bytes; of a larger value, only the beginning and the length are followed
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 64, 100, 16
Row = tuple[str, ...]


@dataclass(slots=True, eq=False)
class Value:
    """What an object held at one time."""

    text: str
    cells: Row | None = None  # if it is drawn as a row
    rows: tuple[Row, ...] | None = None  # if it is drawn as a board
    key: Hashable = None  # equal only for equal values; None where that cannot be told


@dataclass(slots=True, eq=False)
class History:
    """Each value of one object, after the time at which it was first seen."""

    times: list[int]
    values: list[Value]


Scope = tuple[tuple[str, History], ...]


@dataclass(slots=True, eq=False)
class Watch:
    """An object that a frame holds, and that may change."""

    thing: Any
    history: History
    image: bytes | None = None  # as it was last seen
    is_plain: bool = True  # whether it can have an image
    is_built_in: bool = False
    is_frozen: bool = False


Watches = dict[int, Watch]  # by the object's id


class Memory:
    """Takes the snapshots of one recording. Equal values are kept once."""

    def __init__(self) -> None:
        self.time = 0
        self.atoms: dict[tuple[type, object], History] = {}
        self.values: dict[object, Value] = {}
        self.rows: dict[Row, Row] = {}
        self.characters = 0

    def scope(self, variables: Iterable[tuple[str, Any]], known: Watches, held: Watches) -> Scope:
        """The history of each variable. What may change goes into `held`."""
        scope = []
        for name, thing in variables:
            if (kind := type(thing)) in ATOMS:
                history = self.atoms.get((kind, thing)) or self.atom(thing)
            else:
                at = id(thing)
                watch = held.get(at) or known.get(at) or Watch(thing, History([], []))
                held[at], history = watch, watch.history
            scope.append((name, history))
        return tuple(scope)

    def atom(self, thing: object) -> History:
        key = type(thing), thing
        self.characters += len(text := brief(thing))
        return self.atoms.setdefault(key, History([0], [Value(text, key=key)]))

    def look(self, watches: Iterable[Watch], is_inert: bool) -> bool:
        """Move the time on, and note down what has changed. After an inert line, only other data
        than the built-in kinds can have, as a `defaultdict` does when it is read.

        Return whether all the data is built in.
        """
        self.time += 1
        is_all_built_in = True
        for watch in watches:
            if watch.is_built_in and (is_inert or watch.is_frozen):
                continue
            image = image_of(watch.thing) if watch.is_plain else None
            if image is None or image != watch.image:
                watch.image, watch.is_plain = image, image is not None
                watch.is_built_in = is_built_in(image)
                watch.is_frozen = watch.is_built_in and is_hashable(watch.thing)
                value, history = self.value(watch.thing, image), watch.history
                if not history.values or value is not history.values[-1]:
                    history.times.append(self.time)
                    history.values.append(value)
            is_all_built_in &= watch.is_built_in
        return is_all_built_in

    def value(self, thing: Any, image: bytes | None) -> Value:
        """Without an image, a value is known only by how it is shown."""
        digest = image and hashlib.blake2b(image, digest_size=16).digest()
        if digest in self.values:
            return self.values[digest]
        text = brief(thing)
        if text.endswith("…") and isinstance(thing, list | tuple | set | dict | deque):
            text += f" ({len(thing):,} items)"
        cells, rows = drawing(thing)
        key = digest if is_built_in(image) else None
        made = Value(text, cells and self.row(cells), rows and tuple(map(self.row, rows)), key)
        if (value := self.values.setdefault(key or (text, cells, rows), made)) is made:
            self.characters += len(text) + 4 * len(rows or ())
        if digest:
            self.values[digest] = value
        return value

    def row(self, cells: Row) -> Row:
        if cells not in self.rows:
            self.characters += 4 * len(cells)
        return self.rows.setdefault(cells, cells)


def image_of(thing: Any) -> bytes | None:
    """Bytes that change when some data does. They are much quicker to make than its text.

    Those of built-in data begin with BUILT_IN, and are equal just when the values are.
    """
    image = None
    if type(thing) in MARSHALED:
        with suppress(ValueError):
            image = BUILT_IN + marshal.dumps(thing, 2)  # later versions depend on reference counts
    if image is None:
        with suppress(Exception):
            Imager(file := io.BytesIO()).dump(thing)
            image = file.getvalue()
    return image if image and len(image) <= LARGEST else None


def is_built_in(image: bytes | None) -> bool:
    return image is not None and image.startswith(BUILT_IN)


class Imager(pickle.Pickler):
    """Nothing loads its pickles, so a name will do for a class or a function."""

    def reducer_override(self, thing: Any) -> Any:
        is_named = isinstance(thing, type | FunctionType) and thing is not str
        return (str, (thing.__qualname__,)) if is_named else NotImplemented


def is_hashable(thing: object) -> bool:
    try:
        hash(thing)
    except Exception:
        return False
    return True


def drawing(thing: Any) -> tuple[Row | None, tuple[Row, ...] | None]:
    """The cells of a flat list; or else the rows of a list of lists, or of equal strings."""
    if type(thing).__name__ == "ndarray" and thing.size <= MOST_ROWS * MOST_COLUMNS:
        thing = thing.tolist()
    if not isinstance(thing, list | tuple | deque) or len(thing) > MOST_COLUMNS:
        return None, None
    kinds = {*map(type, thing)}
    is_text = kinds == {str} and len(thing) > 1 and {*map(len, thing)} == {len(thing[0])} != {1}
    if not (is_text or kinds == {list} or (kinds == {tuple} and type(thing) is tuple)):
        return tuple(map(cell, thing)), None
    if len(thing) > MOST_ROWS or max(map(len, thing)) > MOST_COLUMNS:
        return None, None
    return None, tuple(tuple(map(cell, row)) for row in thing)


def cell(thing: object) -> str:
    if type(thing) is int and abs(thing) < 10**9:
        return str(thing)
    return shorten(thing, LONGEST_CELL) if type(thing) is str else brief(thing, LONGEST_CELL)
