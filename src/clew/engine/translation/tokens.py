"""Takes a compiled value apart, and pushes its bytes a few at a time as the tokens of `abi`.

The plain functions here and in the writers' modules are inlined, and never run as they are.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from clew.compiler.frontend.flow import each_option
from clew.compiler.frontend.registry import primitive
from clew.compiler.library.primitives import is_atom_word
from clew.compiler.values import Either, Kind, Ref, Row, Value, Word, is_built_text
from clew.engine.abi import SIZE_BITS, TOKEN_BYTES
from clew.engine.translation.primitives import StepTranslator, push


def put(data: int, length: int = 1) -> None:
    """Append a few bytes, which a number holds from its low end."""
    push("out", "token", data << SIZE_BITS | length, True)


def tokens_of(data: bytes) -> Iterator[int]:
    for at in range(0, len(data), TOKEN_BYTES):
        piece = data[at : at + TOKEN_BYTES]
        yield int.from_bytes(piece, "little") << SIZE_BITS | len(piece)


def put_tokens(tokens: Iterable[int]) -> None:
    for token in tokens:
        push("out", "token", token, True)


def put_items(items: Iterable[Any]) -> None:
    for at, item in enumerate(items):
        put_item(item, at > 0)


@primitive
def put_item(b: StepTranslator, item: Value, is_later: Value) -> None:
    b.writer.item(item, is_later)


def put_entries(table: dict[Any, Any]) -> None:
    for at, (key, value) in enumerate(table.items()):
        put_entry(key, value, at > 0)


@primitive
def put_entry(b: StepTranslator, key: Value, value: Value, is_later: Value) -> None:
    b.writer.entry(key, value, is_later)


def put_atom_or_number(word: Any, atom: Any, number: Any) -> None:
    if is_atom_word(word):
        put_item(atom, False)
    else:
        put_item(number, False)


class Writer:
    """Takes a value apart while it is translated. A subclass says how the parts are written."""

    def __init__(self, b: StepTranslator) -> None:
        self.b = b
        self.constants: list[Any] = []  # the objects that it has named by numbers from -1 down

    def literal(self, data: bytes, condition: Value = True) -> None:
        for token in tokens_of(data):
            push(self.b, "out", "token", token, condition)

    def whole(self, value: Value) -> None:
        raise NotImplementedError

    def item(self, value: Value, is_later: Value = False) -> None:
        """A value inside another."""
        raise NotImplementedError

    def entry(self, key: Value, value: Value, is_later: Value) -> None:
        raise NotImplementedError

    def single(self, value: Value) -> None:
        """A number, a string or an object."""
        raise NotImplementedError

    def container(self, value: Value, cls: type) -> None:
        raise NotImplementedError

    def any(self, value: Value) -> None:
        b = self.b
        if isinstance(value, Either):
            each_option(b, value, self.any)
        elif isinstance(value, Word) and value.kind & Kind.ATOM and value.kind & Kind.WHOLE:
            options = (Word(value.reg, value.kind & kind) for kind in (Kind.ATOM, Kind.WHOLE))
            b.call(put_atom_or_number, value, *options)
        elif isinstance(value, Ref | Row) and not is_built_text(value):
            self.container(value, value.cls if isinstance(value, Row) else value.region.type)
        else:
            self.single(value)

    def contents(self, value: Value, cls: type) -> None:
        if isinstance(value, Row):
            for at, item in enumerate(value.items):
                self.item(item, at > 0)
        else:
            self.b.call(put_entries if issubclass(cls, dict) else put_items, value)
