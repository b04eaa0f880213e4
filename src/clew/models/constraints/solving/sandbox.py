"""Copies a function into a world where nothing can tell a stand-in from the int that it is for.

The copy reaches only plain data, other such copies, and builtins that use a number through its
operators alone. It has no `is`, no `try`, no `import` and no attribute of a number. So whatever it
does with a stand-in is either an operator, which the stand-in sees, or an exception.
"""

import builtins
import dis
import functools
import itertools
import math
import operator
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from clew.bytecode import codes
from clew.models.constraints.solving.flat import Unfit

SAFE_NAMES = {
    builtins: "abs all any bool divmod enumerate len list map range reversed sorted sum tuple zip",
    operator: "add eq floordiv ge gt le lt mod mul ne neg sub",
    itertools: "combinations pairwise permutations product",
    math: "prod",
}
SAFE = {
    module: {name: getattr(module, name) for name in names.split()}
    for module, names in SAFE_NAMES.items()
}
SAFE_IDS = {id(function) for functions in SAFE.values() for function in functions.values()}
ATTRIBUTES = {"items", "keys", "values", *SAFE[operator], *SAFE[itertools], *SAFE[math]}
FORBIDDEN = (
    "IS_OP",
    "IMPORT",
    "MATCH",
    "_GLOBAL",
    "LOAD_NAME",
    "_ATTR",
    "_METHOD",
    "EXC",
    "BUILD_CLASS",
)
ATOMS = int, bool, float, str, range, type(None)


@functools.lru_cache(maxsize=1024)
def globals_of(code: CodeType) -> frozenset[str] | None:
    """The globals that code reads, or None if it does something forbidden."""
    names = set()
    steps = (step for part in codes(code) for step in dis.get_instructions(part))
    for before, step in itertools.pairwise(steps):
        if (before.opname, step.opname) == ("LOAD_COMMON_CONSTANT", "IS_OP"):
            continue  # Python 3.14 asks whether `all` is the builtin.
        if step.opname == "LOAD_GLOBAL":
            names.add(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            if step.argval not in ATTRIBUTES:
                return None
        elif any(word in step.opname for word in FORBIDDEN):
            return None
    return frozenset(names)


class Sandbox:
    """Makes the copies. `substitutes` replace builtins that would need many paths."""

    def __init__(self, substitutes: dict[Any, Any]) -> None:
        self.copies = {id(old): (old, new) for old, new in substitutes.items()}

    def copy(self, value: Any) -> Any:
        """Raises `Unfit` for what is not known to be safe."""
        if type(value) in ATOMS or id(value) in SAFE_IDS:
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = value, Unfit  # for as long as it leads back to itself
            self.copies[id(value)] = value, self.new_copy(value)
        if (copy := self.copies[id(value)][1]) is Unfit:
            raise Unfit
        return copy

    def new_copy(self, value: Any) -> Any:
        if type(value) in (tuple, list):
            return type(value)(map(self.copy, value))
        if type(value) is dict:
            return dict(map(self.copy, value.items()))
        if type(value) is ModuleType and value in SAFE:
            return SimpleNamespace(**SAFE[value])
        if type(value) is functools.partial:
            keywords = self.copy(value.keywords)
            return functools.partial(self.copy(value.func), *self.copy(value.args), **keywords)
        if type(value) is not FunctionType or (names := globals_of(value.__code__)) is None:
            raise Unfit
        try:
            own, given = value.__globals__, getattr(value, "__builtins__", {})
            found = {name: (own if name in own else given)[name] for name in names}
            contents = [cell.cell_contents for cell in value.__closure__ or ()]
        except (KeyError, ValueError):  # which the function itself may never come to
            raise Unfit from None
        scope: dict[str, Any] = {name: self.copy(item) for name, item in found.items()} | {
            "__builtins__": {}
        }
        cells = tuple(CellType(self.copy(item)) for item in contents)
        copy = FunctionType(value.__code__, scope, None, self.copy(value.__defaults__), cells)
        copy.__kwdefaults__ = self.copy(value.__kwdefaults__)
        return copy
