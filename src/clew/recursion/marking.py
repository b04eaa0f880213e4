"""The decorator `fast`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar, overload

from clew.recursion.sampler import SAMPLER
from clew.recursion.sites import Report, Settings

F = TypeVar("F", bound=Callable[..., Any])


@overload
def fast(function: F, /) -> F: ...
@overload
def fast(*, workers: int | None = None, progress: Report = None) -> Callable[[F], F]: ...
def fast(function: Any = None, /, *, workers: int | None = None, progress: Report = None) -> Any:
    """Make a recursive function fast, or the recursive functions that this one calls.

    >>> @fast
    ... def paths(right, down):
    ...     return paths(right - 1, down) + paths(right, down - 1) if right and down else 1
    >>> paths(6, 6)
    924

    It returns the function itself, whose results and effects stay those of Python. A long call
    uses `workers` cores, by default all. `progress` is True, False or a function that takes a
    `Progress`; by default a bar is drawn on a terminal.
    """
    if workers is not None or progress is not None:
        from clew.search.options import Options

        Options(workers=workers, progress=progress)  # which checks them

    def mark(function: Any) -> Any:
        code = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
        if not isinstance(code, CodeType):
            raise TypeError(f"clew.fast takes a function written in Python, not {function!r}")
        SAMPLER.marked[code] = Settings(workers, progress)
        SAMPLER.watch()
        return function

    return mark if function is None else mark(function)
