"""Digests of any Python value, and of all the user's code and data that it leads to."""

from __future__ import annotations

import functools
import gc
import hashlib
import inspect
import os
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from clew.engine.data.outlines import fields
from clew.engine.data.uses import codes
from clew.engine.origins import is_users, package
from clew.problem import FLAGS, HOOKS
from clew.search.saving import sources

# These do not shape the tree; what `for_verb` and `factors` return gets a digest of its own.
SHAPING = "start choices allows extend retract is_solution weight cost bound revisit"
BYSTANDERS = {*HOOKS, *FLAGS} - {*SHAPING.split()}
MACHINERY = {"__repr__", "__str__", "__annotate__", "__annotate_func__"}
MACHINERY |= {"_abc_impl", "_is_protocol"}
MAKERS = {"__init__", "__post_init__", "__new__"}  # a problem's fields show what its own have done
TOOLS = {"logging", "threading", "typing", "io", "_io", "rich", "tqdm"}  # hold no puzzle's data
LRU_CACHE: Any = type(functools.cache(len))
VARIABLE = "variable "  # begins the name of a fingerprint's part
PYTHON = "bytecode {}.{}".format(*sys.version_info)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def entries(cache: Any) -> list[tuple[Any, Any]]:
    """The arguments and results in an `lru_cache`, which shows them only to the collector."""
    held = gc.get_referents(cache)
    [table] = [item for item in held if type(item) is dict and item is not vars(cache)][-1:]
    if cache.cache_parameters()["maxsize"] is None:
        return [*table.items()]
    keys, items = {*map(id, table)}, iter(held)  # Each key is followed by its result.
    return [(item, next(items)) for item in items if id(item) in keys]


def data_of(value: object) -> dict[str, Any]:
    """An object's fields, without those that are only filled in on demand."""
    return {
        name: item
        for name, item in sorted(fields(value).items())
        if not isinstance(inspect.getattr_static(type(value), name, 0), functools.cached_property)
        and not name.startswith("__")
    }


def unbound(member: Any) -> Any:
    """The function inside a property, a class method or the like."""
    for inside in "fget", "func", "__func__":
        member = getattr(member, inside, member) if hasattr(member, "__get__") else member
    return member


def is_handwritten(member: Any) -> bool:
    """Unlike the methods that dataclasses and attrs make, which change with their versions."""
    made = "<string>", "<attrs"
    return isinstance(member, FunctionType) and not member.__code__.co_filename.startswith(made)


