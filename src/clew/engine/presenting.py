"""Turns the path to a solution into what the caller receives."""

import copy
import gc
import inspect
import io
from collections.abc import Iterable, Iterator, MappingView
from contextlib import contextmanager
from types import FunctionType, MethodType
from typing import Any, NamedTuple, Protocol

from clew.engine.data.outlines import is_known_by_identity, is_plain
from clew.engine.data.survey import ATOMIC, CODE
from clew.engine.data.workspace import Workspace
from clew.problem import Path, Problem, trusted

PRINTED = 8  # pieces of text at a time
KEPT = 32  # pickles at a time, for a caller who keeps them; more would fall out of the cache


class Printer(Protocol):
    """Makes a line of each solution: its `str`, or JSON. Compiled code does that where it can."""

    @property
    def as_json(self) -> bool: ...

    def lines(self, solutions: Iterable[Any]) -> list[str]: ...

    def spell(self, item: Any) -> str:
        """How a line shows an item of a solution."""


class Listed(NamedTuple):
    """Tells a build that solutions are wanted in bulk, so that it pays to compile their making."""

    printer: Printer | None = None
    solutions: bool = True  # False leaves the hook `solution` to Python, and writes paths for it


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many objects that last, which would set off one full collection after another."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Written:
    """Solutions as compiled code has written them, in pieces: lines of text, or else pickles that
    name `objects` by number.

    A piece is read only when it is wanted. A caller who keeps no solution has then dropped each
    before the garbage collector looks at it, and while it is still in the processor's cache. If
    the collector does run, the caller is keeping them, and more are read between collections.
    """

    def __init__(self, pieces: list[bytes], count: int, objects: list[Any] | None) -> None:
        self.pieces, self.count, self.objects = pieces, count, objects

    def __len__(self) -> int:
        return self.count

    def lists(self) -> Iterator[list[Any]]:
        return self.lines() if self.objects is None else self.unpickled(self.objects)

    def lines(self) -> Iterator[list[str]]:
        for at in range(0, len(self.pieces), PRINTED):
            yield b"".join(self.pieces[at : at + PRINTED])[:-1].decode().split("\n")

    def unpickled(self, objects: list[Any]) -> Iterator[list[Any]]:
        import pickle

        class Reader(pickle.Unpickler):
            """Finds an object by its number, without a call of Python code."""

            persistent_load = staticmethod(objects.__getitem__)

        parts = []
        for piece in self.pieces:  # each in a frame, so that it is read at once
            size = (len(piece) + 3).to_bytes(8, "little")
            parts += [pickle.FRAME, size, pickle.MARK, piece, pickle.LIST, pickle.STOP]
        reader = Reader(io.BytesIO(b"".join(parts)))  # whose memo lasts from one to the next
        left, collections = len(self.pieces), gc.get_count()[1:]
        while left and gc.get_count()[1:] == collections:
            left -= 1
            yield reader.load()
        for done in range(0, left, KEPT):
            with collector_paused():
                lists = [reader.load() for _ in range(min(KEPT, left - done))]
            yield from lists


def present(problem: Problem, path: Path, with_picture: bool, space: Workspace | None) -> Any:
    """The solution, safe from what the search does next, or a pair of it and its picture."""
    solution = problem.solution(path)
    if not (is_flat(solution, tuple) or makes_new_solutions(problem)):
        solution = detached(solution, path, space)
    return (solution, problem.picture(path)) if with_picture else solution


def makes_new_solutions(problem: Problem) -> bool:
    """Whether `solution` is promised to make a new object."""
    return trusted(problem, also=["solution"]) is not None


def is_flat(value: Any, cls: type) -> bool:
    return type(value) is cls and ATOMIC.issuperset(map(type, value))  # type: ignore[call-overload]


def detached(solution: Any, path: Path = (), space: Workspace | None = None) -> Any:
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
    elif is_plain(solution):
        return solution
    elif isinstance(solution, Iterator):  # which would read the board too late
        return iter(detached([*solution], path, space))
    if isinstance(solution, MappingView):  # likewise
        return detached([*solution], path, space)  # type: ignore[misc]
    return copy.deepcopy(solution, own_objects(solution, path, space))


def own_objects(solution: Any, path: Path, space: Workspace | None) -> dict[int, Any]:
    """By id, the objects in a solution that are known by identity and must stay themselves.

    Those are the ones that were chosen, and the caller's own unless the search has changed them.
    A view of a dict, which cannot be copied, has a list to stand for it.
    """
    chosen = {id(part) for c in path for part in (c if type(c) is tuple else [c])}
    # What a survey has not seen may be the caller's too, and a tuple is taken to hold values.
    unsurveyed = type(solution) is tuple and not (space and space.survey.complete)
    kept, seen, waiting, altered = {}, set(), [solution], None
    for value in waiting:  # which grows
        if type(value) in ATOMIC or id(value) in seen or issubclass(type(value), CODE):
            continue
        seen.add(id(value))
        if isinstance(value, MappingView):
            kept[id(value)] = detached(value, path, space)
            continue
        if not is_known_by_identity(value):
            is_own = False
        elif id(value) in chosen or type(value) is object:
            is_own = True
        elif space and id(value) in space.survey.objects:
            altered = space.changes.altered() if altered is None else altered
            is_own = id(value) not in altered
        else:
            is_own = unsurveyed
        if is_own:
            kept[id(value)] = value
        else:
            waiting += gc.get_referents(value)
    return kept


class ConstantFields:
    """Stands in for a problem that is searched in place, showing only fields that never change.

    If `solution` works on this, the path need not be replayed in the interpreter first.
    """

    def __init__(self, problem: Problem, steady_fields: dict[str, Any]) -> None:
        vars(self).update(steady_fields, _problem=problem)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(name)

    def __getattr__(self, name: str) -> Any:
        function = inspect.getattr_static(self._problem, name)
        if not isinstance(function, FunctionType) or name in vars(self._problem):
            raise AttributeError(name)
        return vars(self).setdefault(name, MethodType(function, self))
