"""A place is one mutable thing. It saves its own contents, and not what those contain in turn."""

from __future__ import annotations

import random
from abc import abstractmethod
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice, pairwise
from operator import is_
from typing import Any


def identical(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(map(is_, one, other))


class Place:  # and no ABC, which would slow every `isinstance`
    """One mutable thing, whose contents can be saved and written back.

    `label` is the name of the nearest variable or field that leads to it.
    """

    __slots__ = "label", "owner"

    def __init__(self, owner: Any, label: str) -> None:
        self.owner, self.label = owner, label

    @abstractmethod
    def read(self) -> Any: ...

    @abstractmethod
    def write(self, saved: Any) -> None: ...

    def holds(self, saved: Any) -> bool:
        return bool(self.read() == saved)

    def contents(self, saved: Any) -> Iterable[Any]:
        """The objects in what `read` gave."""
        return ()

    def altered(self, saved: Any) -> list[Any]:
        """The objects that no longer hold what `read` gave."""
        return [] if self.holds(saved) else [self.owner]


class List(Place):
    """Saved as a copy of its items, which are then compared by identity."""

    def read(self) -> list[Any]:
        return list.copy(self.owner)

    def write(self, saved: list[Any]) -> None:
        list.__setitem__(self.owner, slice(None), saved)

    def holds(self, saved: list[Any]) -> bool:
        return identical(self.owner if type(self.owner) is list else self.read(), saved)

    def contents(self, saved: list[Any]) -> Iterable[Any]:
        return saved


class Deque(List):
    """Saved as a list of its items."""

    def read(self) -> list[Any]:
        return [*deque.__iter__(self.owner)]

    def write(self, saved: list[Any]) -> None:
        deque.clear(self.owner)
        deque.extend(self.owner, saved)


class Dict(List):
    """Saved as its keys and then its values, so that no key is hashed."""

    def base(self) -> Any:
        return OrderedDict if isinstance(self.owner, OrderedDict) else dict

    def read(self) -> list[Any]:
        base: Any = dict if type(self.owner) is dict else self.base()
        return [*base.keys(self.owner), *base.values(self.owner)]

    def write(self, saved: list[Any]) -> None:
        base, size = self.base(), len(saved) // 2
        if not identical([*base.keys(self.owner)], saved[:size]):
            base.clear(self.owner)
        for key, value in zip(saved[:size], saved[size:], strict=True):
            base.__setitem__(self.owner, key, value)


class Many(Place):
    """Some plain lists, or some plain dicts, as in a trie. Together they are read at C's speed.

    Saved as their lengths, all their items or keys in a row, and likewise any values.
    """

    def columns(self) -> list[Iterable[Any]]:
        has_values = type(self.owner[0]) is dict
        values = map(dict.values, self.owner) if has_values else ()
        return [*map(chain.from_iterable, (self.owner, values))]

    def read(self) -> list[list[Any]]:
        return [[*map(len, self.owner)], *map(list, self.columns())]

    def holds(self, saved: list[list[Any]]) -> bool:
        pairs = zip(self.columns(), saved[1:], strict=True)
        return [*map(len, self.owner)] == saved[0] and all(all(map(is_, *pair)) for pair in pairs)

    def contents(self, saved: list[list[Any]]) -> Iterable[Any]:
        return saved[1] + saved[2]

    def changed(self, saved: list[list[Any]]) -> Iterator[tuple[List, list[Any]]]:
        """Each one that differs, as a place of its own, with what it held."""
        lengths, items, values = saved
        kind = Dict if type(self.owner[0]) is dict else List
        spans = pairwise(accumulate(lengths, initial=0))
        for owner, (first, end) in zip(self.owner, spans, strict=True):
            place, held = kind(owner, self.label), items[first:end] + values[first:end]
            if not place.holds(held):
                yield place, held

    def write(self, saved: list[list[Any]]) -> None:
        for place, held in () if self.holds(saved) else self.changed(saved):
            place.write(held)

    def altered(self, saved: list[list[Any]]) -> list[Any]:
        return [place.owner for place, _ in self.changed(saved)]


class ObjectArray(List):
    """A NumPy array of Python objects, saved as a list of them."""

    def read(self) -> list[Any]:
        return [*self.owner.flat]

    def write(self, saved: list[Any]) -> None:
        for at, item in enumerate(saved):
            self.owner.flat[at] = item


class Set(Place):
    """Saved with its hash table, so that its order comes back too."""

    def read(self) -> Any:
        from clew import set_tables  # which needs ctypes

        return set_tables.save(self.owner)

    def write(self, saved: Any) -> None:
        from clew import set_tables

        set_tables.restore(self.owner, saved)

    def holds(self, saved: Any) -> bool:
        from clew import set_tables

        return bool(set_tables.table_of(self.owner) == saved.table)

    def contents(self, saved: Any) -> Iterable[Any]:
        return saved.members  # type: ignore[no-any-return]


class Buffer(Place):
    """A bytearray, an `array`, or anything else that shows its memory."""

    def read(self) -> bytes:
        return memoryview(self.owner).tobytes()

    def write(self, saved: bytes) -> None:
        if len(self.read()) == len(saved):
            memoryview(self.owner).cast("B")[:] = saved
        elif isinstance(self.owner, bytearray):
            self.owner[:] = saved
        else:
            del self.owner[:]
            self.owner.frombytes(saved)


class NumPyArray(Place):
    """An array of numbers or other plain data, saved as its bytes."""

    def read(self) -> bytes:
        return bytes(self.owner.tobytes())

    def holds(self, saved: bytes) -> bool:
        if self.owner.flags.c_contiguous and self.owner.dtype.kind in "biuf" and self.owner.size:
            return saved.startswith(self.owner.data.cast("B"))  # which copies nothing
        return self.read() == saved

    def write(self, saved: bytes) -> None:
        import numpy

        self.owner[...] = numpy.frombuffer(saved, self.owner.dtype).reshape(self.owner.shape)


class RandomState(Place):
    """A source of random numbers: Python's, or one of NumPy's bit generators."""

    def read(self) -> Any:
        return self.owner.getstate() if isinstance(self.owner, random.Random) else self.owner.state

    def write(self, saved: Any) -> None:
        if isinstance(self.owner, random.Random):
            self.owner.setstate(saved)
        else:
            self.owner.state = saved

    def holds(self, saved: Any) -> bool:
        now = self.read()
        return bool(now == saved) if type(now) is tuple else repr(now) == repr(saved)


class Namespace(Place):
    """Named variables, saved as a dict. Each one's label is this label and then its name."""

    @abstractmethod
    def assign(self, name: str, value: Any) -> None: ...

    @abstractmethod
    def delete(self, name: str) -> None: ...

    def write(self, saved: dict[str, Any]) -> None:
        now = self.read()
        for name in differing(now, saved):
            if name in saved:
                self.assign(name, saved[name])
            else:
                self.delete(name)

    def holds(self, saved: dict[str, Any]) -> bool:
        now = self.read()
        return identical(now.values(), saved.values()) and now.keys() == saved.keys()


def differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The names that are not bound to the same object in both."""
    return [name for name in one | other if one.get(name, one) is not other.get(name, other)]


class Fields(Namespace):
    """An object's `__dict__`."""

    @classmethod
    def of(cls, owner: object, label: str) -> Fields:
        """CPython is slow to read the fields of an object whose dict has been looked at, unless
        that dict has its own keys. Taking out the last item and putting it back gives it those."""
        fields = object.__getattribute__(owner, "__dict__")
        fields.update(islice(iter(fields.popitem, None), bool(fields)))  # in one step, for threads
        return cls(fields, label)

    def read(self) -> dict[str, Any]:
        return dict(self.owner)

    def assign(self, name: str, value: Any) -> None:
        self.owner[name] = value

    def delete(self, name: str) -> None:
        del self.owner[name]


class Global(Fields):
    """One variable of a module."""

    def __init__(self, owner: dict[str, Any], name: str) -> None:
        super().__init__(owner, "")
        self.name = name

    def read(self) -> dict[str, Any]:
        return {self.name: self.owner[self.name]} if self.name in self.owner else {}

    def holds(self, saved: dict[str, Any]) -> bool:
        return self.owner.get(self.name, self) is saved.get(self.name, self)


class Descriptors(Namespace):
    """An object's `__slots__`, or the contents of a closure's cell."""

    def __init__(self, owner: Any, label: str, descriptors: dict[str, Any]) -> None:
        super().__init__(owner, label)
        self.descriptors = descriptors

    def read(self) -> dict[str, Any]:
        found = {}
        for name, descriptor in self.descriptors.items():
            with suppress(AttributeError, ValueError):  # it is not set
                found[name] = descriptor.__get__(self.owner)
        return found

    def assign(self, name: str, value: Any) -> None:
        self.descriptors[name].__set__(self.owner, value)

    def delete(self, name: str) -> None:
        self.descriptors[name].__delete__(self.owner)


class ClassVariables(Namespace):
    """A class's attributes, but for the `__special__` and `_special_` ones, which are Python's."""

    def read(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self.owner).copy().items()
            if not (name[0] == name[-1] == "_" or name == "_abc_impl")
        }

    def assign(self, name: str, value: Any) -> None:
        type.__setattr__(self.owner, name, value)

    def delete(self, name: str) -> None:
        type.__delattr__(self.owner, name)
