"""Tells whether a list, tuple or dict took its order from a set, as the next process would not.

A set lists its members by their slots in a hash table, and Python hashes strings anew in each
process. A long sequence in that order is no accident. A short one often is, so it counts only if
the program makes sets, and the order is neither sorted nor typed in the source.
"""

from __future__ import annotations

import dis
import linecache
import math
import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from itertools import chain, islice, pairwise
from types import CodeType, FrameType
from typing import Any

from clew.bytecode import codes
from clew.engine.origins import is_users, package, place_of
from clew.search.checkpoints import sources
from clew.search.checkpoints.contents import data_of

NO_ACCIDENT = 1e-7
SAMPLE = 60  # items of a sequence
SHORT = 24  # items, beyond which a set's order is always clear


def varies(item: Any) -> bool:
    """Whether its hash differs from one process to the next."""
    if isinstance(item, tuple | frozenset):
        return any(map(varies, item))
    if is_dataclass(item) and type(item).__hash__ is not object.__hash__:
        return any(map(varies, data_of(item).values()))
    if isinstance(item, int):
        return False
    return (
        isinstance(item, str | bytes | Enum)
        or hasattr(item, "__dict__")
        or hasattr(item, "__slots__")
    )


def chance_of_hash_order(items: list[Any], length: int) -> float | None:
    """How likely a shuffle is to look so like a set of this length. None if it is unlike one."""
    hashes, found = [*map(hash, items)], []
    for bits in range(max(3, length.bit_length()), length.bit_length() + (4 if length < 8 else 7)):
        slots = [each % 2**bits for each in hashes]
        rising: list[int] = []  # as long as the longest rising subsequence
        for slot in slots:
            at = bisect_left(rising, slot)
            rising[at : at + 1] = [slot]
        # A member is out of place only after a collision, and may then displace others.
        collisions, kept = len(slots) - len({*slots}), len(rising)
        if len(slots) - kept <= 2 * collisions + len(slots) // 8:
            found.append(math.comb(len(slots), kept) / math.factorial(kept))
    return min(1.0, 8 * min(found)) if found else None


def probes(item: Any, size: int) -> Iterator[int]:
    """The slots that CPython tries for a member of a set, until one is free."""
    perturb = hash(item) % 2**sys.hash_info.width
    slot = perturb % size
    while True:
        yield from range(slot, slot + (10 if slot + 9 < size else 1))
        perturb >>= 5
        slot = (5 * slot + 1 + perturb) % size


def fits_a_set(items: tuple[Any, ...]) -> bool:
    """Whether adding a few items to a set, in some order, could leave them in just this one."""

    def fits(size: int, placed: dict[int, set[int]]) -> bool:
        """`placed` has the slots of the first items, each with those that it found taken."""
        if len(placed) == len(items):
            full: set[int] = set()
            for _ in items:
                full |= {slot for slot, taken in placed.items() if taken <= full}
            return len(full) == len(items)
        last, tried = (
            max(placed, default=-1),
            [*islice(probes(items[len(placed)], size), len(items))],
        )
        for at, slot in enumerate(tried):
            if slot > last:
                more = placed | {slot: {*tried[:at]}}
                gaps = {*chain.from_iterable(more.values())} - more.keys()
                if min(gaps, default=size) > slot and fits(size, more):
                    return True
        return False

    sizes = (size for size in (8, 16, 32, 64, 128) if 5 * len(items) / 3 <= size <= 8 * len(items))
    return any(fits(size, {}) for size in sizes)


