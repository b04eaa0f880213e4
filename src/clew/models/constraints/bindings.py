"""Notices a predicate that reads a loop's variable, and so sees only the last of its values."""

from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from clew.bytecode import operands
from clew.models.constraints.variables import Variables
from clew.search.run import warn

Name = tuple[int, str]  # the id of what holds a Python variable, and its name
# Outside the models, whose fields make their fingerprints.
SEEN: WeakKeyDictionary[Variables, dict[Name, object]] = WeakKeyDictionary()
REASSIGNED = (
    "{0} has been assigned since an earlier predicate that uses it was added, and that one will "
    "see only its last value: give each its own, as in lambda a, b, {0}={0}: ..."
)


def warn_if_reassigned(variables: Variables, predicate: object) -> None:
    """Hold the outer names that a predicate uses to what they were for the model's earlier ones."""
    seen = SEEN.setdefault(variables, {})
    for name, value in outer_names(predicate) if isinstance(predicate, FunctionType) else ():
        # Any other value could refer to the model, and so keep it alive.
        mark = value if type(value) in (int, str) else (id(value),)
        if seen.setdefault(name, mark) != mark:
            warn(REASSIGNED.format(name[1]), UserWarning)


def outer_names(function: FunctionType) -> Iterator[tuple[Name, Any]]:
    code, scope = function.__code__, function.__globals__
    for name in operands(code, "LOAD_GLOBAL"):
        if name in scope:
            yield (id(scope), name), scope[name]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # if it has no value yet
            yield (id(cell), name), cell.cell_contents