class Digester:
    """`home` is the problem, whose parts have digests of their own."""

    def __init__(self, home: object) -> None:
        self.home = home
        self.classes: set[type] = set()
        self.variables: dict[str, Any] = {}  # data that code refers to, which is digested apart
        self.caches: dict[int, Any] = {}  # likewise
        self.described: dict[str, type] = {}  # classes, whose code is digested apart as well
        self.labels: dict[tuple[str, int], str] = {}
        self.namesakes: Counter[str] = Counter()
        self.names: set[str] = set()  # that the code mentions

    def is_users(self, thing: Any) -> bool:
        name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
        return is_users(name, package(type(self.home)))

    def apart(self, name: str, item: Any) -> Any:
        """A label for data that searching may change, which must not spoil what leads to it."""
        is_code = callable(item) and (isinstance(item, type) or not self.is_users(type(item)))
        if is_code or isinstance(item, ModuleType) or item is self.home:
            return item
        if (key := (name, id(item))) not in self.labels:
            number = self.namesakes[name] = self.namesakes[name] + 1
            self.labels[key] = f"{VARIABLE}`{name}`" + f" ({number})" * (number > 1)
            self.variables[self.labels[key]] = item
        return self.labels[key]

    def bound(self, name: str, item: Any) -> Any:
        """What is bound to a function stays the same object, but a mutable one may be a memo."""
        fixed = isinstance(item, Hashable) and not hasattr(item, "__dict__")
        return item if fixed else self.apart(name, item)

    def members(self, cls: type) -> Iterator[tuple[str, Any]]:
        """A class's methods and constants. Those that a problem has from clew are just None."""
        skipped = MACHINERY | MAKERS if cls is type(self.home) else MACHINERY
        mentioned = {
            name
            for base in filter(self.is_users, cls.__mro__)
            for caller, method in vars(base).items()
            if isinstance(method, FunctionType) and caller not in BYSTANDERS | skipped
            for code in codes(method.__code__)
            for name in code.co_names
        }
        for name in sorted(set(dir(cls)) - skipped - (BYSTANDERS - mentioned)):
            owner = next((base for base in cls.__mro__ if name in vars(base)), object)
            member = unbound(vars(owner).get(name))
            if name.startswith("__"):  # Python adds more of these in each version
                if is_handwritten(member) and self.is_users(member):
                    yield name, member
            elif not self.is_users(owner):
                if package(owner) == "clew" and cls is type(self.home):
                    yield name, None
            elif callable(member) or not hasattr(member, "__get__"):
                yield name, member
        for base in filter(self.is_users, cls.__mro__[1:]):  # what `super()` reaches
            for name in sorted(mentioned & vars(base).keys() - skipped):
                if vars(base)[name] is not inspect.getattr_static(cls, name):
                    yield f"{base.__name__}.{name}", unbound(vars(base)[name])

    def extras(self, value: Any, follow: bool) -> str:
        """What an enum or a collection has besides its value: the user's methods and fields."""
        found: dict[str, Any] = {
            f"{base.__name__}.{name}": method
            for base in filter(self.is_users, type(value).__mro__[:-1])
            for name, member in vars(base).items()
            if is_handwritten(method := unbound(member))
            and method.__module__ == base.__module__
            and name not in MACHINERY
        }
        if isinstance(value, defaultdict):
            found["default"] = value.default_factory
        if not isinstance(value, Enum) and self.is_users(type(value)):
            found |= data_of(value)
        return self.text(found, follow) if found else ""

    def __call__(self, value: Any) -> dict[str, str]:
        """By kind: "data", or for a value with code in it "source" and this Python's bytecode."""
        self.queue: deque[Any] = deque()
        self.numbers: dict[int, tuple[int, Any]] = {}
        self.code: list[tuple[CodeType, dict[str, Any]]] = []
        self.open: list[int] = []
        lines = [self.text(value)]
        while self.queue:  # so that linked objects need no deep recursion
            lines.append(self.text(self.contents(self.queue.popleft())))
        data = digest("\n".join(lines))
        if not self.code:
            return {"data": data}
        syntax = [sources.syntax(*each) for each in self.code]
        source = {} if None in syntax else {"source": digest(f"{data}{syntax!a}")}
        compiled = [sources.bytecode(code) for code, _ in self.code]
        return {**source, PYTHON: digest(f"{data}{compiled!a}")}

    def text(self, value: Any, follow: bool = True) -> str:
        if isinstance(value, Enum):
            self.classes.add(type(value))
            return f"{type(value).__name__}:{self.text(value.value, follow)}" + self.extras(
                value, follow
            )
        if isinstance(value, int):
            return hex(value)
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.text(value.tolist(), follow)
        if value is None or isinstance(value, Number | str | bytes | bytearray | range):
            return ascii(value)
        if isinstance(value, os.PathLike):
            return ascii(os.fspath(value))
        if value is self.home or id(value) in self.open:
            return "self"
        if isinstance(value, list | tuple | deque | set | frozenset | Mapping):
            self.open.append(id(value))
            self.classes.add(type(value))
            items = value.items() if isinstance(value, Mapping) else value
            if isinstance(value, defaultdict) and value.default_factory in (list, set, dict, int):
                # A mere look at a missing key leaves one of these.
                items = [(k, v) for k, v in items if type(v) is not value.default_factory or v]
            if isinstance(value, set | frozenset | Mapping):  # whose order differs from run to run
                items = sorted(items, key=lambda item: self.rank(value, item))
            text = f"[{','.join([self.text(item, follow) for item in items])}]"
            if type(value).__module__ != "builtins":
                text += self.extras(value, follow)
            self.open.pop()
            return text
        if not follow:
            return str(getattr(value, "__name__", type(value).__name__))
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.numbers), value
            self.queue.append(value)
        return f"#{self.numbers[id(value)][0]}"

    def rank(self, collection: Any, item: Any) -> str:
        key = item[0] if isinstance(collection, Mapping) else item
        held = data_of(key) if hasattr(key, "__dict__") or hasattr(key, "__slots__") else ()
        return self.text((key, () if callable(key) else held), follow=False)

    def contents(self, value: Any) -> Any:
        """All that an object is, in plainer terms."""
        if isinstance(value, type):
            self.classes.add(value)
            if not self.is_users(value):
                return value.__name__, False
            self.described.setdefault(f"class `{value.__name__}`", value)
            return value.__name__, {
                name: item if type(item) is value else self.apart(f"{value.__name__}.{name}", item)
                for name, item in self.members(value)
            }
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, MethodType):
            return value.__func__, self.bound("self", value.__self__)
        if isinstance(value, functools.partial):
            return value.func, self.arguments("partial", value.args, value.keywords)
        if isinstance(value, FunctionType) and self.is_users(value):
            self.code.append((value.__code__, value.__globals__))
            return self.surroundings(value)
        if isinstance(value, LRU_CACHE) and self.is_users(value):
            self.caches[id(value)] = value
        if wrapped := callable(value) and inspect.getattr_static(value, "__wrapped__", None):
            return wrapped
        if isinstance(value, FunctionType):  # from a library, perhaps around the user's own
            return value.__name__, [*inspect.getclosurevars(value).nonlocals.values()]
        if inspect.isbuiltin(value):
            owner = value.__self__
            return value.__name__, None if isinstance(owner, ModuleType) else self.bound(
                "self", owner
            )
        if hasattr(value, "__dict__") or hasattr(value, "__slots__"):
            tool = package(type(value)) in TOOLS
            return type(value), not tool and data_of(value)
        with suppress(Exception):  # such as an array, a pattern or an itemgetter
            return type(value), value.__reduce_ex__(2)[1:3]
        return type(value)

    def arguments(self, name: str, places: Any, keywords: Any) -> tuple[Any, Any]:
        return (
            places and [self.bound(f"{name}()", item) for item in places],
            keywords and {key: self.bound(key, item) for key, item in sorted(keywords.items())},
        )

    def surroundings(self, function: FunctionType) -> Any:
        names = {name for code in codes(function.__code__) for name in code.co_names}
        self.names |= names
        seen = sources.globals_of(function)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # an empty cell
                seen[name] = cell.cell_contents
        imported = map(sys.modules.__getitem__, sources.imported_by(function))
        seen |= {module.__name__: module for module in imported if self.is_users(module)}
        seen |= {f"{function.__name__}.{n}": item for n, item in data_of(function).items()}
        modules = [*seen.items()]
        for prefix, module in modules:  # which grows
            if isinstance(module, ModuleType) and self.is_users(module) and prefix.count(".") < 4:
                found = {f"{prefix}.{n}": vars(module)[n] for n in names & vars(module).keys()}
                seen |= found
                modules += found.items()
        defaults = self.arguments(function.__name__, function.__defaults__, function.__kwdefaults__)
        return {name: self.apart(name, seen[name]) for name in sorted(seen)} | {"": defaults}
