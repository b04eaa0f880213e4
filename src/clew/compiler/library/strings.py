"""Searching, cutting and joining strings, for inlining. The methods are named `str_<method>`.

They work on tuples of code points: `whole` is a string's, and `part` is what is looked for in it.
"""

from __future__ import annotations

import functools
import operator
from collections import Counter, defaultdict
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.library.inquiries import is_none, is_single, is_sized, is_string
from clew.compiler.library.prelude import clamp, grow
from clew.compiler.library.primitives import (
    code_points_of,
    new,
    peek,
    poke,
    require,
    set_length,
    spelled,
    type_of,
)
from clew.compiler.values import Refusal, Row, Value

LINE_ENDS = frozenset(map(ord, "\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"))
SPACES = frozenset(
    [*LINE_ENDS, *map(ord, " \t\x1f\xa0\u1680\u202f\u205f\u3000"), *range(0x2000, 0x200B)]
)


@replaces(chr, folds=True)
def character(number: int, /) -> Any:
    require(0 <= number < 0x110000)
    return spelled((number | 0,))


@replaces(ord, folds=True)
def code_point(text: str, /) -> Any:
    (number,) = code_points_of(text)
    return number


@primitive
def point_at(b: Builder, whole: Value, at: Value) -> Value:
    """The code point at a place that is known to be in range."""
    if type(whole) is Row or (type(whole) is tuple and type(at) is int):
        return b.call(operator.getitem, whole, at)
    return peek(b, whole, at)


def blank(length: int) -> Any:
    """Room for the code points of a new string."""
    result = new(tuple, length)
    set_length(result, length)
    return result


def write(result: Any, at: int, part: Any) -> int:
    """Put some code points in a new string, and return where they end."""
    for point in part:
        poke(result, at, point)
        at += 1
    return at


def piece(whole: Any, start: int, stop: int) -> Any:
    """The string between two places that are in range and in order."""
    return spelled(whole[start:stop])


# Searching


def occurs_at(whole: Any, part: Any, at: int) -> bool:
    """There must be room for the part."""
    for point in part:
        if point_at(whole, at) != point:
            return False
        at += 1
    return True


def first_place(whole: Any, part: Any, start: int, stop: int) -> int:
    last = stop - len(part)
    while start <= last:
        if occurs_at(whole, part, start):
            return start
        start += 1
    return -1


def last_place(whole: Any, part: Any, start: int, stop: int) -> int:
    at = stop - len(part)
    while at >= start:
        if occurs_at(whole, part, at):
            return at
        at -= 1
    return -1


def has_part(whole: Any, part: Any) -> bool:
    return part[0] in whole if is_single(part) else first_place(whole, part, 0, len(whole)) >= 0


def search_bounds(whole: Any, start: Any = None, stop: Any = None, /) -> tuple[int, int]:
    """The bounds of a search. Unlike a slice, it may start past the end."""
    start = 0 if start is None else max(start + len(whole), 0) if start < 0 else start
    return start | 0, clamp(stop, len(whole), len(whole), 0) | 0


def str_find(text: str, part: str, /, *bounds: Any) -> int:
    whole = code_points_of(text)
    return first_place(whole, code_points_of(part), *search_bounds(whole, *bounds))


def str_rfind(text: str, part: str, /, *bounds: Any) -> int:
    whole = code_points_of(text)
    return last_place(whole, code_points_of(part), *search_bounds(whole, *bounds))


def str_index(text: str, part: str, /, *bounds: Any) -> int:
    require((at := str_find(text, part, *bounds)) >= 0)
    return at


def str_rindex(text: str, part: str, /, *bounds: Any) -> int:
    require((at := str_rfind(text, part, *bounds)) >= 0)
    return at


