"""How a step adds to a tally. A key must be all in words, so one of varying length is padded."""

from typing import Any

from clew.compiler.frontend.memory import flatten
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int
from clew.compiler.ir import Fault
from clew.compiler.library.primitives import require
from clew.compiler.shapes import Region, RowShape, Shape, describe_shape, regions
from clew.compiler.values import Kind, Refusal, Row, Value
from clew.engine.abi import KEY_ITEMS, Padded
from clew.engine.translation.primitives import StepTranslator


@primitive
def add_to_bin(b: StepTranslator, key: Value, amount: Value) -> None:
    shape = b.types.widen("key", key)
    if (kind := padding_for(shape)) and b.line not in b.types.outgrown:
        items = b.call(numbers_in, kind, key)
        words = (b.call(item_at, items, at) for at in range(KEY_ITEMS))
        key = Row((kind, b.call(len, items), *words))
        shape = b.types.shape(key)
    if regions(shape):
        raise Refusal(f"has a tally whose key holds {describe_shape(min(regions(shape), key=id))}")
    b.types.named["bin"] = shape
    b.effect("bin", *(flatten(b, key, shape) or [0]), as_int(b, amount))


def padding_for(shape: Shape) -> Padded | None:
    if isinstance(shape, RowShape) and shape.cls is str:
        return Padded.STR
    if isinstance(shape, Region) and shape.find().item in (Kind.INT, None):
        return next((kind for kind in Padded if kind.value is shape.type), None)
    return None


def numbers_in(kind: Padded, key: Any) -> Any:
    require(len(key) <= KEY_ITEMS, Fault.KEY)
    if kind is Padded.STR:
        return [ord(letter) for letter in key]
    return key if kind is Padded.TUPLE else sorted(key)


def item_at(items: Any, at: int) -> Any:
    return items[at] if at < len(items) else 0
