"""Does to Python's objects what a call has done to their words."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import add
from typing import Any

from clew.compiler.heap import Format
from clew.compiler.layouts import FINGER
from clew.compiler.shapes import LENGTH, Region
from clew.recursion.cells import body, cells_of
from clew.recursion.images import Image
from clew.recursion.printing import play
from clew.recursion.reading import Reader, refill


class Changes:
    """Making it touches none of the user's data, so it can still be dropped. `apply` cannot fail
    before it prints."""

    def __init__(self, image: Image, format: Format, before: memoryview, after: memoryview) -> None:
        self.plan = plan = image.plan
        self.old, self.new = cells_of(before, format), Reader(image, cells_of(after, format))
        self.steps: list[Callable[[], object]] = []
        self.logs: dict[int, list[Any]] = {id(log): [] for log in plan.types.logs.values()}
        for region, members in image.written().items():
            pairs = [(one, image.address_of(one, region)) for one in members.values()]
            pairs = [pair for pair in pairs if self.has_changed(pair[1], region)]
            contents = self.new.contents([at for _, at in pairs], region) if pairs else []
            for (container, _), items in zip(pairs, contents, strict=True):
                self.note(container, items, region)
        self.new.finish()
        self.result, *_ = self.logs[id(plan.types.log("result"))] or [None]
        self.yielded = self.logs[id(plan.types.log("yielded"))]

    def has_changed(self, address: int, region: Region) -> bool:
        old, new = self.old, self.new.cells
        fields = (LENGTH, FINGER) if region.ordered else (LENGTH,)
        if any(old[address + field] != new[address + field] for field in fields):
            return True
        return body(old, address, region) != body(new, address, region)

    def note(self, container: Any, items: Any, region: Region) -> None:
        plan = self.plan
        if id(container) in self.logs:
            self.logs[id(container)] = items
        elif region in plan.sums:
            self.steps.append(lambda: refill(container, [*map(add, container, items)], region))
        elif region in plan.sinks and region.type is not set:
            self.steps.append(partial(container.extend, items))
        elif region in plan.added_to and region.type is set and not region.ordered:
            self.steps.append(partial(container.update, items))
        else:
            self.steps.append(partial(refill, container, items, region))

    def apply(self) -> Any:
        """Return the call's result."""
        plan, types = self.plan, self.plan.types
        for step in self.steps:
            step()
        for variable, [value] in types.boxes.values():
            variable.set(value)
        for mirror in plan.changed_mirrors:
            mirror.write(*mirror.parts)
        if prints := plan.b.prints:
            logs = [(self.logs[id(types.log(at))], names) for at, names in prints.items()]
            play(logs, self.logs[id(types.log("order"))])
        return self.result
