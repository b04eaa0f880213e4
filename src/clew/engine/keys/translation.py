"""Translates a problem for the walkers that keep its states as keys."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from numbers import Number
from typing import Any

from clew.compiler.ir import Function
from clew.compiler.shapes import (
    Region,
    RowShape,
    Shape,
    alternatives,
    covers,
    describe_shape,
    is_mutable,
    is_portable,
    parts,
    regions,
    size,
)
from clew.compiler.values import Kind
from clew.engine.data.workspace import Workspace
from clew.engine.keys import steps
from clew.engine.keys.pricing import offers
from clew.engine.translation.program import HISTORY, LISTED, Program, Step
from clew.engine.walkers.prices import Pricing
from clew.results import NotCompilable

LONGEST_UNPACKED = 4  # words. A state of so few is its own key, since packing would cost more


class KeyedTranslation(Program):
    """A problem's one step from a key to its children's keys: `successors`, `moves`, or for
    a `Pricing`, `offers`."""

    def __init__(self, space: Workspace, step: str | Pricing, samples: Sequence[Any]) -> None:
        self.translator_type = partial(steps.KeyedTranslator, samples=samples)  # type: ignore[assignment]
        self.pricing = step if isinstance(step, Pricing) else None
        self.step = "offers" if isinstance(step, Pricing) else step
        self.visits = step != "successors"
        self.packs = False  # whether keys are packed, and not the state's own words
        self.numbers = False  # whether a choice is kept as its place among the choices
        self.keyed: list[Function] = []
        super().__init__(space.problem, space, lanes=False, ordered=self.visits)

    @property
    def state_shape(self) -> Shape:
        return self.shape("node").items[0]  # type: ignore[union-attr]

    @property
    def key_shapes(self) -> list[Shape]:
        """That of a state, and of any key that `dominance` gives."""
        return [self.state_shape, *filter(None, [self.shape("key")])]

    def functions(self) -> list[Function]:
        return self.listed + self.keyed

    def translate_steps(self, lanes: bool) -> None:
        state, extra = map(self.types.shape, self.root)
        self.types.named["node"] = RowShape((self.in_heap(state, "state"), extra), tuple)
        self.translate_keyed()
        while self.widened and not self.is_pure():  # The other steps show who changes what.
            self.listed = self.settle(LISTED)
            self.audit()
            self.widened = False
            self.translate_keyed()
        self.audit_states()

    def in_heap(self, shape: Shape, site: Hashable, is_row: bool = False) -> Shape:
        """The same shape, with any board and its rows in the heap. There a loop over the squares
        is one loop, where in registers it would be written out for each of them."""
        if not isinstance(shape, RowShape):
            return shape
        if is_long(shape) and (is_row or is_sequence(shape.items[0])):
            region = self.types.region(site, tuple)
            self.types.absorb(region, [self.in_heap(shape.items[0], (site, 0), is_row=True)])
            return region
        items = (self.in_heap(item, (site, at)) for at, item in enumerate(shape.items))
        return RowShape(tuple(items), shape.cls)

    def translate_keyed(self) -> None:
        if self.pricing:
            self.types.named["ceiling"] = Kind.INT
            wanted: Step = partial(offers, pricing=self.pricing), ("ceiling", "node")
        else:
            wanted = getattr(steps, self.step), ("node",)
        self.keyed = self.settle({self.step: wanted})

    def translate(self, name: str, step: Any, shapes: tuple[str, ...], in_lanes: bool) -> Function:
        """Translate the keyed step in the plainest way that its states and choices allow so far."""
        if name != self.step:
            return super().translate(name, step, shapes, in_lanes)
        step = partial(step, numbered=True) if self.numbers else step
        function = super().translate(name, step, shapes[:-1] if self.packs else shapes, in_lanes)
        self.types.changed |= self.choose_layout()
        if self.types.changed:  # Expect slices, or the first would cost one more pass.
            for region in regions(self.state_shape):
                self.types.mark(region, "resized", region.type is tuple and region.allocated)
        return function

    def choose_layout(self) -> bool:
        """Pack states and number choices, once that proves needed. Return whether it just has."""
        packs = self.packs or not all(map(self.is_own_key, self.key_shapes))
        numbers = self.numbers or not is_storable(self.shape("label"))
        if changed := (packs, numbers) != (self.packs, self.numbers):
            self.packs, self.numbers = packs, numbers
            for name in "label", "rest":
                self.types.named.pop(name, None)
        return changed

    def is_own_key(self, shape: Shape) -> bool:
        """Whether a state's few words will do as its key. A count may miss that two of the
        problem's tables are equal, and only be slower."""
        if any(self.visits or region.allocated or region.written for region in regions(shape)):
            return False
        loose = any(map(is_real, parts(shape)))  # 0.0 and -0.0 are equal
        return size(shape) <= LONGEST_UNPACKED * (2 if self.pricing else 1) and not loose

    def audit_states(self) -> None:
        """Refuse states whose keys would not tell all that Python can."""
        name, state = self.name, self.state_shape
        if self.depends_on_history():
            raise NotCompilable(f"{name} {HISTORY}")
        if not (self.problem.merge or self.is_pure()) or not size(state):
            raise NotCompilable(f"{name} keeps part of its state in its own fields")
        pieces = [part for shape in self.key_shapes for part in parts(shape)]
        for part in pieces:
            if isinstance(part, Region) and part.ordered and part.allocated:
                raise NotCompilable(
                    f"{name} depends on the order of a frozenset in its state (sort it first)"
                )
            families = [family for one in alternatives(part) for family in families_of(one)]
            if len(set(families)) < len(families):
                raise NotCompilable(f"{name}'s states mix types whose values may be equal")
        for part in pieces if self.visits else ():
            if isinstance(part, Kind) and Kind.CUSTOM in part:
                raise NotCompilable(f"{name}'s states hold objects that define their own ==")
            if is_mutable(part):
                raise NotCompilable(f"{name}'s states hold {describe_shape(part)}")


def is_long(shape: RowShape) -> bool:
    """Whether it is a tuple of more than a few items, all of one shape."""
    alike = all(covers(shape.items[0], item) for item in shape.items)
    return shape.cls is tuple and alike and len(shape.items) > LONGEST_UNPACKED


def is_sequence(shape: Shape) -> bool:
    return shape is Kind.STRING or isinstance(shape, RowShape)


def families_of(shape: Shape) -> list[type]:
    """Values of one family may be equal although they lie in other words, as 1 and 1.0 do."""
    if isinstance(shape, Kind):
        kinds = {Number: Kind.WHOLE | Kind.REAL, str: Kind.TEXT}
        return [family for family, kind in kinds.items() if shape & kind]
    cls = shape.type if isinstance(shape, Region) else getattr(shape, "cls", object)
    return [family for family in (Number, str, tuple) if issubclass(cls, family)]


def is_real(shape: Shape) -> bool:
    return isinstance(shape, Kind) and bool(shape & Kind.REAL)


def is_storable(choice: Shape) -> bool:
    """Whether a choice's words still say just what it is once the step has returned."""
    built = any(region.allocated for region in regions(choice))
    return not built and all(is_portable(part) and not is_real(part) for part in parts(choice))
