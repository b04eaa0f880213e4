"""Numbers and containers as text, and text as numbers, for inlining."""

from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.ir import Fault
from clew.compiler.library.floats import in_units, operation
from clew.compiler.library.inquiries import is_single
from clew.compiler.library.primitives import code_points_of, is_atom_word, poke, require, spelled
from clew.compiler.library.strings import blank, point_at, write

ZERO, SMALL_A, SPACE, PLUS, MINUS = map(ord, "0a +-")
MOST_DIGITS = 640  # that Python reads in every base, whatever limit has been set


def numeral(number: int, base: int = 10, prefix: str = "", plus: str = "", ten: str = "a") -> Any:
    """`plus` stands where a negative number has its sign, and `ten` is the digit after 9."""
    number = number | 0
    rest, at = abs(number), len(prefix) + (1 if number < 0 else len(plus))
    end, power, higher = at + 1, 1, rest // base
    while power <= higher:
        end, power = end + 1, power * base
    result = blank(end)
    if number < 0 or plus:
        poke(result, 0, MINUS if number < 0 else ord(plus))
    write(result, at - len(prefix), code_points_of(prefix))
    while end > at:
        end, digit, rest = end - 1, rest % base, rest // base
        poke(result, end, digit + (ord(ten) - 10 if base > 10 and digit >= 10 else ZERO))
    return spelled(result)


replaces(bin, folds=True)(lambda number, /: numeral(number, 2, "0b"))
replaces(oct, folds=True)(lambda number, /: numeral(number, 8, "0o"))
replaces(hex, folds=True)(lambda number, /: numeral(number, 16, "0x"))


def fixed_point(x: float, places: int) -> str:
    """`format(x, ".2f")`, for so many places."""
    whole, rest = divmod(in_units(x, places), 10**places)
    require(x or operation("copysign", 1, x) > 0, Fault.INEXACT)  # -0.0 may stand for an int.
    sign = "-" if x < 0 else ""
    return f"{sign}{whole}.{str(rest).zfill(places)}" if places else f"{sign}{whole}"


def parsed(text: str, base: int = 10) -> int:
    """`int(text, base)`. It faults on all but digits, a sign, and spaces around them."""
    whole, base = code_points_of(text), base | 0
    require(2 <= base <= 36 and (base == 2 or len(whole) <= MOST_DIGITS))
    if is_single(whole):
        return digit_value(whole[0], base)
    at, stop, number = 0, len(whole), 0
    while at < stop and point_at(whole, stop - 1) == SPACE:
        stop -= 1
    require(stop)
    while (first := point_at(whole, at)) == SPACE:
        at += 1
    at += (first == PLUS) | (first == MINUS)
    require(at < stop)
    while at < stop:
        number, at = base * number + digit_value(point_at(whole, at), base), at + 1
    return -number if first == MINUS else number


def digit_value(point: int, base: int) -> int:
    if base > 10 and point >= ord("A"):
        digit = (point | 32) - SMALL_A + 10  # That bit makes a letter small.
        require(10 <= digit < base)
        return digit
    require(0 <= point - ZERO < min(base, 10))
    return point - ZERO


def quoted(text: str) -> Any:
    """`repr` of a string that needs no escapes."""
    for point in code_points_of(text):
        require(SPACE <= point < 127 and point != ord("'") and point != ord("\\"))
    return "'" + text + "'"


@replaces(ascii, folds=True)
def plain_repr(value: Any, /) -> str:
    require((text := repr(value)).isascii())
    return text


def mixed_as_text(convert: Any, word: Any, number: int, text: str) -> Any:
    """`str` or `repr` of a word that may be None, or else the same as a number or as a string."""
    return "None" if word is None else convert(text) if is_atom_word(word) else convert(number)


def bracketed(items: Any, is_list: bool) -> Any:
    """`repr` of a list or tuple."""
    inside = ", ".join(map(repr, items))
    return "[" + inside + "]" if is_list else "(" + inside + ("," if len(items) == 1 else "") + ")"


def set_as_text(items: Any) -> str:
    return "{" + ", ".join([repr(item) for item in items]) + "}" if items else "set()"


def dict_as_text(table: Any) -> str:
    return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in table.items()]) + "}"
