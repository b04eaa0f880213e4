"""Objects with no `__eq__` are known by identity, which copying a problem must not break."""

import copy
from contextlib import suppress
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from clew.engine.shielding import codes
from clew.problem import Path, Problem

ORIGINALS: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()  # by their copies


def tokens(copies: dict[int, Any]) -> list[Any]:
    """The objects known by identity among those that `deepcopy` has just copied."""
    return [
        value
        for value in copies.get(id(copies), [])
        if type(value).__eq__ is vars(object)["__eq__"] and not isinstance(value, Problem)
    ]


def remember(copies: dict[int, Any]) -> None:
    for token in tokens(copies):
        with suppress(TypeError):  # it takes no weak reference
            ORIGINALS[copies[id(token)]] = ORIGINALS.get(token, token)


def with_originals(solution: Any, path: Path) -> Any:
    """A solution that holds the caller's own objects, where copies of them were chosen."""
    if not ORIGINALS:
        return solution
    chosen = [part for choice in path for part in (choice if type(choice) is tuple else [choice])]
    own = {id(c): ORIGINALS[c] for c in chosen if c.__hash__ is not None and c in ORIGINALS}
    return copy.deepcopy(solution, {id(c): c for c in chosen} | own) if own else solution


def named_by_hooks(problem: Problem) -> set[int]:
    """The ids of what a problem's code reaches through globals, and so will see uncopied."""
    seen: set[int] = set()
    waiting: list[Any] = [problem]
    for value in waiting:  # wrappers hold other problems, and fields may hold functions
        if isinstance(value, Problem) and id(value) not in seen:
            seen.add(id(value))
            waiting += getattr(value, "__dict__", {}).values()
    classes = [cls for p in waiting if isinstance(p, Problem) for cls in type(p).__mro__]
    waiting = [value for value in waiting if isinstance(value, FunctionType)]
    waiting += [v for cls in classes for name, v in vars(cls).items() if name != "__init__"]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, FunctionType) and not str(value.__module__).startswith("clew."):
            names = (name for code in codes(value.__code__) for name in code.co_names)
            waiting += map(value.__globals__.get, names)
        elif isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset):
            waiting += value
    return seen
