"""The functions that are not translated from their own bytecode, and what takes their place.

Each is entered here by a decorator on what stands for it. With `folds`, a call on constants is made
at once instead, for which the function must have no effects.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

Definition = TypeVar("Definition", bound=Callable[..., Any])

REPLACEMENTS: dict[Any, Callable[..., Any]] = {}
HANDLERS: dict[Any, Callable[..., Any]] = {}
PRIMITIVES: set[Callable[..., Any]] = set()
FOLDED: set[Any] = set()


def replaces(original: Any, *, folds: bool = False) -> Callable[[Definition], Definition]:
    """The decorated function is plain Python, which is inlined in place of the original."""
    return partial(register, REPLACEMENTS, original, folds)


def handles(original: Any, *, folds: bool = False) -> Callable[[Definition], Definition]:
    """The decorated function takes a builder and the arguments, and writes the ops of the call."""
    return partial(register, HANDLERS, original, folds)


def primitive(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Like `handles`, with no original: inlined code calls the handler by its own name."""
    PRIMITIVES.add(handler)
    return handler


def register(table: dict[Any, Any], original: Any, folds: bool, new: Definition) -> Definition:
    table[original] = new
    if folds:
        FOLDED.add(original)
    return new
