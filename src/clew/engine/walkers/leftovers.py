"""Tells whether compiled hooks have left the problem's data as a replay would find it."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from clew.compiler.shapes import Region, regions
from clew.engine.build import Build, Code
from clew.engine.data.outlines import Detail, Outliner
from clew.engine.data.survey import STATE
from clew.engine.translation.labels import labeled


class Watched(NamedTuple):
    """A sequence in the heap, with the Python object that it stands for."""

    label: str
    source: Any
    address: int
    region: Region


def has_dict(region: Region) -> bool:
    """Whether keys come or go in a dict that it is or holds."""
    return any(issubclass(part.type, dict) and part.resized for part in regions(region))


class Leftovers:
    """Compares two heaps, in the outermost sequences that hooks write in or below."""

    def __init__(self, build: Build) -> None:
        self.build, found = build, []
        for label, source, value, region in labeled(build.program.types, build.space.survey):
            address = build.image.addresses[region].get(id(value))
            if address and label:
                found.append(Watched(label, source, address, region))
        holders = {one.region for one in found if one.region.written}
        # What holds itself has no outermost part, and an object that was there is only named.
        inside = {r for h in holders for r in regions(h.item) if h not in regions(r.item)}
        inside = {r for r in inside if r.type not in build.program.types.instances}
        self.all = [one for one in found if one.region not in inside]
        parts = {r for region in {one.region for one in self.all} for r in regions(region)}
        self.stays_put = not any(part.allocated or part.resized for part in parts)
        # In a count, a set whose order matters has made the program depend on its history.
        labels = {one.label for one in self.all if build.program.ordered or has_dict(one.region)}
        self.ordered = {label for label in labels if build.space.changes.shows_order(label)}
        # The uses of a label do not tell what hooks see of the dicts inside it.
        self.ordered |= {o.label for o in self.all if any(map(has_dict, regions(o.region.item)))}
        self.flat = {one.region for one in self.all if not regions(one.region.item)}
        self.node = build.program.shape("node")
        self.changes_states = any(part.allocated and part.altered for part in regions(self.node))

    def watches_states(self) -> bool:
        """Whether hooks change in place what an earlier one has made for a state."""
        return self.changes_states and self.build.space.changes.matters(STATE)

    def outline_of(self, node: list[int], heap: memoryview, code: Code, detail: Detail) -> str:
        """The text of the state that some words stand for. Older data goes by its name."""
        state = self.build.image.decode(iter(node), self.node, heap, code.format)
        names = self.build.space.changes.names
        return Outliner(lambda thing: names.get(id(thing)), detail)(state)

    def watched(self) -> list[Watched]:
        return [one for one in self.all if self.build.space.changes.matters(one.label)]

    def between(
        self,
        heaps: tuple[memoryview, memoryview],
        watched: list[Watched],
        code: Code,
        detail: Detail,
    ) -> set[str]:
        """The labels of the sequences that differ."""
        names, image = self.build.space.changes.names, self.build.image
        spans = image.changing(code.format)
        old, new = (heap.cast("B") for heap in heaps)
        if self.stays_put and all(old[at].tobytes() == new[at].tobytes() for at in spans):
            return set()

        def cells(one: Watched, heap: memoryview) -> bytes:
            return image.body(one.address, one.region, heap, code.format).tobytes()

        def outline(one: Watched, heap: memoryview) -> str:
            value = image.contents(one.address, one.region, heap, code.format, ())
            if isinstance(one.source, Counter | defaultdict):  # whose zeros mean nothing
                value = defaultdict(getattr(one.source, "default_factory", int), value)
            wanted = detail if one.label in self.ordered else "value"
            return Outliner(lambda thing: names.get(id(thing)), wanted)(value)

        return {
            one.label
            for one in watched
            if (one.region not in self.flat or cells(one, heaps[0]) != cells(one, heaps[1]))
            and outline(one, heaps[0]) != outline(one, heaps[1])
        }
