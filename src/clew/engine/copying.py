"""Every walker searches its own deep copy, so the caller's problem never changes."""

import copy
import functools
import gc
import importlib.util
from contextlib import suppress
from types import BuiltinMethodType, CellType, FunctionType, MethodWrapperType
from typing import Any

from clew.engine import identities
from clew.problem import Problem
from clew.results import ProblemError

ATOMIC = {int, bool, float, str, type(None)}
MISCOPIED = {object, FunctionType, BuiltinMethodType, MethodWrapperType}


def private_copy(problem: Problem, copies: dict[int, Any] | None = None) -> Problem:
    """A deep copy. `copies` receives each new object, by the id of its original."""
    copies = {} if copies is None else copies
    for value in getattr(problem, "__dict__", {}).values():
        copy_flat_sequences(value, copies)
    flat = dict(copies)
    try:
        twin = copy.deepcopy(problem, copies)
        if found := identities.tokens(copies):
            named = identities.named_by_hooks(problem)
            if shared := {id(token): token for token in found if id(token) in named}:
                flat |= shared
                copies.clear()
                copies.update(flat)
                twin = copy.deepcopy(problem, copies)
        if strays := [value for value in suspects(copies) if is_miscopied(value, copies)]:
            first = dict(copies)
            copies.clear()
            copies.update(flat)
            copy_by_hand(strays, first, copies)
            twin = attentive_deepcopy()(problem, copies)
        identities.remember(copies)
        return twin
    except TypeError as error:
        raise ProblemError(
            f"a search runs on a deep copy of {type(problem).__name__}, which failed"
            f"{culprit(problem)}: {error}"
        ) from error


@functools.cache
def attentive_deepcopy() -> Any:
    """From Python 3.14, `deepcopy` returns a function as it is, even if its memo has a copy."""
    if not hasattr(copy, "_atomic_types"):
        return copy.deepcopy
    module: Any = importlib.util.module_from_spec(vars(copy)["__spec__"])
    module.__spec__.loader.exec_module(module)  # our own, so that others keep the usual one
    for cls in MISCOPIED & module._atomic_types:
        module._deepcopy_dispatch[cls] = lambda value, memo: value
    module._atomic_types = module._atomic_types - MISCOPIED
    return module.deepcopy


def culprit(problem: Problem) -> str:
    for name, value in getattr(problem, "__dict__", {}).items():
        try:
            copy.deepcopy(value)
        except TypeError:
            return f" at self.{name}"
    return ""


def copy_flat_sequences(value: Any, copies: dict[int, Any], levels: int = 3) -> None:
    """Copy big boards and tables at the speed of C; `deepcopy` takes a microsecond an item."""
    if type(value) in (list, tuple) and id(value) not in copies:
        if set(map(type, value)) <= ATOMIC:
            copies[id(value)] = value[:]
        elif levels:
            for item in value:
                copy_flat_sequences(item, copies, levels - 1)
    elif levels and not (callable(value) or hasattr(value, "__deepcopy__")):
        for field in getattr(value, "__dict__", {}).values():
            copy_flat_sequences(field, copies, levels - 1)


def suspects(copies: dict[int, Any]) -> list[Any]:
    """The sentinels and functions in what `deepcopy` has just copied, and in those functions."""
    found: dict[int, Any] = {}
    holders = copies.get(id(copies), [])  # the originals, which `deepcopy` keeps alive there
    while holders:
        held = [value for value in gc.get_referents(*holders) if type(value) not in ATOMIC]
        new = {id(v): v for v in held if type(v) in MISCOPIED and id(v) not in found}
        found |= new
        holders = [v for v in held if id(v) not in copies and (type(v) is tuple or is_bundle(v))]
        holders += [captured(value) for value in new.values()]
    return [*found.values()]


def is_bundle(value: Any) -> bool:
    """Whether it could be a few rules kept together, and is not a table of data."""
    return type(value) in (tuple, list) and len(value) < 1000 and any(map(callable, value))


def captured(function: Any) -> list[Any]:
    """The values that a function, or a bundle of them, carries with it."""
    if is_bundle(function):
        return [*function]
    if type(function) is not FunctionType:
        return [getattr(function, "__self__", None)]
    values = [*(function.__defaults__ or ())]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            values.append(cell.cell_contents)
    return values


def is_miscopied(value: Any, copies: dict[int, Any], callers: tuple[Any, ...] = ()) -> bool:
    """`deepcopy` replaces `EMPTY = object()`, which is known only by its identity, but leaves
    `lambda: self.board` and `self.path.append` tied to the original problem."""
    return type(value) is object or any(
        is_miscopied(part, copies, (*callers, value))
        if type(part) in MISCOPIED or (is_bundle(part) and id(part) not in copies)
        else copies.get(id(part), part) is not part
        for part in captured(value)
        if type(part) is not object and not any(part is caller for caller in callers)
    )


def copy_by_hand(strays: list[Any], first: dict[int, Any], copies: dict[int, Any]) -> None:
    """Enter the right copy of each stray in `copies`. `first` tells what else gets copied."""
    parts = [part for stray in strays for part in captured(stray) if is_miscopied(part, first)]
    copied = {*first, *map(id, strays + [part for part in parts if type(part) is not object])}
    cells: dict[int, tuple[CellType, Any]] = {}  # filled last, since they may lead back here

    def renewed(cell: CellType) -> CellType:
        with suppress(ValueError):
            if id(cell.cell_contents) in copied:
                return cells.setdefault(id(cell), (CellType(), cell.cell_contents))[0]
        return cell

    def own(value: Any) -> Any:
        return attentive_deepcopy()(value, copies) if id(value) in copied else value

    functions = [stray for stray in strays if type(stray) is FunctionType]
    copies.update({id(stray): stray for stray in strays if type(stray) is object})
    for old in functions:
        closure = tuple(map(renewed, old.__closure__ or ()))
        copies[id(old)] = FunctionType(old.__code__, old.__globals__, old.__name__, None, closure)
        copies[id(old)].__kwdefaults__ = old.__kwdefaults__
        vars(copies[id(old)]).update(vars(old))
    for method in strays:
        if type(method) in (BuiltinMethodType, MethodWrapperType):
            copies[id(method)] = getattr(own(method.__self__), method.__name__)
    for old in functions:
        copies[id(old)].__defaults__ = tuple(map(own, old.__defaults__ or ())) or None
    for cell, value in cells.values():
        cell.cell_contents = own(value)
