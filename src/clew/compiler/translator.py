"""Translates raw code."""

import inspect
from enum import IntEnum
from typing import Any

from clew.compiler import raw
from clew.compiler.facts import Facts
from clew.compiler.ir import Function, Reg
from clew.compiler.opcodes import Translator
from clew.compiler.passes import drop_unused, join_chains
from clew.compiler.records import Record
from clew.compiler.values import Kind, Value, Word


class RawTranslator(Translator):
    in_lanes = True

    def item(self, container: Value, index: Value) -> Value:
        if isinstance(container, Word):
            return raw.read(self, container, index)
        return super().item(container, index)

    def set_item(self, container: Value, index: Value, value: Value) -> None:
        raw.write(self, container, index, value)

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, raw.RecordAt):
            return raw.read(self, owner.address, owner.cell(name))
        found = super().attribute(owner, name)
        return int(found) if isinstance(found, IntEnum) else found

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        raw.write(self, owner.address, owner.cell(name), value)


def translate_raw(function: Any, *constants: Value) -> Function:
    """Translate raw code that takes some constants, then addresses, and returns a number."""
    b = RawTranslator(Facts(set()))
    classes = [*inspect.get_annotations(function).values()][len(constants) : -1]
    addresses = [
        raw.RecordAt(Reg(), cls) if issubclass(cls, Record) else Word(Reg(), Kind.ADDRESS)
        for cls in classes
    ]
    b.effect("return", b.number(b.call(function, *constants, *addresses)))
    for block in b.blocks:
        block.ops = [op for op in block.ops if op.name != "check"]
    made = Function(
        function.__name__,
        {"addresses": [getattr(word, "address", word).reg for word in addresses]},
        b.blocks,
    )
    drop_unused(made)
    join_chains(made)
    return made
