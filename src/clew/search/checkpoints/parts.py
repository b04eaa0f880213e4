"""Divides a problem's rules and data into named parts, and digests each."""

from __future__ import annotations

import inspect
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import islice
from types import ModuleType
from typing import Any

from clew.caches import entries
from clew.engine.data.references import is_cached
from clew.engine.origins import is_users, package
from clew.engine.shielding import unshielded
from clew.results import InputError
from clew.search.checkpoints import format1
from clew.search.checkpoints.contents import (
    Items,
    Names,
    data_of,
    full_name,
    is_tool,
)
from clew.search.checkpoints.digests import LOOKUPS, SCALARS, VARIABLE, Digester, Opaque
from clew.search.checkpoints.set_orders import SetOrders
from clew.search.checkpoints.versions import VERSION

FORMAT = "format"  # the part that fingerprints of format 1 lack
CACHE, LIBRARY = "cache ", "library "  # these begin the names of parts
ORDER = "order"  # beside the digests of a part, and never compared
PRICES = "cost", "bound", "dominance"
GENERATORS = {
    "random.Random",
    "numpy.random._generator.Generator",
    "numpy.random.mtrand.RandomState",
}
MOST_PIECES, MOST_ENTRIES = 50, 1000


class Parts:
    """The digests of a problem's fields, hooks and variables, each under its own name.

    Unless it is `priced`, as for `best`, costs matter only if other hooks use them.
    """

    def __init__(
        self, digester: Digester, cached: Iterable[tuple[str, Any]], priced: bool, key: object
    ) -> None:
        self.digester, self.problem = digester, (problem := digester.home)
        self.parts: dict[str, dict[str, str]] = {}
        self.sequences: dict[str, list[Any]] = {}  # by part, those whose order counts
        self.objects: dict[str, dict[int, Any]] = {}  # by part, the data that it leads to, by id
        self.arbitrary: list[str] = []  # parts whose digests may differ in the next process
        self.subtle: list[str] = []  # parts that format 1 did not see all of
        self.orders = SetOrders(problem)
        own: dict[str, Any] = {"class": type(problem).__name__}
        if digester.version is None:
            own |= {f"`{name}`": member for name, member in digester.members(type(problem))}
            own |= {f"value of `{name}`": value for name, value in cached}
        own[f"`{VERSION}`"] = digester.version
        if key is not None:
            own["key"] = key  # which may name a method
        fields = {f"`{name}`": value for name, value in self.named_fields(problem)}
        self.follow(own | fields, priced)
        if not digester.exact:
            return
        if digester.version is None:  # or else new code may lay them out otherwise
            self.add_relations(own, fields)
        self.parts[FORMAT] = {"data": "2"}
        libraries = digester.libraries().items()
        self.parts = {LIBRARY + name: {"data": version} for name, version in libraries} | self.parts

    def named_fields(self, value: object, levels: int = 2) -> Iterator[tuple[str, Any]]:
        """Those of an object that a version covers are named as well, as they may come and go."""
        for name, item in data_of(value).items():
            is_covered = self.digester.is_covered(type(unshielded(item)))
            if levels and is_covered and hasattr(item, "__dict__") and not isinstance(item, tuple):
                yield name, type(item).__name__
                yield from (
                    (f"{name}.{n}", held) for n, held in self.named_fields(item, levels - 1)
                )
            else:
                yield name, item

    def add(self, name: str, value: Any, whole: bool = True) -> None:
        """Digest one part, or raise `InputError` if it cannot be seen into."""
        digester = self.digester
        try:
            self.parts[name] = digester(value)
        except (Opaque, RecursionError) as error:
            what = error if isinstance(error, Opaque) else "data that is nested too deeply"
            raise InputError(
                f"{type(self.problem).__name__} cannot have a checkpoint: its {name} holds {what}. "
                "Keep plain data there, or something that can be pickled"
            ) from error
        if whole and digester.exact:
            self.take_notes(name, value)

    def take_notes(self, name: str, value: Any) -> None:
        """Keep what the digester saw in a part, and add the lesser parts that go with it."""
        digester, places = self.digester, self.digester.numbering.places
        met = {places[number]: item for number, item in digester.numbers.values() if is_data(item)}
        self.objects[name] = {id(item): item for item in met.values()}
        # A model's rules were in no set, though objects made in turn can look so by their hashes.
        self.sequences[name] = [
            each
            for each in digester.sequences
            if not digester.is_covered(type(next(iter(each), 0)))
        ]
        self.arbitrary += [name] * digester.numbering.arbitrary
        ordered = any(isinstance(each, dict) and len(each) > 1 for each in digester.sequences)
        # No count depends on the order of the dicts in the catalog's own fields.
        if digester.subtle or (
            ordered and not (format1.was_versioned(self.problem) and name[0] == "`")
        ):
            self.subtle.append(name)
        if name.startswith(VARIABLE) and any(isinstance(item, dict) for item in met.values()):
            digester.loose = True
            self.add(f"{name} at its entries", value, whole=False)
            digester.loose = False
        lazy = {cls for cls in {*map(type, met.values())} if digester.is_users(cls)}
        for at in sorted(at for at in met if type(met[at]) in lazy)[:MOST_PIECES]:
            for field, item in [*getattr(met[at], "__dict__", {}).items()]:
                if is_cached(type(met[at]), field):
                    self.add(f"{CACHE}`{field}` at {name} {at}", item, whole=False)

    def follow(self, parts: dict[str, Any], priced: bool) -> None:
        """Add these parts, and then the classes, variables and caches that they lead to."""
        digester, found = self.digester, self.parts
        unused = [name for name in PRICES if not priced and f"`{name}`" in parts]
        idle = {name: parts.pop(f"`{name}`") for name in unused}
        inner: set[str] = set()
        while parts:
            for name, value in parts.items():
                self.add(name, value, whole=name not in inner)
            parts = {f"`{n}`": idle.pop(n) for n in PRICES if n in digester.names & {*idle}}
            parts |= {name: cls for name, cls in digester.described.items() if name not in found}
            for name, variable in digester.variables.items():
                if name not in found:
                    more = {f"{name} at {key}": item for key, item in self.pieces(variable)}
                    parts |= {name: variable} | more
                    inner |= {*more}
        for cache in [*digester.caches.values()]:
            self.add_cache(cache)

    def add_relations(self, own: dict[str, Any], fields: dict[str, Any]) -> None:
        """What no part shows alone: which fields share an object, and which names exist at all."""
        self.add("sharing of objects between fields", self.sharing(fields), whole=False)
        if variables := self.digester.variables:  # apart, since a memo may be among them
            self.add(f"{VARIABLE}sharing", self.sharing(fields | variables), whole=False)
        if self.digester.names & LOOKUPS:
            names = [name for name, member in own.items() if member is not None]
            self.add("list of attributes", sorted({*names, *fields}), whole=False)

    def sharing(self, parts: dict[str, Any]) -> Names:
        held = {name: self.objects.get(name, {}) for name in parts}
        holders = Counter(at for objects in held.values() for at in objects)
        return Names((n, parts[n]) for n in parts if any(holders[at] > 1 for at in held[n]))

    def add_cache(self, cache: Any) -> None:
        """What it has been asked differs from run to run, so the arguments are in the names."""
        held, digester = entries(cache), self.digester
        most = MOST_ENTRIES if digester.exact else MOST_PIECES
        groups = [[entry] for entry in held[:most]] if digester.exact or len(held) <= most else []
        if len(held) > most:
            if isinstance(digester, format1.OldDigester):
                held.sort(key=lambda entry: digester.text(entry[0], follow=False))
            groups.append(held)
        for group in groups:
            keys, results = map(Items, zip(*group, strict=True))
            self.add(name := f"{CACHE}`{cache.__name__}`", keys, whole=False)
            asked = next(iter(self.parts.pop(name).values()))[:12]
            self.add(f"{name} at {asked}", results)

    def pieces(self, variable: Any) -> list[tuple[str, Any]]:
        """The whole proves nothing if a counter is inside it, but the other pieces still do."""
        found = [*children(variable).items()]
        for name, piece in found:  # which grows
            if len(found) < 2 * MOST_PIECES:
                found += [(f"{name}.{key}", item) for key, item in children(piece).items()]
        if self.digester.exact:
            for name, piece in [("", variable), *found]:
                found += [(f"{name}{key}", item) for key, item in given(piece)]
        return found

    def instability(self) -> str | None:
        """Why another process would have other digests, as far as that can be told in this one."""
        names = (
            name for name, found in self.sequences.items() if self.orders.came_from_a_set(found)
        )
        if name := next(names, None) or next(iter(self.arbitrary), None):
            return (
                f"{name} seems to take its order from a set, which each process orders "
                "differently. Pass that set through sorted()"
            )
        for name, objects in self.objects.items():
            if (
                GENERATORS & {*map(full_name, {*map(type, objects.values())})}
                and self.orders.omits_a_seed()
            ):
                return f"{name} seems to hold a random generator with no seed. Give it one"
        return None

    def with_orders(self) -> dict[str, dict[str, str]]:
        """A few names may be in a set's order with nothing to show it, so that order is kept."""
        found = {name: self.orders.in_doubt(each) for name, each in self.sequences.items()}
        return self.parts | {n: self.parts[n] | {ORDER: text} for n, text in found.items() if text}

    def warn_if_unstable(self) -> None:
        """Say it now, and not when hours of work are to be resumed."""
        if reason := self.instability():
            warnings.warn(
                f"this checkpoint of {type(self.problem).__name__} may not resume in another "
                f"process: its {reason}, and begin again",
                stacklevel=1,
            )

    def unseen_by_format_1(self) -> str | None:
        """The name of something that could have changed without changing the old digests."""
        home = package(type(self.problem))
        modules = (name for name in sorted(self.digester.modules) if name and is_users(name, home))
        found = self.subtle + [
            f"module `{name}`" for name in modules if format1.was_installed(name)
        ]
        found += ["environment"] * bool(self.digester.names & {"environ", "getenv"})
        return found[0].partition(" at ")[0] if found else None


