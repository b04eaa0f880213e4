"""Primitives that tell the library what is known of a value during translation.

Each answer is a constant, so only one side of a branch on it is inlined.
"""

from __future__ import annotations

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.registry import primitive
from clew.compiler.values import Span, Stream, Symbolic, Value, is_text, tuple_items

OMITTED = object()  # the default of a parameter for which None has a meaning


@primitive
def is_given(b: Builder, argument: Value) -> bool:
    return argument is not OMITTED


@primitive
def is_none(b: Builder, argument: Value) -> bool:
    """Whether it is always None."""
    return argument is None


@primitive
def is_known(b: Builder, number: Value) -> bool:
    """Whether a number is a constant."""
    return not isinstance(number, Symbolic)


@primitive
def is_single(b: Builder, items: Value) -> bool:
    """Whether it is a tuple that always has one item."""
    return len(tuple_items(items) or ()) == 1


@primitive
def is_sized(b: Builder, items: Value) -> bool:
    """Whether it is a list, tuple, range or string, whose length is at hand."""
    return sequence_type(items) in (list, tuple) or type(items) in (range, Span) or is_text(items)


@primitive
def is_iterator(b: Builder, items: Value) -> bool:
    return isinstance(items, Stream)


@primitive
def is_string(b: Builder, value: Value) -> bool:
    return is_text(value)
