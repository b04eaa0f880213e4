"""Writes compiled values as a pickle, since nothing else makes Python objects as fast."""

from __future__ import annotations

import pickle
from collections import Counter
from typing import Any

from clew.compiler.frontend.memory import spelling_of
from clew.compiler.library.primitives import address_of, require
from clew.compiler.shapes import FIRST_ATOM, Region, is_mutable, parts
from clew.compiler.values import Kind, Ref, Value, Word, is_built_text
from clew.engine.abi import BEGIN_SHARED, END_SHARED, TOKEN_BYTES
from clew.engine.translation.primitives import StepTranslator, push
from clew.engine.translation.tokens import Writer, put

INT, LONG, FLOAT, TEXT = map(ord, (pickle.BININT, pickle.LONG4, pickle.BINFLOAT, pickle.BINUNICODE))
LOOK_UP, FALSE = ord(pickle.BINPERSID), ord(pickle.NEWFALSE)
CONTAINERS: dict[type, tuple[bytes, bytes]] = {  # what stands before and after the items
    tuple: (pickle.MARK, pickle.TUPLE),
    list: (pickle.MARK, pickle.LIST),
    dict: (pickle.MARK, pickle.DICT),
    set: (pickle.EMPTY_SET + pickle.MARK, pickle.ADDITEMS),
    Counter: (pickle.MARK, pickle.DICT + pickle.TUPLE1),
}


def require_unshared(addresses: list[int], container: Any) -> None:
    """What is written twice would be read as two objects. The first address is the highest."""
    address = address_of(container)
    if address > addresses[0]:
        addresses[0] = address
    else:
        require(address not in addresses)
    addresses.append(address)


def no_addresses() -> list[int]:
    return [0]


def pickle_int(number: int) -> None:
    if number >> 31 == 0:
        put(INT | number << 8, 5)
    else:
        length = number.bit_length() // 8 + 1
        put(LONG | length << 8, 5)
        for at in range(length):
            put(number >> 8 * at & 255)


def pickle_bool(truth: bool) -> None:
    put(FALSE - truth)


def pickle_float(bits: int) -> None:
    put(FLOAT)
    for at in range(8):
        put(bits >> 56 - 8 * at & 255)


def pickle_atom(word: int) -> None:
    put(INT | word - FIRST_ATOM << 8 | LOOK_UP << 40, 6)


def extra_bytes(code_point: int) -> int:
    """How many bytes follow the first, in UTF-8."""
    return (code_point > 0x7F) + (code_point > 0x7FF) + (code_point > 0xFFFF)


def pickle_text(code_points: Any) -> None:
    length, data, held, bits = len(code_points), 0, 0, 0
    for number in code_points:
        bits |= number
    if bits < 0x80:  # ASCII, of which a token takes several letters
        put(TEXT | length << 8, 5)
        for number in code_points:
            if held == TOKEN_BYTES:
                put(data, held)
                held = 0
            data, held = data >> 8 | (number & 0xFF) << 8 * TOKEN_BYTES - 8, held + 1
        if held:
            put(data >> 8 * (TOKEN_BYTES - held), held)
        return
    for number in code_points:
        length += extra_bytes(number)
    put(TEXT | length << 8, 5)
    for number in code_points:
        extra = extra_bytes(number)
        put(0xFF80 >> extra & 0xFF | number >> 6 * extra if extra else number)
        while extra:
            extra -= 1
            put(0x80 | number >> 6 * extra & 0x3F)


class Pickler(Writer):
    """Objects go by their numbers: atoms from 0 up, and `constants` from -1 down."""

    def __init__(self, b: StepTranslator) -> None:
        super().__init__(b)
        self.is_sharing = False

    def whole(self, value: Value) -> None:
        b = self.b
        shape = b.types.shape(value)
        held = [part for part in parts(shape) if isinstance(part, Region) and is_mutable(part)]
        is_alone = held == [shape.find()] if isinstance(shape, Region) else False
        self.addresses = b.call(no_addresses) if held and not is_alone else None
        self.any(value)

    def item(self, value: Value, is_later: Value = False) -> None:
        """Equal items that cannot change become one object, which saves time and memory."""
        b, shape = self.b, self.b.types.shape(value)
        is_cheap = isinstance(shape, Kind) and not shape & Kind.ATOM & ~Kind.NONE
        if is_cheap or self.is_sharing or any(map(is_mutable, parts(shape))):
            return self.any(value)
        push(b, "out", "token", BEGIN_SHARED, True)
        self.is_sharing = True
        try:
            self.any(value)
        finally:
            self.is_sharing = False
        push(b, "out", "token", END_SHARED, True)
        return None

    def entry(self, key: Value, value: Value, is_later: Value) -> None:
        self.item(key)
        self.item(value)

    def single(self, value: Value) -> None:
        b = self.b
        if is_built_text(value):
            b.call(pickle_text, spelling_of(b, value))
        elif isinstance(value, Word):
            by_kind = {Kind.INT: pickle_int, Kind.BOOL: pickle_bool}
            other = pickle_float if value.kind & Kind.REAL else pickle_atom
            b.call(by_kind.get(value.kind, other), Word(value.reg))
        elif value is None:
            self.literal(pickle.NONE)
        else:
            self.constants.append(value)
            number = (-len(self.constants)).to_bytes(4, "little", signed=True)
            self.literal(pickle.BININT + number + pickle.BINPERSID)

    def container(self, value: Value, cls: type) -> None:
        if self.addresses and isinstance(value, Ref) and cls is not tuple:
            self.b.call(require_unshared, self.addresses, value)
        before, after = CONTAINERS.get(cls, CONTAINERS[tuple])
        if is_called := cls not in (tuple, list, dict, set):
            self.single(cls)
        self.literal(before)
        self.contents(value, cls)
        self.literal(after + pickle.REDUCE * is_called)
