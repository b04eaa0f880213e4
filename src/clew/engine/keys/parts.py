"""Takes the parts of a state apart and puts them together, for the packers.

Each function is for Python, and the one after it stands for it in compiled code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import assemble, flatten, new_sequence
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.frontend.scalars import as_int, holds_atom
from clew.compiler.ir import Fault
from clew.compiler.layouts import points
from clew.compiler.library import bit_sets
from clew.compiler.library.primitives import (
    any_order,
    code_points_of,
    empty,
    peek,
    plus,
    require,
    set_length,
    set_word,
    spelled,
    word_at,
    wrapping,
)
from clew.compiler.shapes import ATOMS, FIRST_ATOM, HEADER, Region, branch_of
from clew.compiler.values import (
    Kind,
    Maybe,
    Ref,
    Refusal,
    Row,
    Union,
    Value,
    Word,
    as_row,
    code_points,
    make_tuple,
)


def code_of(scalar: Any, value: Any) -> int:
    """A whole number for a word, small where that can be. Atoms count from 0, and where ints are
    mixed with them, those get the even codes. A float has its bits, and zero no sign, which
    compiled hooks cannot see."""
    if (kind := scalar.kind) is scalar.shape is Kind.INT:
        return int(value)
    (word,) = scalar.words.encode(value or 0 if kind & Kind.REAL else value, scalar.shape)
    if not kind & Kind.ATOM:
        return int(word)
    if not kind & Kind.WHOLE:
        return int(word - FIRST_ATOM)
    return int(2 * (word - FIRST_ATOM) + 1 if 0 <= word - FIRST_ATOM < ATOMS else 2 * word)


@handles(code_of)
def compiled_code_of(b: Builder, scalar: Any, value: Value) -> Word:
    kind, word = scalar.kind, b.emit("move", *flatten(b, value, scalar.shape))
    if kind & Kind.REAL:
        return Word(b.emit("select", b.emit("feq", word, 0), 0, word))
    if not kind & Kind.ATOM:
        return Word(word)
    number = b.emit("offset", word, -FIRST_ATOM)
    if not kind & Kind.WHOLE:
        return Word(number)
    is_atom = holds_atom(b, Word(word))
    return Word(b.emit("or", b.emit("mul", b.emit("select", is_atom, number, word), 2), is_atom))


def value_of(scalar: Any, code: int) -> Any:
    """The reverse of `code_of`."""
    if (kind := scalar.kind) is scalar.shape is Kind.INT:
        return code
    if kind is Kind.BOOL:
        return bool(code)
    if kind & Kind.ATOM:
        code = (code >> 1) + FIRST_ATOM * (code & 1) if kind & Kind.WHOLE else code + FIRST_ATOM
    return scalar.words.decode([code], scalar.shape)


@handles(value_of)
def compiled_value_of(b: Builder, scalar: Any, code: Word) -> Value:
    kind, word = scalar.kind, code.reg
    if kind & Kind.ATOM:
        if kind & Kind.WHOLE:
            first = b.emit("scale", b.emit("and", word, 1), FIRST_ATOM)
            word = b.emit("offset", b.emit("shr", word, 1), first)
        else:
            word = b.emit("offset", word, FIRST_ATOM)
    return assemble([word], scalar.shape)


def each(record: Any, function: Callable[..., Any], *columns: Any) -> Any:
    """What a function makes of each field's packer, and of its place in any other tuples."""
    return tuple(function(*row) for row in zip(record.fields, *columns, strict=True))


@handles(each)
def compiled_each(b: Builder, record: Any, function: Value, *columns: Row) -> Value:
    site, results = b.site, []
    for at, packer in enumerate(record.fields):
        b.site = (*site[:-1], (site[-1], at))  # or the fields' lists would share one layout
        results.append(b.call(function, packer, *(column.items[at] for column in columns)))
    return make_tuple(results)


def fields_of(record: Any) -> Any:
    return compiled_fields_of(None, record).items


@handles(fields_of)
def compiled_fields_of(b: Any, record: Value) -> Row:
    return Row(as_row(record, frozen_only=False).items)  # type: ignore[union-attr]


def record_of(cls: type, fields: Any) -> Any:
    return fields if cls is tuple else cls(*fields)


@handles(record_of)
def compiled_record_of(b: Builder, cls: type, fields: Value) -> Row:
    return Row(compiled_fields_of(b, fields).items, cls)


