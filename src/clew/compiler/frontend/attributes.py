"""Reads and assigns attributes."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import operator
import sys
import types
from _random import Random
from abc import ABCMeta
from collections import Counter
from enum import EnumType, IntEnum
from typing import Any

from clew.caches import LRU_CACHE
from clew.compiler import raw
from clew.compiler.frontend.arrays import (
    ARRAY_FIELDS,
    ARRAY_METHODS,
    array_field,
    array_method,
    is_array,
)
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import NOT_FOLDED, is_constant, sequence_type
from clew.compiler.frontend.containers import get_item, set_item
from clew.compiler.frontend.flow import by_cases, each_option
from clew.compiler.frontend.memory import as_text, tabulated
from clew.compiler.frontend.objects import (
    Parent,
    class_of,
    classes_of,
    heap_class,
    is_set,
    move_to_heap,
    read_field,
    write_field,
)
from clew.compiler.frontend.registry import handles
from clew.compiler.frontend.scalars import kind_of
from clew.compiler.frontend.unordered import append_to_bag, loops_that_shuffle
from clew.compiler.library import complexes, dicts, letters, methods, rationals, sets, strings
from clew.compiler.library.prelude import do_nothing, either
from clew.compiler.values import (
    ANYTHING,
    SETS,
    Bag,
    Either,
    Kind,
    Method,
    Refusal,
    Row,
    Span,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    atom_kind,
    describe,
    is_complex,
    is_counter,
    is_fraction,
    is_int_member,
    is_number,
    is_numpy,
    is_text,
    may_be_text,
    overrides,
    record_fields,
    unwrapped,
)
from clew.problem import Problem

FUNCTIONS = staticmethod, classmethod, types.FunctionType
STORED = functools.cached_property, types.MemberDescriptorType, types.DynamicClassAttribute
TERMS = "numerator", "denominator"
SPECIAL_METHODS = {"__getitem__": operator.getitem, "__contains__": operator.contains}
STRING_METHODS = {name for name in dir(str) if name[0] != "_"} - {"format", "maketrans"}
# A table's strings get entries too, so these are the methods that cannot make ever new ones.
TABULATED = {"count", "endswith", "startswith", "find", "rfind", "index", "rindex"}
TABULATED |= {"lower", "upper", "swapcase", "title", "capitalize"}
TABULATED |= {name for name in dir(str) if name.startswith("is")}


def static(owner: Any, name: str) -> Any:
    return inspect.getattr_static(owner, name, NOT_FOLDED)


def is_data(owner: Any, name: str, found: Any) -> bool:
    return not hasattr(type(found), "__get__") or found is getattr(owner, "__dict__", {}).get(name)


@by_cases
def get_attribute(b: Builder, owner: Value, name: str) -> Value:
    """`owner.name`"""
    if owner is ANYTHING:
        raise Unreachable
    if isinstance(owner, raw.RecordAt):
        return raw.read(b, owner.address, owner.cell(name))
    if is_array(owner) and name in ARRAY_FIELDS:
        return array_field(b, owner, name)
    if is_array(owner) and name in ARRAY_METHODS:
        return Method(Method(array_method, name), owner)
    if name == "append" and (sequence_type(owner) is Bag or loops_that_shuffle(b, owner)):
        return Method(append_to_bag, owner)
    if isinstance(owner, super):
        return inherited(b, owner.__thisclass__, owner.__self__, name)  # type: ignore[attr-defined]
    if isinstance(owner, Parent):
        return inherited(b, owner.cls, owner.owner, name)
    if not isinstance(owner, Symbolic) and (box := b.box_for(owner, name)):
        return get_item(b, box, 0)
    if isinstance(owner, types.ModuleType) or type(owner) in (type, ABCMeta, EnumType):
        found = b.evaluate(getattr, owner, name)
        return int(found) if b.raw and isinstance(found, IntEnum) else found
    if owner is sys.stdout and name == "write":
        return owner.write
    if cls := heap_class(b, owner):
        return heap_attribute(b, owner, cls, name)
    if type(owner) is Span and name in ("start", "stop", "step"):
        return owner.bounds[("start", "stop", "step").index(name)]
    if is_complex(owner) and name in ("real", "imag", "conjugate"):
        return b.call(complexes.attribute, owner, name)
    if name in TERMS and (is_fraction(owner) or is_number(owner)):
        return get_item(b, b.call(rationals.terms, owner), TERMS.index(name))
    if type(owner) is Row and is_int_member(owner):
        return member_attribute(b, owner, name)
    if is_number(owner) and kind_of(b, owner) is Kind.INT and name in ("real", "imag"):
        return owner if name == "real" else 0
    if is_text(owner) or (may_be_text(owner) and name in STRING_METHODS):
        owner = as_text(b, owner)
        if name == "maketrans":  # which is static
            return str.maketrans
        return Method(b.evaluate(getattr, str, name), owner)
    if type(owner) is Word and owner.kind & (Kind.MEMBER | Kind.OBJECT | Kind.CUSTOM):
        return atom_attribute(b, owner, name)
    row = as_row(owner)
    names = (row and record_fields(row.cls)) or ()
    if row and name == "__class__":
        return row.cls
    if row and name in names:
        return row.items[names.index(name)]
    if row and names and name == "_replace" and issubclass(row.cls, tuple):
        return Method(dataclasses.replace, row)
    builtin = int if is_number(owner) and not is_numpy(owner) else sequence_type(owner)
    if builtin is int and name == "is_integer" and kind_of(b, owner) in Kind.REAL:
        builtin = float
    if builtin and not (row and names and name in vars(row.cls)):
        if name in SPECIAL_METHODS and hasattr(builtin, name):
            return Method(SPECIAL_METHODS[name], owner)
        home = sets if builtin in SETS else dicts if builtin is dict else methods
        method = getattr(home, f"{'set' if builtin in SETS else builtin.__name__}_{name}", None)
        if is_counter(owner):
            builtin, method = Counter, getattr(dicts, f"counter_{name}", method)
        if method and hasattr(builtin, name):
            return Method(method, owner)
    elif row or not isinstance(owner, Symbolic):
        return object_attribute(b, owner, row.cls if row else type(owner), name)
    raise Refusal(f"uses .{name} of {describe(owner)}")


def heap_attribute(b: Builder, owner: Value, cls: type, name: str) -> Value:
    """Of an object that lives in the heap, by Python's rules for descriptors."""
    found, box = static(cls, name), b.box_for(cls, name)
    if name == "__class__":
        return cls
    if type(found) is property:
        return b.call(found.fget, owner)
    if found is NOT_FOLDED or inspect.ismemberdescriptor(found):
        b.check(is_set(b, owner, name).reg)
        return read_field(b, owner, name)
    if hasattr(type(found), "__get__") and not isinstance(found, (*FUNCTIONS, LRU_CACHE)):
        raise Refusal(f"reads .{name} of {describe(owner)}")
    is_method = isinstance(found, (types.FunctionType, LRU_CACHE))
    shared = Method(found, owner) if is_method else getattr(cls, name)
    shared = get_item(b, box, 0) if box else shared
    own = read_field(b, owner, name)
    return shared if own is ANYTHING else b.call(either, is_set(b, owner, name), own, shared)


