"""Turns the path to a solution into what the caller receives."""

import copy
import inspect
from collections.abc import Iterator
from types import FunctionType, MethodType
from typing import Any

from clew.engine.identities import with_originals
from clew.problem import Path, Problem, tuned


def present(problem: Any, path: Path, with_picture: bool) -> Any:
    """The solution, safe from what the search does next, or a pair of it and its picture."""
    solution = problem.solution(path)
    if not tuned(problem):
        solution = detached(with_originals(solution, path))
    return (solution, problem.picture(path)) if with_picture else solution


def detached(solution: Any) -> Any:
    if type(solution) is not tuple:
        if isinstance(solution, Iterator):  # which would read the board too late
            return iter(copy.deepcopy([*solution]))
        cls: Any = type(solution)
        if cls.__hash__ is object.__hash__:  # such a hash says nothing of the contents
            return copy.deepcopy(solution)
    try:
        hash(solution)
    except TypeError:
        return copy.deepcopy(solution)
    return solution


class Blindfold:
    """Stands in for a problem that is searched in place, showing only fields that never change.

    If `solution` works on this, the path need not be replayed in the interpreter first.
    """

    def __init__(self, problem: Problem, steady_fields: dict[str, Any]) -> None:
        vars(self).update(steady_fields, _problem=problem)

    def __getattr__(self, name: str) -> Any:
        function = inspect.getattr_static(self._problem, name)
        if not isinstance(function, FunctionType) or name in vars(self._problem):
            raise AttributeError(name)
        return vars(self).setdefault(name, MethodType(function, self))
