"""Every walker searches its own deep copy, so the caller's problem never changes."""

import copy
from typing import Any

from clew.problem import Problem
from clew.results import ProblemError

ATOMIC = {int, bool, float, str, type(None)}


def private_copy(problem: Problem, copies: dict[int, Any] | None = None) -> Problem:
    """A deep copy. `copies` receives each new object, by the id of its original."""
    copies = {} if copies is None else copies
    for value in getattr(problem, "__dict__", {}).values():
        copy_flat_sequences(value, copies)
    try:
        return copy.deepcopy(problem, copies)
    except TypeError as error:
        raise ProblemError(
            f"a search runs on a deep copy of {type(problem).__name__}, which failed: {error}"
        ) from error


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