def member_attribute(b: Builder, owner: Row, name: str) -> Value:
    """Of whichever member of an `IntEnum` a row holds."""
    cls: Any = owner.cls
    if name == "value":
        return unwrapped(owner)
    if name == "name":
        names = b.types.memo(cls, "names", lambda: {int(one): one.name for one in cls})
        return get_item(b, names, unwrapped(owner))
    if any(static(one, name) is not static(cls, name) for one in cls):
        raise Refusal(f"reads .{name} of {describe(owner)}")
    return object_attribute(b, owner, cls, name)


def atom_attribute(b: Builder, owner: Word, name: str) -> Value:
    """A field of whichever object a word holds, or the one method of that name."""

    def is_possible(atom: Any) -> bool:
        return atom_kind(atom) in owner.kind

    def field(atom: Any) -> Any:
        found = static(atom, name) if is_possible(atom) else NOT_FOLDED
        stored = is_data(atom, name, found) or isinstance(found, STORED)
        return getattr(atom, name) if stored and found is not NOT_FOLDED else ANYTHING

    if any(assigned == name for _, assigned in b.types.fields):
        doing = f"reads .{name}, which a hook assigns, of one of several objects"
        raise move_to_heap(b, classes_of(b, owner), doing)
    classes = dict.fromkeys(map(type, filter(is_possible, b.types.atoms)))
    found = {id(found): found for found in (static(cls, name) for cls in classes)}
    code = [f for f in found.values() if type(f) in (property, types.FunctionType)]
    if not code:
        return tabulated(b, owner, (getattr, name, owner.kind), field)
    if code[1:]:
        raise move_to_heap(b, classes_of(b, owner), f"uses .{name} of objects whose classes differ")
    b.check(tabulated(b, owner, code[0], lambda atom: static(atom, name) is code[0]).reg)
    return b.call(code[0].fget, owner) if type(code[0]) is property else Method(code[0], owner)


