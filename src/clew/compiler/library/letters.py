"""The methods of strings that ask what kind each letter is, or change its case, for inlining.

They look a letter up in a table of this Python's answers for the first few scripts,
and fault on any other.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int
from clew.compiler.library.primitives import code_points_of, peek, poke, spelled
from clew.compiler.library.strings import blank, is_space
from clew.compiler.values import Row, Value

TABLE_LENGTH = 0x530  # Latin, Greek and Cyrillic
SIGMA = "\u03a3"  # whose small form depends on its neighbors


@functools.cache
def answers(method: Callable[[str], Any]) -> tuple[int, ...]:
    """What a method gives for each code point: a truth value, a code point, or else -1."""

    def answer(letter: str) -> int:
        if type(found := method(letter)) is bool:
            return found
        return ord(found) if len(found) == 1 and (found == letter or letter != SIGMA) else -1

    return tuple(answer(chr(point)) for point in range(TABLE_LENGTH))


@primitive
def look_up(b: Builder, method: Callable[[str], Any], point: Value) -> Value:
    """One of the `answers`."""
    b.check(b.emit("below", as_int(b, point), TABLE_LENGTH))
    found = peek(b, answers(method), point)
    b.check(b.emit("le", 0, found.reg))
    return found


@primitive
def in_registers(b: Builder, whole: Value) -> bool:
    return type(whole) is Row


# Tests


def all_are(test: Callable[[str], bool], text: str) -> bool:
    for point in code_points_of(text):
        if not look_up(test, point):
            return False
    return len(text) > 0


str_isalpha = functools.partial(all_are, str.isalpha)
str_isalnum = functools.partial(all_are, str.isalnum)
str_isdigit = functools.partial(all_are, str.isdigit)
str_isdecimal = functools.partial(all_are, str.isdecimal)
str_isnumeric = functools.partial(all_are, str.isnumeric)


def str_isspace(text: str) -> bool:
    return len(text) > 0 and all(is_space(point) for point in code_points_of(text))


def str_isascii(text: str) -> bool:
    return all(point < 128 for point in code_points_of(text))


def str_isprintable(text: str) -> bool:
    return not text or all_are(str.isprintable, text)


def may_follow(letter: str) -> bool:
    return f"_{letter}".isidentifier()


def str_isidentifier(text: str) -> bool:
    return all_are(str.isidentifier, text[:1]) and all_are(may_follow, text)


def is_cased(letter: str) -> bool:
    return letter.islower() or letter.istitle()


def all_cased_are(test: Callable[[str], bool], text: str) -> bool:
    found = False
    for point in code_points_of(text):
        if look_up(is_cased, point):
            if not look_up(test, point):
                return False
            found = True
    return found


str_islower = functools.partial(all_cased_are, str.islower)
str_isupper = functools.partial(all_cased_are, str.isupper)


def str_istitle(text: str) -> bool:
    found = in_word = False
    for point in code_points_of(text):
        is_letter = look_up(is_cased, point)
        if is_letter and look_up(str.islower, point) != in_word:
            return False
        found, in_word = found or is_letter, is_letter
    return found


# Changes of case


def each_changed(method: Callable[[str], str], text: str) -> Any:
    if in_registers(whole := code_points_of(text)):
        return spelled(tuple(look_up(method, point) for point in whole))
    result = blank(len(whole))
    for at, point in enumerate(whole):
        poke(result, at, look_up(method, point))
    return spelled(result)


str_lower = functools.partial(each_changed, str.lower)
str_upper = functools.partial(each_changed, str.upper)
str_swapcase = functools.partial(each_changed, str.swapcase)
str_casefold = functools.partial(each_changed, str.casefold)


def with_capitals(every_word: bool, text: str) -> Any:
    result, begins = blank(len(text)), True
    for at, point in enumerate(code_points_of(text)):
        poke(result, at, look_up(str.title, point) if begins else look_up(str.lower, point))
        begins = every_word and not look_up(is_cased, point)
    return spelled(result)


str_title = functools.partial(with_capitals, True)
str_capitalize = functools.partial(with_capitals, False)
