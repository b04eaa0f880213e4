"""Tells the type of one value in a dict whose values have several, as a record or a trie has."""

from __future__ import annotations

from clew.compiler.frontend.builder import Builder
from clew.compiler.ir import Fault
from clew.compiler.shapes import Region, Shape, alternatives, go_together, is_maybe
from clew.compiler.values import Either, Kind, Maybe, Ref, Union, Unreachable, Value, Word


def narrowed(b: Builder, value: Value, region: Region | None, key: Value) -> Value:
    """A value that has been found under a key, with what that shows of its type."""
    is_mixed = isinstance(value, Either) or (
        type(value) is Word and len(value.kind & ~Kind.LONG) > 1
    )
    if not is_mixed:
        return value
    if type(key) is not str:
        return subtree(b, value)
    if region is None:
        return value
    b.types.mark(region, "narrowed")
    known = region.find().by_key
    return within(b, value, b.types.unify(known.get(key), known.get(None), (region, key)))


def within(b: Builder, value: Value, shape: Shape) -> Value:
    """A value that is known to have a narrower shape than the one it was stored in."""
    if shape is None:
        raise Unreachable
    if shape is Kind.NONE:
        return None
    if is_maybe(shape) or (
        type(value) is Maybe and any(may_hold(Kind.NONE, one) for one in alternatives(shape))
    ):
        return value
    if type(value) is Maybe:
        return within(b, value.options[1], shape)
    if type(value) is Union:
        options = zip(value.options, alternatives(value.shape), strict=True)
        fitting = [v for v, one in options if any(may_hold(one, s) for s in alternatives(shape))]
        return value if fitting[1:] or not fitting else within(b, fitting[0], shape)
    if type(value) is not Word or not isinstance(shape, Kind):
        return value
    is_whole = value.kind & Kind.REAL and not shape & Kind.REAL
    return Word(b.emit("trunc", value.reg) if is_whole else value.reg, shape)


def may_hold(option: Shape, shape: Shape) -> bool:
    if isinstance(option, Kind) and isinstance(shape, Kind):
        return bool(option & shape)
    is_text = isinstance(shape, Kind) and Kind.TEXT in shape
    return go_together(option, Kind.TEXT if is_text else shape)


def subtree(b: Builder, value: Value) -> Value:
    """In a trie, only a marker such as "$" leads to anything but a dict. Bet on a dict."""
    options = [*value.options] if isinstance(value, Either) else []
    dicts = [one for one in options if type(one) is Ref and one.region.type is dict]
    others = [one for one in options if one is not None and type(one) is not Word]
    if len(dicts) != 1 or others != dicts or b.line in b.types.outgrown:
        return value
    b.check(b.emit("eq", value.tag, options.index(dicts[0])), Fault.KEY)
    return dicts[0]