def inherited(b: Builder, cls: type, owner: Value, name: str) -> Value:
    """`super(cls, owner).name`"""
    if type(owner) is Word:
        raise move_to_heap(b, classes_of(b, owner), f"calls super on {describe(owner)}")
    classes = (owner if isinstance(owner, type) else class_of(b, owner)).__mro__
    later = classes[b.evaluate(classes.index, cls) + 1 :]
    found = next((vars(cls)[name] for cls in later if name in vars(cls)), None)
    if type(found) is property:
        return b.call(found.fget, owner)
    if found is vars(object)["__init__"]:
        return do_nothing
    if isinstance(owner, Symbolic) and type(found) is types.FunctionType:
        return Method(found, owner)
    if isinstance(owner, Symbolic) or (hasattr(found, "__get__") and type(found) not in FUNCTIONS):
        raise Refusal(f"reads .{name} through super")
    return b.evaluate(getattr, super(cls, owner), name)


def object_attribute(b: Builder, owner: Value, cls: type, name: str) -> Value:
    """An attribute of one known object, or of a record, by Python's rules for descriptors."""
    if (id(owner), name) in b.types.fields:
        return get_item(b, b.types.fields[id(owner), name], 0)
    if isinstance(owner, Row) and (box := b.box_for(cls, name)):
        return get_item(b, box, 0)
    found = static(cls if isinstance(owner, Row) else owner, name)
    odd = isinstance(owner, type) or overrides(cls, "__getattribute__")
    if found is NOT_FOLDED or odd or cls.__module__ == "numpy":
        raise Refusal(f"reads .{name} of {describe(owner)}")
    if is_data(owner, name, found):
        return found
    if type(found) is property:
        return b.call(found.fget, owner)
    if isinstance(found, (types.FunctionType, LRU_CACHE)):
        return Method(found, owner)
    if isinstance(found, FUNCTIONS):
        return getattr(cls, name)
    is_draw = isinstance(owner, Random) and type(found) is types.MethodDescriptorType
    if is_draw or (isinstance(found, STORED) and not isinstance(owner, Row)):
        return b.evaluate(getattr, owner, name)
    raise Refusal(f"reads .{name} of {describe(owner)}")


def intercepts(cls: type, name: str) -> bool:
    """Whether assigning an attribute of a class's objects runs code."""
    found = static(cls, name)
    is_descriptor = hasattr(found, "__set__") and not inspect.ismemberdescriptor(found)
    return is_descriptor or overrides(cls, "__setattr__")


def set_attribute(b: Builder, owner: Value, name: str, value: Value) -> None:
    """An attribute that hooks assign, of one known object, is kept as a list of one item."""
    if isinstance(owner, Either):
        each_option(b, owner, lambda option: set_attribute(b, option, name, value))
        return
    if owner is None or owner is ANYTHING:
        raise b.fail()
    if cls := heap_class(b, owner):
        set_heap_attribute(b, owner, cls, name, value)
        return
    if type(owner) in (Word, Row):
        classes = classes_of(b, owner) if type(owner) is Word else [owner.cls]
        raise move_to_heap(b, classes, f"assigns .{name} of {describe(owner)}")
    if isinstance(owner, raw.RecordAt):
        raw.write(b, owner.address, owner.cell(name), value)
        return
    if not isinstance(owner, Symbolic) and (box := b.box_for(owner, name, assigning=True)):
        set_item(b, box, 0, value)
        return
    if (id(owner), name) not in b.types.fields:
        hooked = intercepts(type(owner), name)
        if id(owner) in b.types.snapshots:
            raise move_to_heap(b, [type(owner)], f"assigns .{name} of {describe(owner)}")
        if id(owner) in b.types.owned and not (hasattr(owner, name) or isinstance(owner, Problem)):
            raise move_to_heap(b, [type(owner)], f"adds .{name} to {describe(owner)}")
        if id(owner) not in b.types.owned or hooked or not hasattr(owner, name):
            raise Refusal(f"assigns .{name}, which is not a plain field of the problem")
        box = [getattr(owner, name)]
        b.types.owned.add(id(box))
        b.types.learn(b.types.fields, (id(owner), name), box)
    set_item(b, b.types.fields[id(owner), name], 0, value)


