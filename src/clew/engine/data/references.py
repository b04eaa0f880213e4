"""What an object or a function refers to: the edges of the object graph.

A survey follows them to the places that hooks can change, and a checkpoint to all that decides the
tree.
"""

from __future__ import annotations

import functools
import inspect
import types
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from clew.bytecode import names_in, operands
from clew.engine.data.places import Descriptors, Global, Namespace

CELL = vars(types.CellType)["cell_contents"]
IMMUTABLE, ON_HEAP = 1 << 8, 1 << 9  # flags of a class
OFFSETS = "__dictoffset__", "__weakrefoffset__"


def closure(function: types.FunctionType) -> list[Descriptors]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return [Descriptors(cell, "", {name: CELL}) for name, cell in cells]


def variables(
    function: types.FunctionType,
    more_globals: Iterable[str],
    more_values: Mapping[str, Any],
    enters: Callable[[str, types.ModuleType], bool],
) -> list[tuple[str, Namespace]]:
    """The globals and cells that a function reads, and what it mentions of the modules in those.

    Each comes after the dotted name that leads to it. `enters` picks the modules to look into.
    """
    code, scope = function.__code__, function.__globals__
    names = names_in(code)
    read = operands(code, "LOAD_GLOBAL", "LOAD_NAME") if scope.keys() & names else ()
    near = [Global(scope, name) for name in (*filter(scope.__contains__, read), *more_globals)]
    found = [("", variable) for variable in (*near, *closure(function))]
    held = {name: value for _, variable in found for name, value in variable.read().items()}
    waiting = [*{**held, **more_values}.items()]
    for path, module in waiting:  # which grows
        if issubclass(type(module), types.ModuleType) and enters(path, module):
            for name in filter(vars(module).__contains__, names):
                found.append((f"{path}.", Global(vars(module), name)))
                waiting.append((f"{path}.{name}", vars(module)[name]))
    return found


def fields(value: object) -> dict[str, Any]:
    """Those in its dict and its slots."""
    held: Any = object.__getstate__(value)  # a pair, if the class has slots
    parts = held if isinstance(held, tuple) else [held]
    return {name: item for part in parts for name, item in (part or {}).items()}


def slots(cls: type) -> dict[str, Any]:
    return {
        name: member
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType)
    }


def is_cached(cls: type, name: str) -> bool:
    """Whether a field is only filled in on demand."""
    member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    return isinstance(member, functools.cached_property)


def is_weak(cls: type) -> bool:
    return cls in weakref.ProxyTypes or issubclass(cls, weakref.ref)


def target(weak: Any) -> Any:
    """What a weak reference or proxy leads to, or None if that is gone."""
    try:
        return weak.__repr__.__self__ if type(weak) in weakref.ProxyTypes else weak()
    except ReferenceError:
        return None


def is_native(cls: type) -> bool:
    """Whether it is written in C, so that its objects may hold more than their fields."""
    members, base = vars(cls), cls.__base__ or object
    if (
        cls.__flags__ & (IMMUTABLE | ON_HEAP) != ON_HEAP
        or isinstance(members.get("__new__"), types.BuiltinFunctionType)
        or isinstance(members.get("__init__"), types.WrapperDescriptorType)
    ):
        return True
    if cls.__itemsize__ or cls.__basicsize__ == base.__basicsize__:
        return False
    # A `class` statement adds room only for slots, a dict and weak references.
    words = sum(map(inspect.ismemberdescriptor, members.values())) * ("__slots__" in members)
    words += sum(getattr(cls, at) > 0 >= getattr(base, at) for at in OFFSETS)
    return cls.__basicsize__ > base.__basicsize__ + words * tuple.__itemsize__
