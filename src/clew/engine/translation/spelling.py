"""Writes compiled values as lines of text, for which no Python objects are needed."""

from __future__ import annotations

from typing import Any

from clew.compiler.frontend.memory import spelling_of, tabulated
from clew.compiler.library.primitives import require
from clew.compiler.shapes import Region, Shape, parts
from clew.compiler.values import Kind, Maybe, Value, Word, atom_kind, is_built_text
from clew.engine.presenting import Printer
from clew.engine.translation.primitives import StepTranslator
from clew.engine.translation.tokens import Writer, put, put_tokens, tokens_of


def is_spellable(shape: Shape, printer: Printer) -> bool:
    """Whether `Speller` can show it: tuples, lists and dicts of whole numbers and strings."""

    def is_simple(part: Any) -> bool:
        if isinstance(part, Region) and part.type is dict and printer.as_json and part.item:
            key = part.item.items[0]  # type: ignore[union-attr]
            return key in (Kind.INT, Kind.TEXT, Kind.STRING) or type_of(key) is str
        if isinstance(part, Kind):
            return not part & (Kind.REAL | Kind.OBJECT)
        return part is None or type_of(part) in (tuple, list, dict, str, Maybe)

    return type_of(shape) in (tuple, list, dict) and all(map(is_simple, parts(shape)))


def type_of(shape: Shape) -> type | None:
    return shape.type if isinstance(shape, Region) else getattr(shape, "cls", None)


def spell_int(number: int) -> None:
    if 0 <= number < 10:
        put(ord("0") + number)
        return
    if number < 0:
        put(ord("-"))
    number, unit = abs(number), 1
    while unit <= number // 10:
        unit *= 10
    while unit:
        put(ord("0") + number // unit % 10)
        unit //= 10


def spell_text(code_points: Any) -> None:
    """One that needs an escape is left to Python."""
    for number in code_points:
        require(ord(" ") <= number <= ord("~") and number not in (ord("'"), ord('"'), ord("\\")))
        put(number)


class Speller(Writer):
    """Writes what the printer would: `str` of the value, or JSON."""

    def __init__(self, b: StepTranslator, printer: Printer) -> None:
        super().__init__(b)
        self.printer, self.quote = printer, b'"' if printer.as_json else b"'"

    def whole(self, value: Value) -> None:
        self.any(value)
        self.literal(b"\n")

    def item(self, value: Value, is_later: Value = False) -> None:
        self.literal(b", ", is_later)
        self.any(value)

    def entry(self, key: Value, value: Value, is_later: Value) -> None:
        is_quoted = self.printer.as_json and isinstance(key, Word) and key.kind is Kind.INT
        self.literal(b", ", is_later)
        self.literal(self.quote * is_quoted)
        self.any(key)
        self.literal(self.quote * is_quoted + b": ")
        self.any(value)

    def spelled(self, atom: Any) -> tuple[int, ...]:
        if atom_kind(atom) in Kind.OBJECT | Kind.CUSTOM:
            raise TypeError("it is not in a solution")
        return (*tokens_of(self.printer.spell(atom).encode()),)

    def single(self, value: Value) -> None:
        b = self.b
        if is_built_text(value):
            self.literal(self.quote)
            b.call(spell_text, spelling_of(b, value))
            self.literal(self.quote)
        elif value is None:
            self.literal(self.printer.spell(None).encode())
        elif value.kind is Kind.INT:
            b.call(spell_int, value)
        elif value.kind is Kind.BOOL:
            for truth in False, True:
                is_so = Word(b.emit("eq", value.reg, int(truth)), Kind.BOOL)
                self.literal(self.printer.spell(truth).encode(), is_so)
        else:
            b.types.absorb(tokens := b.types.region("tokens", tuple), [Kind.INT])
            b.call(put_tokens, tabulated(b, value, "tokens", self.spelled, tokens))

    def container(self, value: Value, cls: type) -> None:
        brackets = b"{}" if cls is dict else b"[]" if cls is list or self.printer.as_json else b"()"
        self.literal(brackets[:1])
        self.contents(value, cls)
        if brackets == b"()":
            self.literal(b",", self.b.call(has_one_item, value))
        self.literal(brackets[1:])


def has_one_item(items: Any) -> bool:
    return len(items) == 1