def is_data(item: Any) -> bool:
    """Whether it could matter that it is shared, and not merely equal."""
    if type(item) in (list, dict, set):
        return True
    return not (callable(item) or isinstance(item, Enum | ModuleType) or is_tool(item))


def children(value: Any) -> dict[Any, Any]:
    """The pieces of a small container or object, by key, for digests of their own."""
    if isinstance(value, dict | list | tuple) and len(value) > MOST_PIECES:
        return {}
    if isinstance(value, dict):
        return {} if {*map(type, value)} - {str, int} else value
    if isinstance(value, list | tuple):
        return {at: item for at, item in enumerate(value) if hasattr(item, "__dict__")}
    if inspect.isroutine(value) or isinstance(value, type | ModuleType | Enum):
        return {}
    tool = package(type(value)) in format1.TOOLS or not hasattr(value, "__dict__")
    held: dict[str, Any] = {} if tool else data_of(value)
    return held if len(held) <= MOST_PIECES else {}


def given(table: Any) -> Iterator[tuple[str, Any]]:
    """The first entries of a large dict, which still tell something once it has grown."""
    if isinstance(table, dict) and not children(table):
        for key, item in islice(table.items(), 2 * MOST_PIECES):
            if is_simple(key) and is_simple(item):
                yield f"[{key!a}]", item


def is_simple(value: Any) -> bool:
    if type(value) is tuple:
        return len(value) <= MOST_PIECES and all(map(is_simple, value))
    return type(value) in SCALARS or (type(value) is int and value.bit_length() < 1000)
