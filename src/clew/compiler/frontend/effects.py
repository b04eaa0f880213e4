"""What a stretch of code reads and changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from clew.compiler.frontend.builder import Builder
from clew.compiler.shapes import Region
from clew.compiler.values import Cell, Closure, Either, Method, Row, Value


def roots(regions: Iterable[Region]) -> set[Region]:
    return {region.find() for region in regions}


@dataclass(eq=False)
class Effects:
    """It listens among `Builder.unordered`, as a loop that belongs to no frame."""

    measured: set[Region] = field(default_factory=set)  # the changeable data that it reads
    written: set[Region] = field(default_factory=set)
    assigns: bool = False  # a variable of an outer function
    frame = None
    older = ()

    def add(self, other: Effects) -> bool:
        """Take in more. Return whether any were new."""
        before = roots(self.measured), roots(self.written), self.assigns
        self.measured = roots(self.measured | other.measured)
        self.written = roots(self.written | other.written)
        self.assigns |= other.assigns
        return before != (self.measured, self.written, self.assigns)

    def repeat(self, b: Builder) -> None:
        """Have them here too, as a call of that code does."""
        b.writes += self.written
        b.shared_writes += self.assigns
        for loop in b.unordered:
            loop.measured |= self.measured


@contextmanager
def watching(b: Builder) -> Iterator[Effects]:
    """The effects of the code that is translated meanwhile, which are complete afterward."""
    effects, writes, shared_writes = Effects(), len(b.writes), b.shared_writes
    b.unordered.append(effects)
    try:
        yield effects
    finally:
        b.unordered.remove(effects)
        changeable = (r for r in effects.measured if r.type not in (tuple, frozenset))
        effects.measured, effects.written = roots(changeable), roots(b.writes[writes:])
        effects.assigns = b.shared_writes != shared_writes


def cells_behind(b: Builder, *values: Value) -> list[Cell]:
    """The variables of enclosing functions that some values can reach, through closures."""
    cells, waiting = list[Cell](), [*values]
    for value in waiting:
        if isinstance(value, Cell):
            if value not in cells:
                cells.append(value)
                waiting.append(b.env.get(value))
        elif isinstance(value, Closure):
            waiting += *value.cells, value.defaults
        elif isinstance(value, Method):
            waiting += value.function, value.receiver
        elif isinstance(value, Row | Either):
            waiting += value.items if isinstance(value, Row) else value.options
    return cells
