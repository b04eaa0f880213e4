"""What an object holds, in plainer terms: its fields, or else its pickled form."""

from __future__ import annotations

import copyreg
import io
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any

from clew.engine.data.references import fields, is_cached, is_native
from clew.engine.origins import package
from clew.search.checkpoints.inputs import FILE, file_parts

# These hold no puzzle's data: packages, modules and classes for logs, locks, bars and the like.
TOOLS = """
    logging loguru structlog rich tqdm alive_progress progressbar ipywidgets click._termui_impl
    threading _thread.lock _thread.RLock multiprocessing.synchronize multiprocessing.pool
    asyncio.locks concurrent.futures.thread concurrent.futures.process distributed.client.Client
    typing codecs colorama _csv.writer random.SystemRandom os._Environ
"""
PREFIXES = tuple(f"{name}." for name in TOOLS.split())
# Pickle refuses these, or would list them in an order of its own.
VIEWS: dict[str, Callable[[Any], Any]] = {
    "weakref.WeakKeyDictionary": dict,
    "weakref.WeakValueDictionary": dict,
    "_weakrefset.WeakSet": set,
    "builtins.mappingproxy": dict,
    "builtins.dict_keys": list,
    "builtins.dict_values": list,
    "builtins.dict_items": list,
    "builtins.memoryview": lambda view: (view.format, view.shape, view.tobytes()),
    "builtins.property": lambda member: member.fget,
    "mmap.mmap": lambda mapped: mapped[:],
    "itertools.count": repr,
    "_struct.Struct": lambda layout: layout.format,
    "_thread._local": lambda local: Names(sorted(vars(local).items())),
    "_io.StringIO": lambda stream: stream.getvalue(),
    "_io.BytesIO": lambda stream: stream.getvalue(),
    "tempfile._TemporaryFileWrapper": lambda wrapper: wrapper.file,
    "multiprocessing.sharedctypes.Synchronized": lambda shared: shared.value,
    "sqlite3.Connection": lambda database: [*database.iterdump()],
}


class Names(dict[str, Any]):
    """Attributes or variables by name. Unlike a dict's, their order is no data."""


class Items(tuple[Any, ...]):
    """A tuple of our own making, whose order cannot have come from a set."""


class Bag(tuple[Any, ...]):
    """Items in no order, which need not be hashable."""


def data_of(value: object) -> Names:
    """An object's fields, without those that are only filled in on demand."""
    held = sorted(fields(value).items())
    return Names((n, item) for n, item in held if not (is_cached(type(value), n) or n[:2] == "__"))


def unbound(member: Any) -> Any:
    """The function inside a property, a class method or the like."""
    for inside in "fget", "func", "__func__":
        member = getattr(member, inside, member) if hasattr(member, "__get__") else member
    return member


def is_handwritten(member: Any) -> bool:
    """Unlike the methods that dataclasses and attrs make, which change with their versions."""
    made = "<string>", "<attrs"
    return isinstance(member, FunctionType) and not member.__code__.co_filename.startswith(made)


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def is_tool(value: object) -> bool:
    """The generators behind `random.shuffle` and the like have a new seed in each process."""
    homes = {"random": "_inst", "numpy.random.mtrand": "_rand"}
    shared = (getattr(sys.modules.get(home), name, homes) for home, name in homes.items())
    return f"{full_name(type(value))}.".startswith(PREFIXES) or any(value is one for one in shared)


def is_plain(cls: type, is_known: Callable[[type], bool]) -> bool:
    """Whether its fields are all that it holds. A library that says how to pickle knows better."""
    pickling = {"__reduce_ex__", "__reduce__", "__getstate__"}
    return cls not in copyreg.dispatch_table and all(
        not is_native(base) and (is_known(base) or not pickling & {*vars(base)})
        for base in cls.__mro__[:-1]
        if package(base) != "typing"
    )


def stream(value: io.IOBase) -> Any:
    """One that was opened to be read is data. Any other is somewhere to print."""
    if value.closed or value is sys.stdin:
        return None
    name, mode = getattr(value, "name", None), str(getattr(value, "mode", ""))
    reads = mode.startswith("r") or not value.writable()
    if reads and isinstance(name, str | os.PathLike) and os.path.isfile(name):
        return [*file_parts([FILE + os.fspath(name)]).values()]
    if not value.writable():
        raise TypeError("it reads from something other than a file")
    return None


def array(value: Any) -> Any:
    """A NumPy array or scalar, in terms that every version of NumPy shares."""
    kind = value.dtype
    padded = kind.hasobject or kind.names or kind.char in "gGT"
    return str(kind), value.shape, value.tolist() if padded else value.tobytes()


def pickled(value: Any) -> Any:
    """What pickle would save. It raises whatever pickle would."""
    with warnings.catch_warnings(action="ignore"):
        reducer = copyreg.dispatch_table.get(type(value))
        form: Any = reducer(value) if reducer else value.__reduce_ex__(2)
    if isinstance(form, str):
        pickle.dumps(value)  # which checks that the name leads to this very object
        return f"{getattr(value, '__module__', '')}.{form}"
    maker, arguments, state, items, pairs = (*form, None, None, None)[:5]
    if type(state) is dict and all(type(name) is str for name in state):
        state = Names(sorted(state.items()))
    return maker, arguments, state, items and [*items], pairs and [*pairs]
