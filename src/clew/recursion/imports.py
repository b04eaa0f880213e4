"""Keeps a student's `queue.py` or `random.py` apart from the modules that clew imports."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import ModuleType

from clew.engine.origins import is_installed_file

STANDARD: dict[str, ModuleType] = {}  # the modules that have had to give way to the user's


@cache
def is_own_file(file: str) -> bool:
    """Whether it is the user's, and no part of Python, clew or a library."""
    return not (file.startswith("<frozen") or is_installed_file(file))


@cache
def standard_names_in(folder: str) -> frozenset[str]:
    """The modules of the standard library that a folder has its own of."""
    with suppress(OSError):
        names = {name.removesuffix(".py") for name in os.listdir(folder or ".")}
        names &= sys.stdlib_module_names - {*sys.builtin_module_names}
        files = {name: (f"{name}.py", os.path.join(name, "__init__.py")) for name in names}
        return frozenset(
            n for n in names if any(os.path.isfile(os.path.join(folder, f)) for f in files[n])
        )
    return frozenset()


def take_out(names: frozenset[str]) -> dict[str, ModuleType]:
    """Remove some packages from `sys.modules`."""
    loaded = [name for name in [*sys.modules] if name.partition(".")[0] in names]
    return {name: sys.modules.pop(name) for name in loaded}


def give_way_to(folder: str) -> None:
    STANDARD.update(take_out(standard_names_in(folder)))


@contextmanager
def own_modules_first(folder: str) -> Iterator[None]:
    """Meanwhile, the standard modules give way to those in a folder."""
    standard = take_out(names := standard_names_in(folder))
    try:
        yield
    finally:
        take_out(names)
        sys.modules.update(standard)


@contextmanager
def standard_modules() -> Iterator[None]:
    """Meanwhile, imports pass over the script's folder, if that hides any standard module."""
    folder = sys.path[0] if sys.path else os.devnull
    if folder == os.path.dirname(os.__file__) or not (names := standard_names_in(folder)):
        yield
        return
    users = take_out(names)
    sys.modules.update(STANDARD)
    del sys.path[0]
    try:
        yield
    finally:
        sys.path.insert(0, folder)
        give_way_to(folder)
        sys.modules.update(users)
