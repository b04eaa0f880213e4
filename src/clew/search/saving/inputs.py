"""Data that hooks load for themselves, which a problem's fields do not show."""

import builtins
import functools
import hashlib
import inspect
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from clew.engine.copying import private_copy
from clew.problem import Problem

FILE = "file "  # begins the name of a fingerprint's part
NOT_DATA = ".py", ".pyc", ".nbi", ".nbc"


def cached_values(problem: Problem) -> Iterator[tuple[str, Any]]:
    names = [
        name
        for name in dir(type(problem))
        if isinstance(inspect.getattr_static(type(problem), name), functools.cached_property)
    ]
    twin = private_copy(problem) if names else problem
    for name in names:
        with suppress(Exception):  # one that needs a search under way
            yield name, getattr(twin, name)


@contextmanager
def noting_files() -> Iterator[list[str]]:
    """The files that Python code opens to read meanwhile."""
    names: list[str] = []
    real = builtins.open

    def noted(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        if isinstance(file, str | os.PathLike) and set(mode) <= set("rbt"):
            name = os.fsdecode(file)
            installed = name.startswith((sys.prefix, sys.base_prefix, "/proc/", "/sys/"))
            if not (installed or name.endswith(NOT_DATA)):
                names.append(name)
        return real(file, mode, *args, **keywords)

    vars(builtins)["open"] = vars(io)["open"] = noted
    try:
        yield names
    finally:
        vars(builtins)["open"] = vars(io)["open"] = real


def file_parts(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """A file that is not here cannot be compared; hooks that need it will say so."""
    parts = {}
    for name in filter(os.path.isfile, names):
        with suppress(OSError), open(name, "rb") as stream:
            parts[FILE + name] = {"data": hashlib.file_digest(stream, "sha256").hexdigest()[:24]}
    return parts