def str_count(text: str, wanted: str, /, *bounds: Any) -> int:
    whole, part, found = code_points_of(text), code_points_of(wanted), 0
    at, stop = search_bounds(whole, *bounds)
    while at <= stop - len(part):
        if is_single(part):  # with no branch
            found, at = found + (point_at(whole, at) == part[0]), at + 1
        elif occurs_at(whole, part, at):
            found, at = found + 1, at + (len(part) or 1)
        else:
            at += 1
    return found


def has_end(text: str, ends: Any, at_back: bool, bounds: Any) -> bool:
    whole = code_points_of(text)
    start, stop = search_bounds(whole, *bounds)
    require(is_string(ends) or type_of(ends) is tuple)
    for end in (ends,) if is_string(ends) else ends:
        last = stop - len(part := code_points_of(end))
        if start <= last and occurs_at(whole, part, last if at_back else start):
            return True
    return False


def str_startswith(text: str, ends: Any, /, *bounds: Any) -> bool:
    return has_end(text, ends, False, bounds)


def str_endswith(text: str, ends: Any, /, *bounds: Any) -> bool:
    return has_end(text, ends, True, bounds)


# Cutting


def str_removeprefix(text: str, prefix: str, /) -> Any:
    start = len(code_points_of(prefix))
    return piece(code_points_of(text), start * str_startswith(text, prefix), len(text))


def str_removesuffix(text: str, suffix: str, /) -> Any:
    cut = len(code_points_of(suffix))
    return piece(code_points_of(text), 0, len(text) - cut * str_endswith(text, suffix))


def is_space(point: int) -> bool:
    return not 32 < point < 128 and point in SPACES


def is_among(point: int, part: Any) -> bool:
    """None stands for white space."""
    return is_space(point) if part is None else point in part


def trimmed(text: str, letters: Any, front: bool, back: bool) -> Any:
    whole, start, stop = code_points_of(text), 0, len(text)
    part = None if is_none(letters) else code_points_of(letters)
    while front and start < stop and is_among(point_at(whole, start), part):
        start += 1
    while back and start < stop and is_among(point_at(whole, stop - 1), part):
        stop -= 1
    return piece(whole, start, stop)


def str_strip(text: str, letters: str | None = None, /) -> Any:
    return trimmed(text, letters, True, True)


def str_lstrip(text: str, letters: str | None = None, /) -> Any:
    return trimmed(text, letters, True, False)


def str_rstrip(text: str, letters: str | None = None, /) -> Any:
    return trimmed(text, letters, False, True)


def in_three(text: str, separator: str, at: int, otherwise: int) -> Any:
    """A string cut around the separator that was found at a place, or else at one end."""
    require(separator)
    whole = code_points_of(text)
    start, stop = (at, at + len(separator)) if at >= 0 else (otherwise, otherwise)
    return piece(whole, 0, start), piece(whole, start, stop), piece(whole, stop, len(whole))


def str_partition(text: str, separator: str, /) -> Any:
    return in_three(text, separator, str_find(text, separator), len(text))


def str_rpartition(text: str, separator: str, /) -> Any:
    return in_three(text, separator, str_rfind(text, separator), 0)


def str_split(text: str, /, sep: Any = None, maxsplit: int = -1) -> Any:
    if is_none(sep):
        return words(code_points_of(text), maxsplit | 0)
    whole, part = code_points_of(text), code_points_of(sep)
    pieces, start, cuts = new(list, 8), 0, maxsplit | 0
    require(part)
    while start <= len(whole):
        stop = first_place(whole, part, start, len(whole)) if len(pieces) != cuts else -1
        stop = len(whole) if stop < 0 else stop
        grow(pieces, piece(whole, start, stop))
        start = stop + len(part)
    return pieces


def words(whole: Any, cuts: int) -> Any:
    pieces, start, at = new(list, 8), 0, 0
    while at <= len(whole):
        is_the_rest = start < at and len(pieces) == cuts
        if at == len(whole) or (not is_the_rest and is_space(point_at(whole, at))):
            if start < at:
                grow(pieces, piece(whole, start, at))
            start = at + 1
        at += 1
    return pieces


