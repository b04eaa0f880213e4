"""Finds the least shape that covers two others, merging regions as it goes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from operator import is_
from typing import Any

from clew.compiler.shapes import (
    LETTER,
    REGION_FACTS,
    Fixed,
    Region,
    RowShape,
    Shape,
    alternatives,
    describe_shape,
    go_together,
    is_maybe,
    is_string,
    is_union,
    nesting,
)
from clew.compiler.values import (
    ANYTHING,
    Kind,
    Maybe,
    Refusal,
    Union,
)

DEEPEST_ROW = 2  # of tags inside tags


class Unifier(ABC):
    """Facts about regions, and the one way to change them."""

    changed: bool  # whether code that is already written is out of date
    sites: dict[Hashable, Region]
    optional: list[Shape]  # the shapes whose words may all be zeros

    @abstractmethod
    def variable(self, shape: Shape, other: Shape) -> Shape:
        """The shape of a `Fixed` object once others may be in its place."""

    def go_together(self, shape: Shape, other: Shape) -> bool:
        """Whether two shapes are to be made one without a tag."""
        return go_together(shape, other)

    def learn(self, facts: dict[Any, Any], key: Hashable, value: Any, assumed: bool = True) -> None:
        """The one way to change a fact. `assumed` says that code may rest on what was known."""
        if key not in facts or facts[key] is not value:
            facts[key] = value
            self.changed |= assumed

    def mark(self, region: Region, fact: str, value: Any = True) -> None:
        """Learn one of the `REGION_FACTS`, unless it is known already."""
        region = region.find()
        if value and not getattr(region, fact):
            self.learn(vars(region), fact, value, region.depends_on(fact))

    def region(self, site: Hashable, type: type) -> Region:
        """The region of the sequences that are made at a site."""
        if (site, type) not in self.sites:
            self.sites[site, type] = Region(type)
        return self.sites[site, type].find()

    def spellings(self) -> Region:
        """Where the code points of the strings that are atoms lie."""
        self.absorb(self.region("spellings", tuple), [Kind.INT])
        return self.region("spellings", tuple)

    def spelled(self, shape: Shape) -> Shape:
        """The shape of some strings as their code points."""
        if shape is Kind.STRING:
            return RowShape((self.spellings(),), str)
        return LETTER if shape is Kind.TEXT else shape

    def absorb(self, region: Region, shapes: Iterable[Shape]) -> None:
        """Widen a region's items to cover some shapes."""
        try:
            for shape in shapes:
                old: Any = ANYTHING
                while old is not (old := region.find().item):  # It may hold itself.
                    shape = self.unify(old, shape, region.find())
                self.learn(vars(region.find()), "item", shape, region.find().relied_on)
        except Refusal as refusal:  # A caller may carry on, but never with this region.
            self.mark(region, "flaw", str(refusal))
            raise

    def unify(self, old: Shape, new: Shape, site: Hashable) -> Shape:
        """The least shape that covers both, which is `old` itself if that will do."""
        if old is None or new is None or old is new:
            return new if old is None else old
        if isinstance(old, Fixed) and isinstance(new, Fixed) and old.value is new.value:
            return old
        old, new = self.variable(old, new), self.variable(new, old)
        if isinstance(old, Kind) and isinstance(new, Kind) and self.go_together(old, new):
            return old | new
        if Kind.NONE in (old, new) or is_maybe(old) or is_maybe(new):
            return self.unify_maybe(old, new, site)
        if is_union(old) or is_union(new) or not self.go_together(old, new):
            return self.unite(old, new, site)
        if is_string(old) or is_string(new):  # and the other is one that hooks build
            old, new = self.spelled(old), self.spelled(new)
        if isinstance(old, Region) and isinstance(new, Region) and old.type is new.type:
            self.merge(old.find(), new.find())
            return old
        if isinstance(old, RowShape) and isinstance(new, RowShape):
            if old.cls is new.cls and len(old.items) == len(new.items):
                pairs = enumerate(zip(old.items, new.items, strict=True))
                items = tuple(self.unify(a, b, (site, i)) for i, (a, b) in pairs)
                same = all(a is b for a, b in zip(items, old.items, strict=True))
                return old if same else RowShape(items, old.cls)
            if old.cls is new.cls is tuple:
                region = self.region(site, tuple)
                self.absorb(region, old.items + new.items)
                return region
        for one, other in (old, new), (new, old):
            mixed = isinstance(one, Region) and isinstance(other, RowShape)
            if mixed and one.type is other.cls is tuple:  # type: ignore[union-attr]
                self.absorb(one, other.items)  # type: ignore[arg-type, union-attr]
                return one
        raise Refusal(
            f"keeps {describe_shape(old)} and {describe_shape(new)} in one container or variable"
        )

    def unify_maybe(self, old: Any, new: Any, site: Hashable) -> Shape:
        """`unify`, where either may be None."""
        one, other = (
            s.items[1] if is_maybe(s) else None if s is Kind.NONE else s for s in (old, new)
        )
        inner = self.unify(one, other, (site, 1))
        if is_maybe(old) and inner is one:
            return old  # type: ignore[no-any-return]
        inner = self.shallow(inner, site)
        self.optional.append(inner)
        return RowShape((Kind.BOOL, inner), Maybe)

    def unite(self, old: Shape, new: Shape, site: Hashable) -> Shape:
        """`unify`, where a tag must tell the types apart."""
        options = [*alternatives(old)]
        for shape in alternatives(new):
            at = next((at for at, one in enumerate(options) if self.go_together(one, shape)), None)
            if at is None:
                options.append(self.shallow(shape, site))
            else:
                options[at] = self.shallow(self.unify(options[at], shape, (site, at)), site)
        if len(options) == len(alternatives(old)) and all(map(is_, options, alternatives(old))):
            return old
        self.optional += options
        return RowShape((Kind.INT, *options), Union)

    def shallow(self, shape: Shape, site: Hashable) -> Shape:
        """A tuple that may nest without end, as a linked list does, moves to the heap."""
        if nesting(shape) < DEEPEST_ROW or not isinstance(shape, RowShape) or is_union(shape):
            return shape
        if shape.cls is not tuple:
            raise Refusal(f"nests {describe_shape(shape)} in itself without end")
        self.absorb(region := self.region(site, tuple), shape.items)
        return region

    def merge(self, kept: Region, gone: Region) -> None:
        """Make two regions one."""
        if kept is not gone:
            self.mark(kept, "several", kept.lasting and gone.lasting)
            for fact in REGION_FACTS:
                self.mark(kept, fact, getattr(gone, fact))
            self.learn(vars(gone), "parent", kept, kept.relied_on)
            self.absorb(kept, [gone.item])
            self.inherit_keys(kept, gone)
            for factory in gone.factories:
                self.add_factory(kept, factory)

    def inherit_keys(self, region: Region, source: Region) -> None:
        """Note that a dict may have all that another has, under the same keys."""
        for key, shape in [*source.by_key.items()]:
            self.put_under(region, key, shape)

    def put_under(self, region: Region, key: str | None, shape: Shape) -> None:
        """Note what a dict may have under a string, or for None under any key."""
        shape = self.unify(region.find().by_key.get(key), shape, (region, key))
        self.learn(region.find().by_key, key, shape, region.find().narrowed)

    def add_factory(self, region: Region, factory: Any) -> None:
        self.learn(region.find().factories, factory, True, region.find().relied_on)
