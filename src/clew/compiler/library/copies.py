"""`copy.copy` and `copy.deepcopy`, for inlining."""

from __future__ import annotations

import copy
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import as_ref, newly_made
from clew.compiler.frontend.objects import (
    class_of,
    classes_of,
    clone,
    heap_class,
    is_set,
    move_to_heap,
    read_field,
    write_field,
)
from clew.compiler.frontend.registry import primitive, replaces
from clew.compiler.library.dicts import dicts_like, put
from clew.compiler.library.prelude import collect, grow
from clew.compiler.library.primitives import address_of, call_by_cases, empty, require, type_of
from clew.compiler.shapes import Fixed, Region, parts
from clew.compiler.values import Kind, Refusal, Value, Word, declares, describe, make_tuple

CUSTOM = "__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"


@primitive
def is_immutable(b: Builder, value: Value) -> bool:
    """Whether no copy of it could be told from it."""
    for part in parts(b.types.shape(value)):
        is_object = isinstance(part, Kind) and part & (Kind.OBJECT | Kind.CUSTOM)
        if (
            is_object
            or isinstance(part, Fixed)
            or (type(part) is Region and part.type is not tuple)
        ):
            return False
        if getattr(part, "cls", tuple).__hash__ is None:
            return False
    return True


@primitive
def twin(b: Builder, original: Value) -> Value:
    """A new object with the same fields."""
    classes = classes_of(b, original) if type(original) is Word else [class_of(b, original)]
    if not heap_class(b, original):
        raise move_to_heap(b, classes, f"copies {describe(original)}")
    if declares(classes[0], *CUSTOM):
        raise Refusal(f"copies {describe(original)}, whose class has its own way to")
    return clone(b, as_ref(b, original))


@primitive
def changeable_fields(b: Builder, owner: Value) -> Value:
    names = [*owner.region.find().by_key]
    return make_tuple(name for name in names if not is_immutable(b, read_field(b, owner, name)))


has_field, field_of, set_field = primitive(is_set), primitive(read_field), primitive(write_field)


@replaces(copy.copy)
def shallow_copy(value: Any, /) -> Any:
    return call_by_cases(one_level, value)


def one_level(value: Any) -> Any:
    if type_of(value) is list or type_of(value) is dict:
        return value.copy()
    if type_of(value) is set:
        return set(list(value))  # noqa: C414  # as Python does it, which decides the order
    if type_of(value) is tuple or type_of(value) is frozenset or is_immutable(value):
        return value
    return grown(twin(value))


@replaces(copy.deepcopy)
def deep_copy(value: Any, /) -> Any:
    return every_level(value, collect(list))


def every_level(value: Any, seen: Any) -> Any:
    return value if is_immutable(value) else call_by_cases(rebuilt, value, seen)


def rebuilt(value: Any, seen: Any) -> Any:
    if is_immutable(value):
        return value
    if type_of(value) is tuple:
        require(type(value) is tuple)
        return tuple(every_level(item, seen) for item in value)
    result = value if type_of(value) else twin(value)
    require(address_of(value) not in seen)  # Python would copy it only once.
    grow(seen, address_of(value))
    if type_of(value) is list:
        return [every_level(item, seen) for item in value]
    if type_of(value) is set or type_of(value) is frozenset:
        return type_of(value)([every_level(item, seen) for item in value])
    if type_of(value) is dict:
        result = empty(dicts_like(value))
        for key, item in value.items():
            put(result, every_level(key, seen), every_level(item, seen))
        return result
    require(type_of(value) is None)
    for name in changeable_fields(result):
        if has_field(result, name):
            set_field(result, name, every_level(field_of(result, name), seen))
    return grown(result)


@primitive
def grown(b: Builder, newborn: Value) -> Value:
    """A copy that is complete, so that any later change to it counts as one."""
    return newly_made(newborn.address, newborn.region)
