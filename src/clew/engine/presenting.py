"""Turns the path to a solution into what the caller receives."""

import copy
import inspect
from collections.abc import Iterable, Iterator
from types import FunctionType, MethodType
from typing import Any, Protocol

from clew.engine.copying import ATOMIC
from clew.engine.identities import with_originals
from clew.problem import Path, Problem, tuned


class Printer(Protocol):
    """Makes a line of each solution. A compiled walker spells a choice once for all its paths."""

    @property
    def is_prompt(self) -> bool:
        """Whether it is done with each solution before it takes the next, so none needs a copy."""

    def lines(self, solutions: Iterable[Any]) -> list[str]: ...

    def spell(self, item: Any) -> str: ...

    def joined(self, rows: list[tuple[str, ...]]) -> list[str]:
        """The lines of tuples whose items are already spelled."""


def present(problem: Problem, path: Path, with_picture: bool) -> Any:
    """The solution, safe from what the search does next, or a pair of it and its picture."""
    solution = problem.solution(path)
    if not (is_flat(solution, tuple) or is_trusted(problem)):
        solution = detached(with_originals(solution, path))
    return (solution, problem.picture(path)) if with_picture else solution


def is_trusted(problem: Problem) -> bool:
    """Whether `solution` is a hook of clew's that makes a new object, and not a subclass's."""
    own = tuned(problem)
    return bool(own and str(getattr(own.solution, "__module__", "")).startswith("clew."))


def is_flat(value: Any, cls: type) -> bool:
    return type(value) is cls and ATOMIC.issuperset(map(type, value))  # type: ignore[call-overload]


def detached(solution: Any) -> Any:
    """A copy of whatever could still change. The usual rows and boards are spared `deepcopy`."""
    cls: Any = type(solution)
    if cls in ATOMIC:
        return solution
    if cls is list:
        if ATOMIC.issuperset(map(type, solution)):
            return solution[:]
        if all(is_flat(row, list) or is_flat(row, tuple) for row in solution):
            return [row[:] for row in solution]
    elif cls is dict and is_flat((*solution, *solution.values()), tuple):
        return solution.copy()
    elif cls is not tuple:
        if isinstance(solution, Iterator):  # which would read the board too late
            return iter(copy.deepcopy([*solution]))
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
