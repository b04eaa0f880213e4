"""Turns values into text: `str`, `repr`, `format`, f-strings, `str.format` and `%`.

A template or a format must be a constant. It is taken apart during translation.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterable
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.containers import get_item, unpack
from clew.compiler.frontend.flow import by_cases, cases
from clew.compiler.frontend.memory import region_of, spelling_of
from clew.compiler.frontend.objects import class_of, special
from clew.compiler.frontend.operators import binary, compare
from clew.compiler.frontend.registry import handles
from clew.compiler.frontend.scalars import as_int, as_value
from clew.compiler.library import floats, numerals, rationals, strings
from clew.compiler.shapes import is_string
from clew.compiler.values import (
    Either,
    Kind,
    Method,
    Refusal,
    Row,
    Symbolic,
    Value,
    Word,
    as_row,
    declares,
    describe,
    is_built_text,
    is_counter,
    is_fraction,
    is_number,
    is_numpy,
    is_text,
    make_tuple,
    tuple_items,
)

SPEC = r"(?s)(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)([0-9]*)([bdoxXs]?)"
FIXED = r"([<>^]?)((?!0)[0-9]*|)\.([0-9]+)f"
PERCENT = r"%([-0]?)([0-9]*)((?:\.[0-9]+)?.?)"
BASES = {"b": 2, "o": 8, "x": 16, "X": 16}
CONVERSIONS = {"s": str, "r": repr, "a": ascii}


def joined(b: Builder, texts: Iterable[Value]) -> Value:
    """Strings one after another, with at most one copy of each."""
    texts = [text for text in texts if text != ""] or [""]
    if len(texts) > 2 and any(tuple_items(spelling_of(b, text)) is None for text in texts):
        return b.call(strings.str_join, "", make_tuple(texts))
    result, *others = texts
    for other in others:
        result = binary(b, "+", result, other)
    return result


# `str` and `repr`


@handles(str, folds=True)
def builtin_str(b: Builder, value: Value = "", /) -> Value:
    return as_text(b, value, False)


@handles(repr, folds=True)
def builtin_repr(b: Builder, value: Value, /) -> Value:
    return as_text(b, value, True)


def own_text(b: Builder, value: Value, quotes: bool) -> Method | None:
    """The method of an object's own that makes its text."""
    has_str = not quotes and declares(class_of(b, value), "__str__")
    own = not quotes and special(b, value, "__str__")
    return own or (None if has_str else special(b, value, "__repr__"))


def as_text(b: Builder, value: Value, quotes: bool) -> Value:
    """`repr(value)`, or without `quotes`, `str(value)`."""
    if isinstance(value, Either):
        return cases(b, value, lambda option: as_text(b, option, quotes))
    if not isinstance(value, Symbolic) and type(value) in (int, bool, type(None)):
        return b.evaluate(str, value)
    if own := own_text(b, value, quotes):
        if not is_text(text := b.call(own)):
            raise Refusal(f"turns {describe(value)} into a string")
        return text
    if is_fraction(value):
        return b.call(rationals.as_text, value, quotes)
    kind = value.kind if type(value) is Word else None
    if kind is Kind.INT and (among := value.among):  # as an atom, which is far quicker to compare
        at = binary(b, "//", binary(b, "-", value, among.start), among.step)
        return get_item(b, tuple(map(str, among)), at)
    if kind is Kind.INT:
        return b.call(numerals.numeral, value)
    if kind is Kind.BOOL:
        return get_item(b, ("False", "True"), value)
    if is_string(kind) or type(value) is str or is_built_text(value):
        return b.call(numerals.quoted, value) if quotes else value
    if kind and kind in Kind.INT | Kind.NONE | Kind.STRING:
        narrowed = Word(value.reg), Word(value.reg, Kind.STRING)
        return b.call(numerals.mixed_as_text, repr if quotes else str, value, *narrowed)
    row = as_row(value)
    if (cls := row.cls if row else sequence_type(value)) in (list, tuple):
        return b.call(numerals.bracketed, value, cls is list)
    if cls is set:
        return b.call(numerals.set_as_text, value)
    if cls is dict and not is_counter(value) and region_of(b, value).factories.keys() <= {None}:
        return b.call(numerals.dict_as_text, value)
    raise Refusal(f"turns {describe(value)} into a string")


# Formats