def by_type(union: Any, value: Any) -> Any:
    """For each of a union's alternatives, None or else the value in a tuple."""
    is_container = type(value) in (tuple, frozenset)
    tag = branch_of(union.shape, Region(type(value)) if is_container else union.types.shape(value))
    return tuple((value,) if at == tag else None for at in range(len(union.record.fields)))


@handles(by_type)
def compiled_by_type(b: Builder, union: Any, value: Union) -> Row:
    tests = (b.emit("eq", value.tag, at) for at in range(len(value.options)))
    return Row(tuple(map(Maybe, tests, ([None, Row((one,))] for one in value.options))))


def present(value: Any) -> Any:
    """The same value, which is known not to be None."""
    return value


@handles(present)
def compiled_present(b: Builder, value: Maybe) -> Value:
    return value.options[1]


def bet(holds: bool) -> None:
    """Give up a layout that a state does not fit. Python packs only states that compiled code has,
    and the samples that the bet was made on."""
    assert holds


@replaces(bet)
def compiled_bet(holds: bool) -> None:
    require(holds, Fault.NARROW)


def countdown(count: int) -> Iterable[int]:
    """The numbers below a positive one, from the highest."""
    return reversed(range(count))


@replaces(countdown)
def compiled_countdown(count: int) -> Iterable[int]:
    at = plus(count, -1)
    while True:
        yield at
        if not at:
            return
        at = plus(at, -1)


def item_of(items: Any, first: int, at: int) -> Any:
    """The item so far past a first one, which is known to be in range."""
    return items[first + at]


@replaces(item_of)
def compiled_item_of(items: Any, first: int, at: int) -> Any:
    return peek(items, plus(first, at))


def built(region: Region, length: int, items: Iterable[Any]) -> Any:
    """A tuple of so many items. If there are none, the iterator is not started."""
    return tuple(items) if length else ()


@replaces(built)
def compiled_built(region: Region, length: int, items: Iterable[Any]) -> Any:
    result = blank(region, length)
    if length:
        at = plus(0, 0)
        for item in items:
            fill(result, at, item)
            at = plus(at, 1)
    return result


@primitive
def blank(b: Builder, region: Region, length: Value) -> Ref:
    return new_sequence(b, region, as_int(b, length), as_int(b, length))


@primitive
def fill(b: Builder, result: Ref, at: Word, item: Value) -> None:
    """Set an item of a `blank`, whose items are known to follow its header."""
    b.types.absorb(region := result.region, [b.types.shape(item)])
    b.types.mark(region, "filled")
    words = flatten(b, item, region.find().item)
    first = b.emit("offset", result.address, b.emit("scale", at.reg, len(words)))
    for place, word in enumerate(words):
        b.effect("store", b.emit("offset", first, HEADER + place), word, note=(region, place))


def letters_of(text: str) -> Any:
    return code_points(text)


@replaces(letters_of)
def compiled_letters_of(text: str) -> Any:
    return code_points_of(text)


def text_of(letters: Any) -> str:
    return "".join(map(chr, letters))


@replaces(text_of)
def compiled_text_of(letters: Any) -> Any:
    return spelled(letters)


def mask_of(packer: Any, items: Any) -> Any:
    """The words of a bit set, for `word_of`."""
    keys = points([*items], packer.box.shape, packer.types.atom)
    if not all(map(packer.box.holds, keys)):
        raise Refusal("has a key that a bit set has no room for")
    return packer.box.mask(keys)


@replaces(mask_of)
def compiled_mask_of(packer: Any, items: Any) -> Any:
    return items


def word_of(words: Any, at: int) -> int:
    return int(words[at])


@replaces(word_of)
def compiled_word_of(items: Any, at: int) -> Any:
    return word_at(items, bit_sets.word_of(items, at))


def set_of(packer: Any, words: Iterable[tuple[int, int]]) -> Any:
    """The bit set that has these words at these places, and zeros elsewhere."""
    keys = packer.box.members(words)
    return frozenset(packer.words.decode(key, packer.box.shape) for key in keys)


@replaces(set_of)
def compiled_set_of(packer: Any, words: Iterable[tuple[int, int]]) -> Any:
    items, length = empty(packer.region), 0
    for at, word in words:
        set_word(bit_sets.word_of(items, at), word)
        length += wrapping("ctpop", word)
    set_length(items, length)
    return items


def members_of(items: Any) -> Any:
    """A set's members, in any order."""
    return items


@replaces(members_of)
def compiled_members_of(items: Any) -> Any:
    return any_order(items)
