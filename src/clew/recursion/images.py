"""Lays out the data of one call as words.

    pinned containers | data that no call changes | this call's own | the arena

The second part is the `Base`, which is laid out once and then only compared with its objects.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from clew.compiler.heap import LONGEST, Format, Heap, Limits, Placed
from clew.compiler.layouts import box_of, has_items_apart, points
from clew.compiler.shapes import HEADER, ITEMS, OPAQUE, Region, Shape, leaves, regions
from clew.compiler.values import Kind
from clew.recursion.fitting import entries_fit, fits
from clew.recursion.lessons import Misfit
from clew.recursion.plan import Pinned, Plan
from clew.recursion.variables import Snapshot, TooHeavy, weight_of


class Part(Heap):
    """A stretch of the heap, and its share of the pinned containers."""

    def __init__(self, plan: Plan, origin: int) -> None:
        super().__init__(plan.types, origin)
        self.plan = plan
        self.moves: list[tuple[Pinned, int]] = []  # each, and the index of its words here
        self.members: dict[Region, dict[int, Any]] = defaultdict(dict)  # by id
        self.stand_ins: dict[int, Any] = {}

    def misfit(self) -> Misfit:
        return Misfit(self.plan.line)

    def keys_of(self, containers: Sequence[Any], region: Region) -> list[Any]:
        return [*map(id, containers)]

    def columns(self, values: Sequence[Any], shape: Shape) -> list[Any]:
        if not fits(values, shape):
            raise self.misfit()
        return super().columns(values, shape)

    def place_all(self, containers: Sequence[Any], region: Region) -> list[int]:
        region = region.find()
        self.members[region].update(zip(map(id, containers), containers, strict=True))
        if region in self.plan.sinks or region in self.plan.sums:
            containers = [self.stand_in(one, region) for one in containers]
        return super().place_all(containers, region)

    def stand_in(self, container: Any, region: Region) -> Any:
        """What a call only adds to begins empty or at 0, so that its past costs nothing."""
        if id(container) not in self.stand_ins:
            if region in self.plan.sums and not fits(container, Kind.INT):
                raise self.misfit()
            blank = [0] * len(container) if region in self.plan.sums else region.type()
            self.stand_ins[id(container)] = blank
        return self.stand_ins[id(container)]

    def address_of(self, container: Any, region: Region) -> int:
        return self.addresses[region][id(self.stand_ins.get(id(container), container))]

    def fill(self, region: Region, placed: Placed) -> None:
        if region.narrowed and not entries_fit(placed.containers, region):
            raise self.misfit()
        super().fill(region, placed)

    def index(self, keys: Any, region: Region, capacity: int) -> list[int]:
        box = box_of(region)
        if box and not all(map(box.holds, points([*keys], box.shape, self.types.atom))):
            raise self.misfit()
        return super().index(keys, region, capacity)

    def pin(self, pinned: list[Pinned]) -> None:
        """Lay containers out as usual, but have all that points to them point to their places."""
        for one in pinned:
            first = len(self.words)
            self.place_all([one.container], one.region)
            if not has_items_apart(one.region) and len(self.words) - first != one.words:
                raise self.misfit()
            key = id(self.stand_ins.get(id(one.container), one.container))
            self.addresses[one.region][key] = one.address
            self.moves.append((one, first))

    def patches(self, format: Format) -> list[tuple[int, bytes]]:
        """The bytes that belong at each pinned address."""
        patches = []
        for one, first in self.moves:
            words = self.words[first : first + one.words]
            if not has_items_apart(one.region):
                words[ITEMS] = one.address + HEADER
            patches.append((one.address * format.bits // 8, format.pack(words)))
        return patches

    def originals(self) -> dict[int, Any]:
        """Its containers by their addresses."""
        return {
            self.address_of(one, region): one
            for region, members in self.members.items()
            for one in members.values()
        }


class Base(Part):
    """The steady data of a plan and of one call."""

    def __init__(self, plan: Plan, arguments: tuple[Any, ...]) -> None:
        super().__init__(plan, plan.pinned_words)
        self.is_steady = cache(self.never_changes)
        self.changing = [one for one in plan.pinned if not self.is_steady(one.region)]
        steady = [one for one in plan.pinned if self.is_steady(one.region)]
        tables = {id(part) for table in self.types.tables.values() for part in table[1:]}
        self.sample = Part(plan, 0)  # which finds the containers, and completes the atoms' tables
        self.sample.pin([one for one in plan.pinned if id(one.container) not in tables])
        self.first = self.sample.encode(plan.varying(arguments), plan.arguments)
        self.sample.fill_all()
        self.atoms = len(self.types.atoms)
        self.pin(steady)
        for region, members in self.sample.members.items():
            if self.is_steady(region):
                self.place_all([*members.values()], region)
        self.fill_all()
        self.objects = self.originals()
        held = [one for one in self.objects.values() if type(one) not in (tuple, frozenset)]
        instances = self.types.instances
        self.snapshot = Snapshot([vars(one) if type(one) in instances else one for one in held])
        self.packed = cache(self.pack)

    def never_changes(self, region: Region) -> bool:
        """Whether no call changes what it leads to, and a `Snapshot` can tell if Python does."""
        instances = self.types.instances
        return not any(
            one.written or (one.type in instances and hasattr(one.type, "__slots__"))
            for one in regions(region)
        )

    def pack(self, format: Format) -> bytes:
        data = bytearray(self.origin * format.bits // 8) + format.pack(self.words)
        for at, patch in self.patches(format):
            data[at : at + len(patch)] = patch
        return bytes(data)


class Image(Part):
    """All else that one call can reach."""

    def __init__(self, base: Base, arguments: tuple[Any, ...], room: float = math.inf) -> None:
        super().__init__(base.plan, base.origin + len(base.words))
        self.base, self.room = base, room  # the weight that it may still take on
        self.pin(base.changing)
        self.arguments = self.encode(self.plan.varying(arguments), self.plan.arguments)
        self.fill_all()
        self.refuse_aliases()

    def place_all(self, containers: Sequence[Any], region: Region) -> list[int]:
        if not (known := self.base.addresses.get(region.find())):
            return super().place_all(containers, region)
        new = iter(super().place_all([one for one in containers if id(one) not in known], region))
        return [known.get(id(one)) or next(new) for one in containers]

    def fill(self, region: Region, placed: Placed) -> None:
        self.room -= weight_of(region.type, placed.containers)
        if self.room < 0:
            raise TooHeavy
        super().fill(region, placed)

    def groups(self) -> list[dict[int, Any]]:
        """The `members` of each region, here and in the base."""
        return [*self.members.values(), *self.base.members.values()]

    def written(self) -> dict[Region, dict[int, Any]]:
        """The `members` that a call may change."""
        return {region: group for region, group in self.members.items() if region.written and group}

    def refuse_aliases(self) -> None:
        """A container that changes must lie in one place only, and be no constant of the code."""
        groups = self.groups()
        for members in self.written().values():
            ids = members.keys()
            shared = any(one is not members and not ids.isdisjoint(one.keys()) for one in groups)
            if shared or not self.plan.folded.isdisjoint(ids):
                raise self.misfit()

    def steady_words(self) -> int:
        """How much of it a new base would take over."""
        steady = (group for region, group in self.members.items() if self.base.is_steady(region))
        return sum(
            4 + len(getattr(one, "__dict__", one)) for group in steady for one in group.values()
        )


def limits_of(base: Base, region: Region, word: int | None, signs: bool) -> Limits | None:
    """A bet on what a load can give, so rough that it holds for most later calls."""
    if word is None:
        return Limits(0, LONGEST)
    if word == OPAQUE:
        return None
    leaf = leaves(region.item)[word]
    if leaf is Kind.BOOL:
        return Limits(0, 1)
    seen = [*base.seen[region, word], *base.sample.seen[region, word]]
    if region.filled or not seen or not signs or max(map(abs, seen)) > LONGEST:
        return None
    return Limits(0 if min(seen) >= 0 else -LONGEST, LONGEST)