@handles(format, folds=True)
def builtin_format(b: Builder, value: Value, spec: Value = "", /) -> Value:
    if isinstance(value, Either):
        return cases(b, value, lambda option: builtin_format(b, option, spec))
    if type(spec) is not str:
        raise Refusal("uses a format that is not a constant (use `zfill` or `rjust`)")
    if special(b, value, "__format__"):
        raise Refusal(f"formats {describe(value)}, which has its own way to")
    if not spec:
        return b.call(str, value)
    kind = value.kind if type(value) is Word else None
    if is_number(value) and not is_numpy(value) and (fixed := re.fullmatch(FIXED, spec)):
        text = b.call(numerals.fixed_point, value, int(fixed[3]))
        return b.call(format, text, fixed[2] and (fixed[1] or ">") + fixed[2])
    is_whole = kind is not None and kind in Kind.WHOLE
    if not (is_whole or is_string(kind) or is_built_text(value)) or not (
        fields := re.fullmatch(SPEC, spec)
    ):
        raise Refusal(f"formats {describe(value)} as {spec!r}")
    b.evaluate(format, 0 if is_whole else "", spec)
    fill, place, sign, marked, zeros, width, style = fields.groups()
    fill, skip = fill or zeros or " ", 0
    if is_whole:
        number, place = as_value(as_int(b, value)), place or ("=" if zeros else ">")
        prefix, plus = f"0{style}" if marked and style in BASES else "", sign.strip("-")
        ten = "A" if style == "X" else "a"
        value = b.call(numerals.numeral, number, BASES.get(style, 10), prefix, plus, ten)
        if place == "=":
            place, skip = (
                ">",
                binary(b, "+", len(prefix), 1 if plus else compare(b, "<", number, 0)),
            )
    return b.call(strings.padded, value, int(width), fill, place or "<", skip) if width else value


@handles(str.format, folds=True)
def format_template(b: Builder, template: Value, /, *args: Value, **keywords: Value) -> Value:
    """`template.format(...)`, where a field is named by nothing, a number or a keyword."""
    if type(template) is not str:
        raise Refusal("formats a template that is not a constant")
    values = {**{str(at): arg for at, arg in enumerate(args)}, **keywords}
    fields = b.evaluate(lambda: list(string.Formatter().parse(template)))
    names = [name for _, name, _, _ in fields if name is not None]
    if "" in names and any(map(str.isdigit, names)):
        raise b.fail()
    pieces, unnamed = [], map(str, range(len(names)))
    for literal, name, spec, conversion in fields:
        pieces.append(literal)
        if name is not None:
            name = name or next(unnamed)
            if name not in values or "{" in spec or conversion not in (None, *CONVERSIONS):
                raise Refusal(f"formats {template!r} (use an f-string)")
            value = b.call(CONVERSIONS[conversion], values[name]) if conversion else values[name]
            pieces.append(b.call(format, value, spec))
    return joined(b, pieces)


@handles(str.__mod__, folds=True)
@by_cases
def interpolate(b: Builder, template: Value, values: Value, /) -> Value:
    """`template % values`"""
    if type(template) is not str or sequence_type(values) is dict:
        raise Refusal("uses % on a string (use an f-string)")
    count = sum(style != "%" for _, _, style in re.findall(PERCENT, template))
    values = iter(unpack(b, values if sequence_type(values) is tuple else Row((values,)), count))
    pieces: list[Value] = []
    done = 0
    for field in re.finditer(PERCENT, template):
        pieces += template[done : field.start()], percent_field(b, field, values)
        done = field.end()
    return joined(b, [*pieces, template[done:]])


def percent_field(b: Builder, field: re.Match[str], values: Any) -> Value:
    """One field of a `%` template, as the format that does the same."""
    flag, width, style = field.groups()
    place = "<" if flag == "-" else ">"
    if field[0] == "%%":
        return "%"
    if style in CONVERSIONS and not width.startswith("0"):
        return b.call(format, b.call(CONVERSIONS[style], next(values)), width and place + width)
    if style in ("d", "o", "x", "X") and not width.startswith("0"):
        number = as_value(as_int(b, next(values)))
        return b.call(format, number, ("0" if flag == "0" else place) + width + style)
    if flag != "0" and re.fullmatch(FIXED, spec := place + width + style):
        return b.call(format, b.call(floats.real, next(values)), spec)
    raise Refusal(f"uses {field[0]} in a format (use an f-string)")
