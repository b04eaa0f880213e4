"""Reads and assigns attributes."""

from __future__ import annotations

import functools
import inspect
import types
from abc import ABCMeta
from enum import EnumType
from typing import Any

from clew.compiler import methods, prelude, strings, tables
from clew.compiler.containers import Containers
from clew.compiler.flow import by_cases
from clew.compiler.operators import NOT_FOLDED
from clew.compiler.values import (
    ANYTHING,
    SETS,
    Kind,
    Method,
    Refusal,
    Row,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    atom_kind,
    describe,
    is_counter,
    is_number,
    is_numpy,
    is_text,
    overrides,
    record_fields,
)

FUNCTIONS = staticmethod, classmethod, types.FunctionType
STORED = functools.cached_property, types.MemberDescriptorType, types.DynamicClassAttribute
TABULATED = {"count", "endswith", "find", "index", "lower", "startswith", "upper"}
TABULATED |= {name for name in dir(str) if name.startswith("is")}
REPLACE, STRING_METHOD = prelude.primitive("replace"), prelude.primitive("string_method")


def static(owner: Any, name: str) -> Any:
    return inspect.getattr_static(owner, name, NOT_FOLDED)


def is_data(owner: Any, name: str, found: Any) -> bool:
    return not hasattr(type(found), "__get__") or found is getattr(owner, "__dict__", {}).get(name)


class Attributes(Containers):
    @by_cases
    def attribute(self, owner: Value, name: str) -> Value:
        if owner is ANYTHING:
            raise Unreachable
        if isinstance(owner, super):
            return self.inherited(owner, name)
        if isinstance(owner, types.ModuleType) or type(owner) in (type, ABCMeta, EnumType):
            return self.evaluate(getattr, owner, name)
        if is_text(owner):
            return Method(Method(STRING_METHOD, name), owner)
        if type(owner) is Word and owner.kind & (Kind.MEMBER | Kind.OBJECT | Kind.CUSTOM):
            return self.atom_attribute(owner, name)
        row = as_row(owner)
        names = (row and record_fields(row.cls)) or ()
        if row and name in names:
            return row.items[names.index(name)]
        if row and names and name == "_replace" and issubclass(row.cls, tuple):
            return Method(REPLACE, row)
        builtin = int if is_number(owner) and not is_numpy(owner) else self.sequence_type(owner)
        if builtin and not (row and names and name in vars(row.cls)):
            home = tables if builtin in (*SETS, dict) else methods
            method = getattr(home, f"{'set' if builtin in SETS else builtin.__name__}_{name}", None)
            differs = is_counter(owner) and name == "update"
            if method and hasattr(builtin, name) and not differs:
                return Method(method, owner)
        elif row or not isinstance(owner, Symbolic):
            return self.object_attribute(owner, row.cls if row else type(owner), name)
        raise Refusal(f"uses .{name} of {describe(owner)}")

    def atom_attribute(self, owner: Word, name: str) -> Value:
        """A field of whichever object a word holds, or the one method of that name."""

        def is_possible(atom: Any) -> bool:
            return atom_kind(atom) in owner.kind

        def field(atom: Any) -> Any:
            found = static(atom, name) if is_possible(atom) else NOT_FOLDED
            stored = is_data(atom, name, found) or isinstance(found, STORED)
            return getattr(atom, name) if stored and found is not NOT_FOLDED else ANYTHING

        if any(assigned == name for _, assigned in self.facts.fields):
            raise Refusal(f"reads .{name}, which a hook assigns, of one of several objects")
        classes = dict.fromkeys(map(type, filter(is_possible, self.facts.atoms)))
        found = {id(found): found for found in (static(cls, name) for cls in classes)}
        code = [f for f in found.values() if type(f) in (property, types.FunctionType)]
        if not code:
            return self.tabulated(owner, (getattr, name, owner.kind), field)
        if code[1:]:
            raise Refusal(f"uses .{name} of objects whose classes differ")
        self.check(self.tabulated(owner, code[0], lambda atom: static(atom, name) is code[0]).reg)
        return (
            self.call(code[0].fget, owner) if type(code[0]) is property else Method(code[0], owner)
        )

    def inherited(self, parent: Any, name: str) -> Value:
        classes = parent.__self_class__.__mro__
        later = classes[classes.index(parent.__thisclass__) + 1 :]
        found = next((vars(cls)[name] for cls in later if name in vars(cls)), None)
        if type(found) is property:
            return self.call(found.fget, parent.__self__)
        if hasattr(found, "__get__") and not isinstance(found, FUNCTIONS):
            raise Refusal(f"reads .{name} through super")
        return self.evaluate(getattr, parent, name)

    def object_attribute(self, owner: Value, cls: type, name: str) -> Value:
        if (id(owner), name) in self.facts.fields:
            return self.item(self.facts.fields[id(owner), name], 0)
        found = static(cls if isinstance(owner, Row) else owner, name)
        odd = isinstance(owner, type) or overrides(cls, "__getattribute__")
        if found is NOT_FOLDED or odd or cls.__module__ == "numpy":
            raise Refusal(f"reads .{name} of {describe(owner)}")
        if is_data(owner, name, found):
            return found
        if type(found) is property:
            return self.call(found.fget, owner)
        if isinstance(found, types.FunctionType):
            return Method(found, owner)
        if isinstance(found, FUNCTIONS):
            return getattr(cls, name)
        if isinstance(found, STORED) and not isinstance(owner, Row):
            return self.evaluate(getattr, owner, name)
        raise Refusal(f"reads .{name} of {describe(owner)}")

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        """An attribute that hooks assign is kept as a list of one item."""
        if (id(owner), name) not in self.facts.fields:
            on_class = getattr(type(owner), name, None)
            hooked = overrides(type(owner), "__setattr__") or (
                hasattr(on_class, "__set__") and not inspect.ismemberdescriptor(on_class)
            )
            if type(owner) is Row:
                raise Refusal(f"assigns .{name} of {describe(owner)} (use `dataclasses.replace`)")
            if id(owner) not in self.facts.owned or hooked or not hasattr(owner, name):
                raise Refusal(f"assigns .{name}, which is not a plain field of the problem")
            box = self.facts.fields[id(owner), name] = [getattr(owner, name)]
            self.facts.owned.add(id(box))
            self.facts.changed = True
        self.set_item(self.facts.fields[id(owner), name], 0, value)

    def primitive_string_method(self, name: str, text: Value, *args: Value) -> Value:
        if not (function := getattr(str, name, None)):
            raise self.fail()
        if (result := self.fold(function, text, *args)) is not NOT_FOLDED:
            return result
        # A table's strings get entries too, so it must not make ever new ones.
        values = text, *args
        atom, *others = [value for value in values if type(value) not in (str, int)] or [None]
        if name in TABULATED and type(atom) is Word and is_text(atom) and not others:
            before, after = values[: values.index(atom)], values[values.index(atom) + 1 :]
            key = name, before, after
            return self.tabulated(atom, key, lambda one: function(*before, one, *after))
        if method := getattr(strings, f"str_{name}", None):
            return self.call(method, text, *args)
        raise Refusal(f"uses str.{name}")
