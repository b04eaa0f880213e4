"""Objects of plain classes, and the special methods that classes define.

Objects that hooks only read are atoms, with a table for each field. Once a hook makes one, or
assigns to one of several, all of that class move to the heap. There each is a container of one
row: a number to hash, a mask of the fields that are set, and the fields that code has named.
"""

from __future__ import annotations

import inspect
from types import FunctionType
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import (
    as_ref,
    assemble,
    displaced,
    flatten,
    mark_written,
    new_sequence,
    newly_made,
    note_pointers,
    note_reading,
)
from clew.compiler.ir import Fault, Reg
from clew.compiler.shapes import HEADER, Shape, size
from clew.compiler.typestate import BORROWED
from clew.compiler.values import (
    HEAP_TYPE,
    Either,
    Kind,
    Method,
    Ref,
    Refusal,
    Row,
    Symbolic,
    Value,
    Word,
    atom_kind,
    describe,
    is_fraction,
    is_int_member,
    is_plain_class,
    overrides,
    row_class,
)

SERIAL, ASSIGNED, FIELDS = range(3)  # the words of the row


class Newborn(Ref):
    """An object inside its `__init__`, where filling it in changes nothing that was there."""


class Parent(Symbolic):
    """`super()`, in a method of an object that is not a constant."""

    def __init__(self, cls: type, owner: Value) -> None:
        self.cls, self.owner = cls, owner


def heap_class(b: Builder, value: Value) -> type | None:
    """The class of an object that lives in the heap."""
    cls: type = value.region.type if isinstance(value, Ref) else type(value)
    return cls if cls in b.types.instances else None


def class_of(b: Builder, value: Value) -> Any:
    return heap_class(b, value) or row_class(value)


def move_to_heap(b: Builder, classes: list[type], doing: str) -> Refusal:
    """Ends this pass. If the classes are plain, the next has their objects in the heap."""
    for cls in classes:
        if not is_plain_class(cls):
            return Refusal(f"{doing}, whose class {cls.__name__} is not plain")
    b.types.move_to_heap(classes)
    return Refusal(doing)


def classes_of(b: Builder, word: Word) -> list[type]:
    """Those of the objects that a word may hold."""
    kinds = word.kind & (Kind.OBJECT | Kind.CUSTOM)
    return [*dict.fromkeys(type(atom) for atom in b.types.atoms if atom_kind(atom) & kinds)]


def new_object(b: Builder, cls: type, args: Any, keywords: dict[str, Value]) -> Ref:
    """`cls(*args, **keywords)`"""
    if cls not in b.types.instances:
        raise move_to_heap(b, [cls], f"calls {cls.__name__}")
    born = Newborn(new_sequence(b, region := b.types.objects([], cls), 1, 1).address, region)
    b.effect("store", displaced(b, born.address, HEADER + SERIAL), born.address)
    b.effect("store", displaced(b, born.address, HEADER + ASSIGNED), 0)
    b.types.mark(region, "filled")
    if overrides(cls, "__init__"):
        if b.call(cls.__init__, born, *args, **keywords) is not None:  # type: ignore[misc]
            raise b.fail()
    elif args or keywords:
        raise b.fail()
    return newly_made(born.address, region)


def clone(b: Builder, original: Ref) -> Newborn:
    region = original.region.find()
    born = Newborn(new_sequence(b, region, 1, 1).address, region)
    b.types.mark(region, "filled")
    ends = (displaced(b, one.address, HEADER) for one in (born, original))
    b.effect("copy", *ends, size(region.item))
    mask = b.emit("and", row_word(b, original, ASSIGNED), BORROWED - 1)
    for at, word in (SERIAL, born.address), (ASSIGNED, mask):
        b.effect("store", displaced(b, born.address, HEADER + at), word)
    return born


def row_word(b: Builder, owner: Value, at: int) -> Reg:
    note_reading(b, owner := as_ref(b, owner))
    return b.emit("load", displaced(b, owner.address, HEADER + at), note=(owner.region, at))


def place_of(b: Builder, owner: Ref, name: str, shape: Shape = None) -> tuple[int, int, Shape]:
    """A field's bit in the mask, its first word in the row, and its shape, widened to another."""
    fields = b.types.add_field(owner.region.type, name, shape)
    at = [*fields].index(name)
    return 1 << at, FIELDS + sum(map(size, [*fields.values()][:at])), fields[name]


def is_set(b: Builder, owner: Value, name: str) -> Word:
    bit, _, _ = place_of(b, as_ref(b, owner), name)
    return Word(b.emit("ne", b.emit("and", row_word(b, owner, ASSIGNED), bit), 0), Kind.BOOL)


def read_field(b: Builder, owner: Value, name: str) -> Value:
    """A field that is known to be set."""
    _, first, shape = place_of(b, as_ref(b, owner), name)
    return assemble([row_word(b, owner, first + at) for at in range(size(shape))], shape)


def write_field(b: Builder, owner: Value, name: str, value: Value) -> None:
    if type(owner) is not Newborn:
        mark_written(b, owner := as_ref(b, owner))
        b.check(b.emit("lt", row_word(b, owner, ASSIGNED), BORROWED), Fault.BORROWED)
    b.types.mark(owner.region, "filled")
    bit, first, shape = place_of(b, owner, name, b.types.shape(value))
    words = flatten(b, value, shape)
    addresses = [displaced(b, owner.address, HEADER + first + at) for at in range(len(words))]
    for address, word in zip(addresses, words, strict=True):
        b.effect("store", address, word)
    mask = b.emit("or", row_word(b, owner, ASSIGNED), bit)
    b.effect("store", displaced(b, owner.address, HEADER + ASSIGNED), mask)
    note_pointers(b, owner, addresses, shape)


def special(b: Builder, value: Value, name: str) -> Method | None:
    """The special method of that name, if the value's class defines it in Python."""
    if type(value) is Word:
        objects = classes_of(b, value) if value.kind & (Kind.OBJECT | Kind.CUSTOM) else []
        if classes := [cls for cls in objects if overrides(cls, name)]:
            raise move_to_heap(b, classes, f"calls {name} of {describe(value)}")
        return None
    cls = class_of(b, value)
    if not cls.__flags__ & HEAP_TYPE or issubclass(cls, Symbolic):
        return None
    if (
        is_fraction(value)
        or is_int_member(value)
        or not (type(value) is Row or is_plain_class(cls))
    ):
        return None
    found = inspect.getattr_static(cls, name, None)
    return Method(found, value) if type(found) is FunctionType else None


def operate(b: Builder, name: str, reflected: str, left: Value, right: Value) -> Value:
    """An operator by the operands' own methods, or NotImplemented."""
    ways = [(special(b, left, name), right), (special(b, right, reflected), left)]
    one, other = class_of(b, left), class_of(b, right)
    if one is not other and issubclass(other, one) and ways[1][0]:
        raise Refusal(f"applies an operator to {describe(left)} and to one of a subclass")
    is_comparison = not reflected.startswith("__r")
    for method, operand in ways if one is not other or is_comparison else ways[:1]:
        result = b.call(method, operand) if method else NotImplemented
        if isinstance(result, Either) and any(one is NotImplemented for one in result.options):
            raise Refusal(f"calls {name}, which returns NotImplemented only at times")
        if result is not NotImplemented:
            return result
    return NotImplemented
