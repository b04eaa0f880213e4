"""Strings as tuples of code points, for inlining. Their methods are named `str_<method>`."""

from collections.abc import Iterable
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.library.prelude import grow
from clew.compiler.library.primitives import code_points_of, new, require, spelled

ZERO = ord("0")


@replaces(chr, folds=True)
def character(number: int, /) -> Any:
    require(0 <= number < 0x110000)
    return spelled((number | 0,))


@replaces(ord, folds=True)
def code_point(text: str, /) -> Any:
    (number,) = code_points_of(text)
    return number


def numeral(number: int, base: int = 10, prefix: str = "") -> Any:
    digits, rest = [abs(number) % base + ZERO], abs(number) // base
    while rest:
        digits.append(rest % base + ZERO)
        rest //= base
    digits.extend(reversed(code_points_of(prefix)))
    if number < 0:
        digits.append(ord("-"))
    return spelled(tuple(reversed(digits)))


@replaces(bin)
def binary(number: int, /) -> Any:
    return numeral(number, 2, "0b")


def parsed(digits: Any) -> int:
    require(digits)
    number = 0
    for digit in digits:
        require(0 <= digit - ZERO < 10)
        number = 10 * number + digit - ZERO
    return number


def has_part(whole: Any, part: Any) -> bool:
    return any(occurs_at(whole, part, at) for at in range(len(whole) - len(part) + 1))


def occurs_at(whole: Any, part: Any, start: int) -> bool:
    inside = 0 <= start <= len(whole) - len(part)
    return inside and all(whole[start + at] == item for at, item in enumerate(part))


def str_startswith(text: str, part: str, /) -> bool:
    return occurs_at(code_points_of(text), code_points_of(part), 0)


def str_endswith(text: str, part: str, /) -> bool:
    return occurs_at(code_points_of(text), code_points_of(part), len(text) - len(part))


def str_find(text: str, part: str, /) -> int:
    whole, wanted = code_points_of(text), code_points_of(part)
    return next((at for at in range(len(whole) + 1) if occurs_at(whole, wanted, at)), -1)


def str_index(text: str, part: str, /) -> int:
    require((at := str_find(text, part)) >= 0)
    return at


def str_replace(text: str, old: str, other: str, count: int = -1, /) -> Any:
    require(old)
    whole, result, at = code_points_of(text), new(tuple, len(text)), 0
    while at < len(whole):
        if count and occurs_at(whole, code_points_of(old), at):
            for number in code_points_of(other):
                grow(result, number)
            at, count = at + len(old), count - 1
        else:
            grow(result, whole[at])
            at += 1
    return spelled(result)


def str_count(text: str, part: str, /) -> int:
    whole, wanted, found, at = code_points_of(text), code_points_of(part), 0, 0
    while at <= len(whole):
        hit = occurs_at(whole, wanted, at)
        found, at = found + hit, at + (len(wanted) if hit and wanted else 1)
    return found


def str_join(separator: str, texts: Iterable[str], /) -> Any:
    result = new(tuple, 8)
    for at, text in enumerate(texts):
        for part in (separator if at else "") if separator else "", text:
            for number in code_points_of(part):
                grow(result, number)
    return spelled(result)
