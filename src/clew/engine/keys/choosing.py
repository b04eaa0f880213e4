"""Puts packers together to match the shape of a state, and some samples of it."""

from __future__ import annotations

from collections import abc, defaultdict
from itertools import chain
from typing import Any

from clew.compiler.layouts import box_of
from clew.compiler.shapes import (
    FIRST_ATOM,
    Fixed,
    Region,
    RowShape,
    Shape,
    describe_shape,
    is_maybe,
    is_union,
    regions,
)
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind, Refusal, code_points
from clew.engine.keys.packing import (
    Alternatives,
    Board,
    Constant,
    Mask,
    Members,
    Optional,
    Packer,
    Record,
    Reused,
    Scalar,
    Sequence,
    Text,
)

Samples = abc.Sequence[Any]
FEWEST_SAMPLES = 16  # to bet on
LARGEST_CODE = 1 << 30  # likewise
CLASSES: dict[Shape, set[type]] = {  # of the items that a board can have
    Kind.INT: {int},
    Kind.BOOL: {bool},
    Kind.WHOLE: {int, bool},
    Kind.TEXT: {str},
}


def packer_for(state: Shape, types: TypeState, samples: Samples, words: Any = None) -> Packer:
    """The packer for a state. To run in Python it needs `words`, to `encode` a value as the words
    of a shape and `decode` it again."""
    pools: dict[Region, list[Any]] = defaultdict(list)
    gather(state, samples or [None], pools, ())

    def choose(shape: Shape, within: tuple[Region, ...]) -> Packer:
        """For a part, which lies `within` the items of some regions."""
        if shape is None or shape is Kind.NONE or isinstance(shape, Fixed):
            return Constant(shape.value if isinstance(shape, Fixed) else None)
        if isinstance(shape, Kind):
            return Scalar(shape, words)
        if isinstance(shape, RowShape):
            items = [choose(item, within) for item in shape.items]
            if is_union(shape):
                return Alternatives(items[1:], shape, types)
            if is_maybe(shape):
                return Optional(items[1])
            return Text(items[0]) if shape.cls is str else Record(items, shape.cls)
        region = shape.find()
        region.rely_on()
        if region in within:
            raise Refusal("nests tuples or sets in its states without end")
        if region.type not in (tuple, frozenset):
            if region.allocated or region.written:
                what = describe_shape(region)
                raise Refusal(f"keeps {what} in its states, which must be hashable")
            return Scalar(region, words)  # one of the problem's tables, by its address
        if region.item is None:
            return Constant(region.type())
        if region.type is frozenset:
            types.mark(region, "scanned")
        if box := box_of(region):
            return Mask(region, box, types, words)
        item = choose(region.item, (*within, region))
        if region.type is tuple:
            packer = board_for(item, region, pools[region], types) or Sequence(item, region)
        else:
            packer = Members(item, types.region((Members, region), tuple))
        is_whole = state in (shape, RowShape((shape,), str))
        return packer if is_whole else Reused(packer)

    return choose(state, ())


def gather(
    shape: Shape, samples: Samples, pools: dict[Region, list[Any]], within: tuple[Region, ...]
) -> None:
    """Pool the samples' parts by region, since `Reused` may move a part's bits to any place that
    has its region. None stands for those that are not known."""
    if isinstance(shape, RowShape):
        rows = [code_points(one) if type(one) is shape.cls is str else one for one in samples]
        if shape.cls is str:
            return gather(shape.items[0], rows, pools, within)
        fit = issubclass(shape.cls, tuple) and lengths(rows) == {len(shape.items)}
        for at, item in enumerate(shape.items):
            gather(item, [row[at] for row in rows] if fit else [None], pools, within)
    elif isinstance(shape, Region) and (region := shape.find()) not in within:
        pools[region] += samples
        if regions(region.item):
            items = [None] if None in lengths(samples) else [*chain(*samples)]
            gather(region.item, items, pools, (*within, region))
    return None


def lengths(samples: Samples) -> set[int | None]:
    """Those of the tuples, and None for anything else."""
    return {len(one) if isinstance(one, tuple) else None for one in samples}


def board_for(item: Packer, region: Region, samples: Samples, types: TypeState) -> Packer | None:
    """A `Board`, if the samples have one length, and their first half foretells their range."""
    length, *others = lengths(samples) or [0]
    if others or not length or len(samples) < FEWEST_SAMPLES or type(item) is not Scalar:
        return None
    if not {*map(type, chain(*samples))} <= CLASSES.get(item.shape, set()):
        return None
    values, early = set().union(*samples), set().union(*samples[: len(samples) // 2])
    if item.kind is Kind.TEXT and {*map(len, values)} != {1}:
        return None
    codes = {
        value: types.atom(value) - FIRST_ATOM if item.kind is Kind.TEXT else int(value)
        for value in sorted(values)
    }
    low = min(map(codes.__getitem__, early))
    width = max(1, max(map(codes.__getitem__, early)) - low).bit_length()
    if any((code - low) >> width or abs(code) > LARGEST_CODE for code in codes.values()):
        return None
    return Board(item, region, length, low, width)
