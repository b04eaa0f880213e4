"""Decides what a call means."""

from __future__ import annotations

import functools
import inspect
import operator
import sys
import types
from enum import EnumType
from typing import Any

from clew.caches import LRU_CACHE
from clew.compiler.frontend.arrays import array_method, is_array, is_reduction
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.builtins import bind, construct
from clew.compiler.frontend.caching import call_cached
from clew.compiler.frontend.constants import NOT_FOLDED, fold
from clew.compiler.frontend.flow import cases
from clew.compiler.frontend.frames import closure_of
from clew.compiler.frontend.objects import new_object, special
from clew.compiler.frontend.recursion import call_python
from clew.compiler.frontend.registry import FOLDED, HANDLERS, PRIMITIVES, REPLACEMENTS
from clew.compiler.values import (
    Closure,
    Either,
    Method,
    Refusal,
    Symbolic,
    Value,
    describe,
    is_plain_class,
    record_fields,
)

ROUTINES = types.FunctionType, types.BuiltinFunctionType


def uncallable(function: Value) -> Refusal:
    """The refusal of a call, with advice where there is any."""
    name, home = describe(function), getattr(function, "__module__", None) or ""
    if isinstance(function, type) and home not in sys.stdlib_module_names:
        return Refusal(
            f"calls {name}, a class that is not plain: it has __new__, __getattr__, "
            "__setattr__, a metaclass or a builtin base"
        )
    if home.startswith("numpy"):
        return Refusal(f"calls NumPy's {name}")
    if home == "math":
        return Refusal(f"calls math.{name} (make a table of its values in __init__)")
    return Refusal(f"calls {home}.{name}" if home in Builder.uncompiled else f"calls {name}")


@functools.cache
def check_fit(function: Value, model: Value, count: int, *names: str) -> None:
    """Refuse a call whose arguments do not fit what stands for the function."""
    bind(function, model, [None] * count, dict.fromkeys(names))


@functools.lru_cache(maxsize=256)
def members_by_value(cls: Any) -> dict[Any, Any]:
    """One dict for all passes. The enum may know what to do with other values, so those fault."""
    return {member.value: member for member in cls}


def call(b: Builder, function: Value, /, *args: Value, **keywords: Value) -> Value:
    """Translate `function(*args, **keywords)` in place, and return its result."""
    if type(function) is types.FunctionType and function in PRIMITIVES:
        return function(b, *args, **keywords)
    if isinstance(function, Method):
        return b.call(function.function, function.receiver, *args, **keywords)
    if isinstance(function, Either):
        return cases(b, function, lambda option: b.call(option, *args, **keywords))
    if function is None:
        raise b.fail()
    if isinstance(function, Closure):
        return call_python(b, function, args, keywords)
    if isinstance(function, types.MethodType):
        return b.call(function.__func__, function.__self__, *args, **keywords)
    if type(function) is LRU_CACHE:
        return call_cached(b, function, *args, **keywords)
    if isinstance(function, functools.partial):
        keywords = function.keywords | keywords
        return b.call(function.func, *function.args, *args, **keywords)
    if args and is_array(args[0]) and is_reduction(function):
        return b.call(array_method, function.__name__, *args, **keywords)
    if type(function) in (operator.itemgetter, operator.attrgetter):
        maker, keys = function.__reduce__()
        return b.call(b.call(maker, *keys), *args, **keywords)
    if isinstance(function, Symbolic) or not (
        type(function) in ROUTINES or inspect.isroutine(function)
    ):
        if own := special(b, function, "__call__"):
            return b.call(own, *args, **keywords)
        if not isinstance(function, type):
            raise uncallable(function)
        if type(function) is EnumType and len(args) == 1 and not keywords:
            return b.call(operator.getitem, b.evaluate(members_by_value, function), *args)
        if function not in b.types.instances and (names := record_fields(function)) is not None:
            return construct(b, function, names, args, keywords)
        if is_plain_class(function) and function.__module__ not in sys.stdlib_module_names:
            return new_object(b, function, args, keywords)
    folds = function in FOLDED and not keywords
    if folds and (result := fold(b, function, *args)) is not NOT_FOLDED:
        return result
    if handler := HANDLERS.get(function):
        check_fit(function, handler, 1 + len(args), *keywords)
        return handler(b, *args, **keywords)
    if replacement := REPLACEMENTS.get(function):
        check_fit(function, replacement, len(args), *keywords)
        return b.call(replacement, *args, **keywords)
    if not isinstance(function, types.FunctionType) or function.__module__ in b.uncompiled:
        raise uncallable(function)
    return call_python(b, closure_of(function), args, keywords)