def set_heap_attribute(
    b: Builder, owner: Value, cls: type, name: str, value: Value, past_hook: bool = False
) -> None:
    found = static(cls, name)
    if overrides(cls, "__setattr__") and not past_hook:
        raise b.fail()  # It is a frozen dataclass.
    if type(found) is property:
        b.call(found.fset, owner, value)
    elif inspect.ismemberdescriptor(found) or (
        cls.__dictoffset__ and not hasattr(found, "__set__")
    ):
        write_field(b, owner, name, value)
    else:
        raise Refusal(f"assigns .{name} of {describe(owner)}")


@handles(object.__setattr__)
def builtin_setattr(b: Builder, owner: Value, name: Value, value: Value, /) -> None:
    """As the `__init__` of a frozen dataclass calls it."""
    if type(name) is not str or not (cls := heap_class(b, owner)):
        raise Refusal(f"calls object.__setattr__ on {describe(owner)}")
    set_heap_attribute(b, owner, cls, name, value, past_hook=True)


@handles(getattr)
def builtin_getattr(b: Builder, owner: Value, name: Value, /) -> Value:
    if type(name) is not str:
        raise Refusal("calls getattr with a name that is not a constant")
    return get_attribute(b, owner, name)


def container_method(
    cls: type, name: str, b: Builder, items: Value, /, *args: Value, **keywords: Value
) -> Value:
    """A method that is called through its class, as in `set.union(x, y)`."""
    if sequence_type(items) is not cls:
        raise Refusal(f"calls {cls.__name__}.{name} on {describe(items)}")
    return b.call(get_attribute(b, items, name), *args, **keywords)


def string_method(name: str, b: Builder, text: Value, /, *args: Value, **keywords: Value) -> Value:
    """Call a method of `str`: at once, by a table over the known strings, or inlined."""
    function, values = getattr(str, name), (text, *args)
    if any(value is ANYTHING for value in values):
        raise Unreachable
    if any(isinstance(value, Either) for value in values):
        return by_cases(lambda b, *options: b.call(function, *options, **keywords))(b, *values)
    if not is_text(text):
        raise Refusal(f"calls str.{name} on {describe(text)}")
    if all(is_constant(b, value) for value in (*values, *keywords.values())):
        result = b.evaluate(functools.partial(function, **keywords), *values)
        return b.call(list, tuple(result)) if type(result) is list else result
    atom, *others = [value for value in values if not is_plain_argument(value)] or [None]
    settles = name in TABULATED or (name.endswith("strip") and not args)
    if settles and type(atom) is Word and is_text(atom) and not (others or keywords):
        before, after = values[: values.index(atom)], values[values.index(atom) + 1 :]
        key = name, before, after
        return tabulated(b, atom, key, lambda one: function(*before, one, *after))
    if method := getattr(strings, f"str_{name}", None) or getattr(letters, f"str_{name}", None):
        return b.call(method, *values, **keywords)
    raise Refusal(f"uses str.{name}")


def is_plain_argument(value: Value) -> bool:
    items = value if type(value) is tuple else (value,)
    return all(type(item) in (str, int, type(None)) for item in items)


def register_methods() -> None:
    for name in STRING_METHODS:
        handles(getattr(str, name))(functools.partial(string_method, name))
    for cls in list, *SETS:
        for name in (name for name in vars(cls) if name[0] != "_"):
            handles(getattr(cls, name))(functools.partial(container_method, cls, name))


register_methods()
