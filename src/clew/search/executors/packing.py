"""Pickles a problem with the user's own code, which a cluster's workers need not have."""

import functools
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from clew.caches import LRU_CACHE
from clew.engine.origins import is_users
from clew.search.checkpoints import sources

PICKLING = threading.Lock()  # cloudpickle has one list of the modules that it sends
lent: set[str] = set()  # on a worker, the modules in `sys.modules` that came from a client


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the user's classes and the modules that functions import, and sends caches empty."""

    def __init__(self, file: io.BytesIO, home: str) -> None:
        super().__init__(file)
        self.home, self.imported, self.classes = home, set[str](), list[type]()

    def reducer_override(self, value: Any) -> Any:
        """Pickle the user's classes, code and caches our own way."""
        if isinstance(value, FunctionType) and is_users(value.__module__, self.home):
            self.imported |= {*sources.imported_by(value)}
        if isinstance(value, type) and is_users(value.__module__, self.home):
            self.classes.append(value)
            reduced = super().reducer_override(value)
            if reduced is not NotImplemented:
                # With no tracking id, it becomes a new class, whose variables no other search has.
                make, (*arguments, _, extra), *more = reduced
                return make, (*arguments, None, extra), *more
        if isinstance(value, CodeType):  # cloudpickle drops the file name, which the compiler reads
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, LRU_CACHE) and is_users(value.__module__, self.home):
            return cached, (value.__wrapped__, value.cache_parameters())
        if type(value) is functools.cached_property:  # which has a lock in Python 3.11
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


class Writer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the classes that both sides have as their numbers."""

    def __init__(self, file: io.BytesIO, classes: list[type]) -> None:
        super().__init__(file)
        self.classes = classes

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and value in self.classes:
            return Reader, (self.classes.index(value),)
        return super().reducer_override(value)


class Reader(pickle.Unpickler):
    """Reads what `Writer` wrote.

    In a pickle, its name stands for looking up a class by its number.
    """

    def __init__(self, message: bytes, classes: list[type]) -> None:
        super().__init__(io.BytesIO(message))
        self.classes = classes

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.classes.__getitem__ if found is Reader else found


def write(value: object, classes: list[type]) -> bytes:
    """A task or an outcome, with numbers for the classes that both sides have from `pack`."""
    Writer(file := io.BytesIO(), classes).dump(value)
    return file.getvalue()


def cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


@contextmanager
def sending_by_value(home: str) -> Iterator[None]:
    """Meanwhile, cloudpickle sends the user's modules whole, and not by name."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for name, module in list(sys.modules.items())
        if name not in registered
        and isinstance(module, ModuleType)
        and module.__name__ == name
        and (str(vars(module).get("__file__")).endswith(".py") or vars(module).get("__path__"))
        and is_users(name, home)
    ]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        yield
    finally:
        for module in modules:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)


def pack(value: object, home: str) -> tuple[bytes, list[type]]:
    """`home` is the package of the problem's class, which is the user's even if installed."""
    names: set[str] = set()
    while True:  # A module that is sent along may import others.
        with PICKLING, sending_by_value(home):
            packer = Packer(file := io.BytesIO(), home)
            packer.dump((value, {name: sys.modules[name] for name in names}, packer.classes))
        if not (more := {name for name in packer.imported - names if is_users(name, home)}):
            return file.getvalue(), packer.classes
        names |= more


def unpack(packed: bytes) -> tuple[Any, list[type]]:
    value, modules, classes = pickle.loads(packed)
    for name, module in modules.items():
        if name in lent or name not in sys.modules:
            sys.modules[name] = module
            lent.add(name)
    return value, classes