def str_rsplit(text: str, /, sep: Any = None, maxsplit: int = -1) -> Any:
    pieces = str_split(text[::-1], None if is_none(sep) else sep[::-1], maxsplit)
    return [backward[::-1] for backward in reversed(pieces)]


def str_splitlines(text: str, /, keepends: bool = False) -> Any:
    whole, lines, start, keeps = code_points_of(text), new(list, 8), 0, keepends | 0
    while start < len(whole):
        stop = start
        while stop < len(whole) and point_at(whole, stop) not in LINE_ENDS:
            stop += 1
        after = min(stop + 1 + str_startswith(text, "\r\n", stop), len(whole))
        grow(lines, piece(whole, start, after if keeps else stop))
        start = after
    return lines


# Building


def str_join(separator: str, texts: Any, /) -> Any:
    texts, between = texts if is_sized(texts) else list(texts), code_points_of(separator)
    length = len(between) * max(len(texts) - 1, 0)
    for text in texts:
        length += len(code_points_of(text))
    result, at, is_first = blank(length), 0, True
    for text in texts:
        if between and not is_first:
            at = write(result, at, between)
        at, is_first = write(result, at, code_points_of(text)), False
    return spelled(result)


def str_replace(text: str, old: str, other: str, count: int = -1, /) -> Any:
    whole, part, others = code_points_of(text), code_points_of(old), code_points_of(other)
    require(part)
    at, length, count = 0, 0, count | 0
    if len(others) > len(part):
        result = blank(len(whole) + str_count(text, old) * (len(others) - len(part)))
    else:
        result = blank(len(whole))
    while at < len(whole):
        if count and at + len(part) <= len(whole) and occurs_at(whole, part, at):
            at, length, count = at + len(part), write(result, length, others), count - 1
        else:
            poke(result, length, point_at(whole, at))
            at, length = at + 1, length + 1
    set_length(result, length)
    return spelled(result)


def padded(text: str, width: int, fill: str, place: str, skip: int = 0) -> Any:
    """`place` is as in a format: "<", ">" or "^". The first `skip` letters stay in front."""
    whole, (filler,) = code_points_of(text), code_points_of(fill)
    extra = max((width | 0) - len(whole), 0)
    front = 0 if place == "<" else extra if place == ">" else extra // 2
    result, at = blank(length := len(whole) + extra), 0
    while at < length:
        source = at if at < skip else at - front
        is_letter = at < skip or skip <= source < len(whole)
        poke(result, at, point_at(whole, source) if is_letter else filler)
        at += 1
    return spelled(result)


def str_ljust(text: str, width: int, fill: str = " ", /) -> Any:
    return padded(text, width, fill, "<")


def str_rjust(text: str, width: int, fill: str = " ", /) -> Any:
    return padded(text, width, fill, ">")


def str_center(text: str, width: int, fill: str = " ", /) -> Any:
    """Unlike a format, it puts the odd letter in front where the width is odd."""
    return padded(padded(text, width - (width & 1), fill, "^"), width, fill, ">")


def str_zfill(text: str, width: int, /) -> Any:
    return padded(text, width, "0", ">", str_startswith(text, ("+", "-")))


def str_translate(text: str, table: Any, /) -> Any:
    require(not isinstance(table, (defaultdict, Counter)))
    result = new(tuple, len(text))
    for point in code_points_of(text):
        if isinstance(found := table.get(point, point), str):
            for other in code_points_of(found):
                grow(result, other)
        elif found is not None:
            grow(result, ord(chr(found)))  # which checks its range
    return spelled(result)


@handles(str.maketrans)
def maketrans(b: Builder, *args: Value) -> Value:
    if not all(type(arg) is str for arg in args):
        raise Refusal("calls str.maketrans on other than constant strings")
    return b.evaluate(translation_table, *args)


translation_table = functools.lru_cache(str.maketrans)  # so that it is the same one in each pass
