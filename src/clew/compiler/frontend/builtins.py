"""The builtins whose ops are written directly. Most others are plain Python, in the library."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import math
import sys
from collections import OrderedDict, defaultdict
from functools import partial
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.flow import by_cases, cases
from clew.compiler.frontend.operators import require_true
from clew.compiler.frontend.registry import handles
from clew.compiler.frontend.scalars import as_float, as_int, as_value, truncated
from clew.compiler.library import (  # noqa: F401
    copies,
    floats,
    functions,
    integers,
    methods,
    numerals,
    prelude,
    rationals,
)
from clew.compiler.library.inquiries import OMITTED
from clew.compiler.values import (
    ANYTHING,
    NUMPY_KINDS,
    Either,
    Kind,
    Ref,
    Refusal,
    Row,
    Span,
    Stream,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    describe,
    is_fraction,
    is_numpy,
    is_real,
    is_text,
    make_tuple,
    record_fields,
    unwrapped,
)
from clew.problem import bits

signature = functools.lru_cache(maxsize=256)(inspect.signature)
NUMBERS = {Kind.INT: int, Kind.BOOL: bool, Kind.REAL: float}
EXACT_TYPES = {Kind.INT: int, Kind.BOOL: bool, Kind.FLOAT: float, Kind.TEXT: str, Kind.STRING: str}
PLAIN_ATOMS = {Kind.TEXT: str, Kind.NONE: type(None)}


@handles(bits)
def builtin_bits(b: Builder, mask: Value) -> Stream:
    if is_numpy(mask):
        raise Refusal("calls bits on a NumPy number (convert it with `int`)")
    stream: Stream = b.call(prelude.bits, mask)
    stream.mask = mask
    return stream


@handles(int, folds=True)
def builtin_int(b: Builder, value: Value = 0, /, base: Value = OMITTED) -> Value:
    if isinstance(value, Either):
        return cases(b, value, partial(builtin_int, b, base=base))
    if is_text(value) or base is not OMITTED:
        return b.call(numerals.parsed, value, 10 if base is OMITTED else base)
    if is_fraction(value):
        return b.call(rationals.as_whole, value)
    return as_value(
        truncated(b, value) if type(value) is Word and is_real(value) else as_int(b, value)
    )


@handles(float, folds=True)
@by_cases
def builtin_float(b: Builder, value: Value, /) -> Word:
    value = b.call(rationals.as_real, value) if is_fraction(value) else unwrapped(value)
    return Word(b.emit("move", as_float(b, value)), Kind.FLOAT)


@handles(math.sqrt, folds=True)
def builtin_sqrt(b: Builder, value: Value, /) -> Word:
    b.check(b.emit("fle", 0, x := as_float(b, value)))
    return Word(b.emit("sqrt", x), Kind.FLOAT)


@handles(type)
def builtin_type(b: Builder, value: Value, /) -> Value:
    if isinstance(value, Either):
        return cases(b, value, partial(builtin_type, b))
    if value is ANYTHING:
        raise Unreachable
    if not isinstance(value, Symbolic):
        return type(value)
    if type(value) is Row:
        return value.cls
    if type(value) is Ref and value.region.type is not dict:
        return value.region.type
    if type(value) is Word and value.kind in EXACT_TYPES:
        return EXACT_TYPES[value.kind]
    if type(value) is Word and value.kind in Kind.INT | Kind.NONE | Kind.STRING:
        return b.call(methods.mixed_type, value)
    raise Refusal(f"asks for the type of {describe(value)}")


@handles(isinstance)
def builtin_isinstance(b: Builder, value: Value, classes: Value, /) -> Value:
    if isinstance(value, Either):
        return cases(b, value, lambda option: builtin_isinstance(b, option, classes))
    if not isinstance(value, Symbolic) and not isinstance(classes, Symbolic):
        return b.evaluate(isinstance, value, classes)
    possible: list[Any] = [value.cls] if type(value) is Row else [range] * (type(value) is Span)
    if type(value) is Word:
        possible = [cls for kind, cls in NUMBERS.items() if kind & value.kind] or [int]
        if is_numpy(value):
            possible += [sys.modules["numpy"].dtype(name).type for name in NUMPY_KINDS]
        atoms = [cls for kind, cls in PLAIN_ATOMS.items() if kind & value.kind]
        answers = {b.evaluate(issubclass, cls, classes) for cls in possible + atoms}
        if len(answers) == 1 and not value.kind & (Kind.MEMBER | Kind.OBJECT | Kind.CUSTOM):
            return answers.pop()
    elif type(value) is Ref:
        possible = (
            [dict, defaultdict, OrderedDict] if value.region.type is dict else [value.region.type]
        )
    fits = {b.evaluate(issubclass, cls, classes) for cls in possible}
    if len(fits) != 1:
        raise Refusal(f"asks for the type of {describe(value)}")
    if type(value) is Word and value.kind & Kind.ATOM:
        return b.call(methods.fits, value, classes, *fits)
    return fits.pop()


@handles(min, folds=True)
def builtin_min(b: Builder, *args: Value, key: Value = None, **default: Value) -> Value:
    return extreme(b, False, args, key, default_of(b, **default))


@handles(max, folds=True)
def builtin_max(b: Builder, *args: Value, key: Value = None, **default: Value) -> Value:
    return extreme(b, True, args, key, default_of(b, **default))


def extreme(
    b: Builder, most: bool, args: tuple[Value, ...], key: Value, default: list[Value]
) -> Value:
    """`max` or `min`."""
    words = [arg for arg in args if isinstance(arg, Word) and arg.kind is Kind.INT]
    ints = len(words) + sum(type(arg) is int for arg in args)
    if words and ints == len(args) == 2 and key is None and not default:
        x, y = map(partial(as_int, b), args)  # the usual case, in two ops and with no branch
        return Word(b.emit("select", b.emit("lt", x, y), *((y, x) if most else (x, y))))
    return b.call(functions.extreme, most, make_tuple(args), key, *default)


def default_of(b: Builder, **keywords: Value) -> list[Value]:
    if keywords.keys() - {"default"}:
        raise b.fail()
    return list(keywords.values())


@handles(print)
def builtin_print(b: Builder, /, *values: Value, **keywords: Value) -> None:
    b.output(make_tuple(values), keywords)


@handles(next)
def builtin_next(b: Builder, stream: Value, *default: Value) -> Value:
    if not isinstance(stream, Stream):
        raise Refusal(f"calls next on {describe(stream)}")
    return b.call(functions.first_item, stream, *default)


@handles(range, folds=True)
def builtin_range(b: Builder, first: Value, stop: Value = ANYTHING, step: Value = 1, /) -> Span:
    bounds = (0, first, 1) if stop is ANYTHING else (first, stop, step)
    require_true(b, step)
    return Span(*(as_value(as_int(b, bound)) for bound in bounds))


# Records


@handles(dataclasses.replace)
def replace_fields(b: Builder, record: Value, /, **changes: Value) -> Row:
    row = as_row(b.types.snapshot(record))
    if not row or not (names := record_fields(row.cls)):
        raise Refusal(f"replaces fields of {describe(record)}")
    fields = dict(zip(names, row.items, strict=True))
    return construct(b, row.cls, names, (), fields | changes)


def construct(b: Builder, cls: type, names: tuple[str, ...], args: Any, keywords: Any) -> Row:
    """Make a named tuple or dataclass."""
    bound = bind(cls, cls, args, keywords)
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.name not in bound.arguments and callable(field.default_factory):
            bound.arguments[field.name] = b.call(field.default_factory)
    bound.apply_defaults()
    return Row(tuple(bound.arguments[name] for name in names), cls)


def bind(called: Any, model: Any, args: Any, keywords: Any) -> inspect.BoundArguments:
    """Match a call's arguments to the parameters of what stands for the function, or refuse."""
    try:
        return signature(model).bind(*args, **keywords)
    except TypeError:
        raise Refusal(f"calls {describe(called)} with arguments that do not compile") from None