class SetOrders:
    """Judges whether sequences are in a set's order, by their hashes and the user's code."""

    def __init__(self, problem: object) -> None:
        self.problem, self.home = problem, package(type(problem))

    def came_from_a_set(self, sequences: list[Any]) -> bool:
        """Those of one type are judged together as well, such as all the lists of neighbors."""
        groups = defaultdict(list)
        for sequence in sequences:
            if len(sequence) > 1:
                groups[type(sequence), type(next(iter(sequence)))].append(sequence)
        return any(map(self.is_suspect, groups.values()))

    def in_doubt(self, sequences: list[Any]) -> str:
        """The first few short sequences of names that a set could have given, as text."""
        short = (tuple(each) for each in sequences[:SAMPLE] if 1 < len(each) <= SHORT)
        names = (each for each in short if all(type(item) is str for item in each))
        found = islice(filter(fits_a_set, names), 5)
        return ", ".join(ascii([*each]) for each in found)[:1000]

    def is_suspect(self, group: list[Any]) -> bool:
        """Whether these sequences look too much like sets for that to be chance."""
        longest = sorted(group, key=len, reverse=True)[:SAMPLE]
        distinct: dict[tuple[Any, ...], float | None] = {}
        for sequence in longest:
            with suppress(TypeError):  # What cannot be hashed was in no set.
                items = tuple(islice(sequence, SAMPLE))
                if len({*items}) == len(items):
                    distinct[items] = self.chance(items, len(sequence))
        chances = [chance for chance in distinct.values() if chance is not None]
        if any(chance * len(distinct) < NO_ACCIDENT for chance in chances):
            return True
        if not chances or len(chances) < 0.9 * len(distinct):
            return False
        if math.prod(chances) < NO_ACCIDENT:
            return True
        words = [s for s in distinct if len(s) <= SHORT and all(type(x) is str for x in s)]
        fit = words and all(each in self.gathered or fits_a_set(each) for each in words)
        return bool(fit) and self.makes_sets and not all(map(self.is_deliberate, words))

    def chance(self, items: tuple[Any, ...], length: int) -> float | None:
        if items in self.gathered:
            return 1 / math.factorial(len(items))
        if not (items := tuple(filter(varies, items))):  # Small ints are in order anyway.
            return None
        addresses = [*map(id, items)]  # Objects that are made in turn may well hash in turn.
        by_address = type(items[0]).__hash__ is vars(object)["__hash__"]
        if by_address and sorted(addresses) in (addresses, addresses[::-1]):
            return None
        return chance_of_hash_order([*items], length)

    @cached_property
    def frames(self) -> list[FrameType]:
        """Those of the user's calls that led here."""
        found, frame = [], sys._getframe().f_back
        while frame:
            if is_users(frame.f_globals.get("__name__"), self.home):
                found.append(frame)
            frame = frame.f_back
        return found

    @cached_property
    def modules(self) -> list[str]:
        names = dict.fromkeys(base.__module__ for base in type(self.problem).__mro__)
        return [name for name in names if name in sys.modules and is_users(name, self.home)]

    @cached_property
    def gathered(self) -> set[tuple[Any, ...]]:
        """The orders in which a loop meets the ends of a set of edges, for the sets at hand."""
        scopes = [data_of(self.problem), *(vars(sys.modules[name]) for name in self.modules)]
        scopes += [scope for frame in self.frames for scope in (frame.f_locals, frame.f_globals)]
        sets = {id(v): v for s in scopes for v in [*s.values()] if type(v) in (set, frozenset)}
        found = set()
        for members in sets.values():
            rows = [
                row for row in islice(members, 50 * SAMPLE) if isinstance(row, tuple | frozenset)
            ]
            if rows and varies(rows[0]):
                for met in chain.from_iterable(rows), *zip(*rows, strict=False):
                    found.add(tuple(islice(dict.fromkeys(met), SAMPLE)))
        return found

    @cached_property
    def program(self) -> list[dis.Instruction]:
        """The code that may have made the problem."""
        found: list[CodeType] = [code for frame in self.frames for code in codes(frame.f_code)]
        for name in self.modules:
            text = "".join(linecache.getlines(place_of(name)))
            found += chain.from_iterable(sources.parse(text)[1].values())
        return [step for code in dict.fromkeys(found) for step in dis.get_instructions(code)]

    @cached_property
    def makes_sets(self) -> bool:
        names = "set", "frozenset"
        made = any(step.opname == "BUILD_SET" or step.argval in names for step in self.program)
        # `one.keys() - other` makes one too.
        keys = any(step.argval == "keys" for step in self.program)
        return made or (
            keys
            and any(step.opname == "BINARY_OP" and step.argrepr in "-&|^" for step in self.program)
        )

    def omits_a_seed(self) -> bool:
        """Whether the program makes a random generator from nothing."""
        steps = [step for step in self.program if step.opname not in ("PUSH_NULL", "PRECALL")]
        return any(
            maker.argval in ("Random", "RandomState", "default_rng")
            and call.opname == "CALL"
            and not call.arg
            for maker, call in pairwise(steps)
        )

    def is_deliberate(self, names: tuple[str, ...]) -> bool:
        """Whether the names are sorted, or the source has them in this order."""
        if sorted(names) in ([*names], [*reversed(names)]):
            return True
        constants = (step.argval for step in self.program if step.opname == "LOAD_CONST")
        typed = [*mentions(tuple(constants), {*names})]
        runs = (tuple(typed[at : at + len(names)]) for at in range(len(typed)))
        return names == tuple(dict.fromkeys(typed)) or names in runs


def mentions(constant: Any, names: set[str]) -> Iterator[str]:
    if isinstance(constant, tuple):
        for item in constant:
            yield from mentions(item, names)
    elif isinstance(constant, str):
        words = constant if {*constant} <= names else re.findall(r"\w+", constant)
        yield from [constant] if constant in names else filter(names.__contains__, words)
