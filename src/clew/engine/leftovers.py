"""Tells whether compiled hooks, back at the start, have left the problem's data as it was."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from clew.compiler.shapes import HEADER, ITEMS, LENGTH, Region, regions, size
from clew.engine.build import Build, Code
from clew.engine.data.outlines import Detail, Outliner


class Leftovers:
    """`watched` has the outermost sequences in the heap that hooks write in or below."""

    def __init__(self, build: Build) -> None:
        self.build, types, survey = build, build.program.types, build.space.survey
        sources = {id(made): source for source, made in types.memos.values()}
        labels = {key: label for key, (_, label) in survey.objects.items()}
        for (owner, name), box in types.fields.items():
            if owner in survey.objects:  # and is not a wrapper
                labels[id(box)] = survey.prefix(survey.objects[owner][0]) + name
        found = []
        for value, region in types.constants.values():
            source, region = sources.get(id(value), value), region.find()
            address = build.image.addresses.get((id(value), region))
            if address and id(source) in labels and any(r.written for r in regions(region)):
                found.append((labels[id(source)], source, address, region))
        inside = {r for *_, region in found if region.written for r in regions(region.item)}
        self.watched = [entry for entry in found if entry[-1] not in inside]

    def labels(self, code: Code, heap: memoryview, detail: Detail) -> frozenset[str]:
        first = memoryview(code.heap).cast("q")

        def outline(source: Any, address: int, region: Region, cells: memoryview) -> str:
            value = self.build.image.decode(iter([address]), region, cells, code.format)
            if isinstance(source, Counter | defaultdict):  # whose zeros mean nothing
                value = defaultdict(getattr(source, "default_factory", int), value)
            return Outliner(lambda thing: self.build.space.changes.names.get(id(thing)), detail)(
                value
            )

        def is_untouched(address: int, region: Region) -> bool:
            word = code.format.bits // 64
            header = code.format.unpack(first[address * word : (address + HEADER) * word])
            span = slice(
                address * word, (header[ITEMS] + header[LENGTH] * size(region.item)) * word
            )
            return not regions(region.item) and heap[span] == first[span]

        return frozenset(
            label
            for label, source, address, region in self.watched
            if not (is_untouched(address, region) or self.build.space.changes.is_idle(label))
            and outline(source, address, region, heap) != outline(source, address, region, first)
        )
