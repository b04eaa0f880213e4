"""Finds the variables that a function uses besides its own, also through its helpers."""

import dis
import inspect
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from clew.bytecode import names_in, operands
from clew.explorer.listing import is_shown

MISSING = object()
WRITING = "STORE", "DELETE", "YIELD", "SEND", "IMPORT", "BEFORE", "WITH", "LOAD_SPECIAL"
HARMLESS = {"range", "len", "abs", "min", "max", "sum", "divmod", "enumerate", "zip", "int", "str"}
Variables = list[tuple[str, Any]]


class Reach:
    """The names of a function's locals, globals and fields of `self`, as its first call shows."""

    def __init__(self, frame: FrameType) -> None:
        code, names = frame.f_code, frame.f_locals
        self.locals = [*dict.fromkeys(code.co_varnames + code.co_cellvars)]
        self.free = code.co_freevars
        self.inert, self.binding = inert_lines(code), binding_lines(code)
        self.globals: dict[str, None] = {}
        self.fields: dict[str, None] = {}
        owner = type(names.get("self"))
        codes = [code, *(helper.__code__ for helper in closures(names, self.free))]
        for found in codes:  # which grows
            used = operands(found, "LOAD_GLOBAL", "STORE_GLOBAL")
            self.globals |= dict.fromkeys(used)
            self.fields |= dict.fromkeys(names_in(found))
            named = [*map(frame.f_globals.get, used), *map(members(owner).get, names_in(found))]
            for helper in map(as_helper, named):
                if helper and helper.__globals__ is frame.f_globals:
                    codes += {helper.__code__} - {*codes}
        # Reading any other attribute of the class could run a property.
        self.inherited = {
            name
            for name, member in members(owner).items()
            if isinstance(member, MemberDescriptorType) or not hasattr(member, "__get__")
        }

    def own(self, names: dict[str, Any]) -> Variables:
        return [(name, names[name]) for name in self.locals if name in names]

    def shared(self, frame: FrameType, names: dict[str, Any]) -> Variables:
        """The closure, global and `self` variables that hold data."""
        found: dict[str, Any] = {}
        for helper in closures(names, self.free) if self.free else ():
            found.update(cells_of(helper))
        for name in self.free:
            found[name] = names.get(name, MISSING)
        if (owner := names.get("self", found.get("self"))) is not None:
            found.pop("self", None)
            fields = getattr(owner, "__dict__", {})
            for name in self.fields:
                if name in fields or name in self.inherited:
                    found[f"self.{name}"] = getattr(owner, name, MISSING)
        for name in self.globals:
            found.setdefault(name, frame.f_globals.get(name, MISSING))
        return [(name, thing) for name, thing in found.items() if is_data(thing)]


def inert_lines(code: CodeType) -> set[int | None]:
    """The lines that change no built-in data but locals, unless they run other Python code."""
    writing, calls = set(), Counter[int | None]()
    for step in dis.get_instructions(code):
        line, name = step.positions and step.positions.lineno, step.opname
        is_in_place = name == "BINARY_OP" and step.argrepr.endswith("=")
        if is_in_place or (name.startswith(WRITING) and not name.startswith("STORE_FAST")):
            writing.add(line)
        calls[line] += name.startswith("CALL")
        calls[line] -= name == "LOAD_GLOBAL" and step.argval in HARMLESS and "NULL" in step.argrepr
    return {line for line in calls if calls[line] <= 0} - writing


def binding_lines(code: CodeType) -> set[int | None]:
    """The lines that assign to a local."""
    steps = (step for step in dis.get_instructions(code) if step.opname.startswith("STORE_FAST"))
    return {step.positions and step.positions.lineno for step in steps}


def is_data(thing: object) -> bool:
    return not (thing is MISSING or callable(thing) or type(thing) is ModuleType)


def members(cls: type) -> dict[str, Any]:
    return {name: item for base in cls.__mro__[-2::-1] for name, item in vars(base).items()}


def as_helper(thing: Any) -> FunctionType | None:
    """The user's function that something is, or wraps."""
    found = inspect.unwrap(thing) if callable(thing) else None
    return found if type(found) is FunctionType and is_shown(found.__code__.co_filename) else None


def closures(names: dict[str, Any], free: tuple[str, ...]) -> Iterator[FunctionType]:
    """The functions that were defined beside this one, and that it calls."""
    for name in free:
        if type(thing := names.get(name)) is FunctionType and is_shown(thing.__code__.co_filename):
            yield thing


def cells_of(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            yield name, cell.cell_contents
