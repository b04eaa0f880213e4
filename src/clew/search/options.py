"""The options that every verb takes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

from clew.results import InputError, Progress
from clew.system import HAS_THREADS

Engine = Literal["auto", "python", "compiled", "cpsat"]
MAX_DEPTH = 1_000_000
MAX_WORKERS = 1024


class Keywords(TypedDict, total=False):
    """The options as keyword arguments, for type checkers. `Search` says what each means."""

    workers: int | None
    timeout: float | None
    max_nodes: int | None
    max_depth: int
    max_memory: int | None
    engine: Engine
    progress: Callable[[Progress], object] | bool | None
    checkpoint: str | os.PathLike[str] | None
    cluster: Any
    method: str | None
    max_cost: Any


@dataclass(frozen=True)
class Options:
    """The options of one search, with their defaults. A bad one raises `InputError`."""

    workers: int | None = None
    timeout: float | None = None
    max_nodes: int | None = None
    max_depth: int = MAX_DEPTH
    max_memory: int | None = None
    engine: Engine = "auto"
    progress: Callable[[Progress], object] | bool | None = None
    checkpoint: str | os.PathLike[str] | None = None
    cluster: Any = None  # a Dask client, or a scheduler's address
    method: str | None = None
    max_cost: Any = None

    def __post_init__(self) -> None:
        for name, least in ("workers", 1), ("max_nodes", 1), ("max_depth", 0), ("max_memory", 1):
            value = getattr(self, name)
            unset = value is None and name != "max_depth"
            if not unset and not (isinstance(value, Integral) and int(value) >= least):
                raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")
        if (self.workers or 0) > MAX_WORKERS:
            raise InputError(f"workers must be at most {MAX_WORKERS}, not {self.workers}")
        if self.timeout is not None and not (isinstance(self.timeout, Real) and self.timeout > 0):
            raise InputError(f"timeout must be a number of seconds above 0, not {self.timeout!r}")
        if self.max_cost is not None and not is_ordered(self.max_cost):
            raise InputError(f"max_cost must be a cost, not {self.max_cost!r}")
        if self.engine not in get_args(Engine):
            known = "'auto', 'python', 'compiled' or 'cpsat'"
            raise InputError(f"engine must be {known}, not {self.engine!r}")
        if not (callable(self.progress) or isinstance(self.progress, bool | None)):
            raise InputError(f"progress must be True, False or a function, not {self.progress!r}")
        if not isinstance(self.checkpoint, str | os.PathLike | None) or self.checkpoint == "":
            raise InputError(f"checkpoint must be a file's name, not {self.checkpoint!r}")

    def worker_count(self) -> int:
        if not HAS_THREADS:
            return 1
        if self.workers:
            return self.workers
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )


def is_ordered(value: Any) -> bool:
    """Whether it could be a cost, as a NaN, a dict or an array could not."""
    try:
        return bool(value == value and not value < value)
    except (TypeError, ValueError, ArithmeticError):
        return False
