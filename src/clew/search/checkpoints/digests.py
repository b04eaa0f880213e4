"""Digests of any Python value, and of all the user's code and data that it leads to."""

from __future__ import annotations

import functools
import hashlib
import inspect
import io
import os
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from enum import Enum
from itertools import chain
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from clew.bytecode import names_in
from clew.caches import LRU_CACHE
from clew.engine.data import outlines
from clew.engine.data.references import is_native, is_weak, target, variables
from clew.engine.origins import is_users, library_of, package, place_of
from clew.problem import FLAGS, HOOKS
from clew.search.checkpoints import contents, sources
from clew.search.checkpoints.canonical import Node, Numbering, digest
from clew.search.checkpoints.contents import (
    Bag,
    Items,
    Names,
    data_of,
    full_name,
    is_handwritten,
    unbound,
)
from clew.search.checkpoints.versions import version_of

# These do not shape the tree; what `for_verb` and `factors` return gets a digest of its own.
SHAPING = "start choices allows extend retract is_solution weight cost bound revisit"
BYSTANDERS = {*HOOKS, *FLAGS, "methods", "method_for", "presents_by"} - {*SHAPING.split()}
DATA = int, float, str, bytes, tuple, list, set, frozenset, dict
MACHINERY = {"__repr__", "__str__", "__annotate__", "__annotate_func__"}
MACHINERY |= {"_abc_impl", "_is_protocol"}
MAKERS = {"__init__", "__post_init__", "__new__"}  # a problem's fields show what its own have done
LOOKUPS = {"getattr", "hasattr", "dir", "vars", "globals", "eval", "__dict__", "getmembers"}
SCALARS = {type(None), bool, float, complex, str, range}
NUMBERS = {"fractions.Fraction", "decimal.Decimal"}
VARIABLE = "variable "  # begins the name of a fingerprint's part
PYTHON = "bytecode {}.{}".format(*sys.version_info)
Code = tuple[CodeType, dict[str, Any]]


class Opaque(Exception):
    """An object that cannot be seen into."""


def module_of(thing: Any) -> Any:
    return thing.__name__ if isinstance(thing, ModuleType) else thing.__module__


def hint(member: Any) -> str:
    """Variables of one name are numbered as they are met, so closures need an order beforehand."""
    if type(member) is not FunctionType:
        return ""
    held = [*inspect.getclosurevars(member).nonlocals.values(), *(member.__defaults__ or ())]
    plain = [item for item in held if type(item) in (int, tuple, *SCALARS)]
    return f"{member.__qualname__} {member.__code__.co_firstlineno:9} {plain}"


class Digester:
    """Digests a value with all the user's code and data that it leads to.

    `home` is the problem, whose parts have digests of their own.

    A value is read as a graph, with a node for each object that can be shared. Nothing is known by
    its type alone unless it is a tool: what cannot be seen into raises `Opaque`.
    """

    exact = True  # unlike the digests of format 1

    def __init__(self, home: object) -> None:
        self.home, self.version = home, version_of(home)
        self.classes: set[type] = set()
        self.variables: dict[str, Any] = {}  # data that code refers to, which is digested apart
        self.caches: dict[int, Any] = {}  # likewise
        self.described: dict[str, type] = {}  # classes, whose code is digested apart as well
        self.labels: dict[tuple[str, int], str] = {}
        self.namesakes: Counter[str] = Counter()
        self.names: set[str] = set()  # that the code mentions
        self.modules: set[str] = set()  # that anything was found in
        self.loose = False  # whether to overlook what searching may do to a dict in passing

    def begin(self) -> None:
        """Forget the last value, and what was noted about it."""
        self.queue: deque[tuple[int, Any]] = deque()
        self.numbers: dict[int, tuple[int, Any]] = {}
        self.code: list[tuple[int, Code]] = []
        self.nodes, self.at = [Node("", [])], 0
        self.sequences: list[Any] = []  # whose order counts
        self.subtle = False  # whether there was more to it than fields and items

    def is_covered(self, cls: type) -> bool:
        """Whether a class may change without being seen, as it is clew's or has a version."""
        is_beside = self.version is not None and package(cls) == package(type(self.home))
        return is_beside or package(cls) == "clew"

    def is_users(self, thing: Any) -> bool:
        if isinstance(thing, type) and self.is_covered(thing):
            return False
        self.modules.add(module_of(thing) or "")
        return is_users(module_of(thing), package(type(self.home)))

    def is_users_function(self, function: FunctionType) -> bool:
        """A wrapper takes its module's name from what it wraps, but keeps its own globals."""
        module = function.__globals__.get("__name__")
        self.modules.add(module or "")
        made = not is_handwritten(function) and not self.is_users(function)  # as by namedtuple
        return not made and is_users(module, package(type(self.home)))

    def libraries(self) -> dict[str, str]:
        """The versions of those that the problem relies on, by name."""
        used = (name for name in self.modules if not f"{name}.".startswith(contents.PREFIXES))
        found = {library_of(place_of(name)) for name in used if name.partition(".")[0] != "clew"}
        return {library.split()[0]: library for library in sorted(found) if library}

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
            for name in names_in(method.__code__)
        }
        if any("dominance" in vars(base) for base in filter(self.is_users, cls.__mro__)):
            mentioned.add("dominance")  # Older fingerprints have no part for clew's own.
        for name in sorted(set(dir(cls)) - skipped - (BYSTANDERS - mentioned)):
            owner = next((base for base in cls.__mro__ if name in vars(base)), object)
            member = self.inside(vars(owner).get(name))
            if name.startswith("__"):  # Python adds more of these in each version
                if is_handwritten(member) and self.is_users(member):
                    yield name, member
            elif not self.is_users(owner):
                if self.is_covered(owner) and cls is type(self.home):
                    yield name, None
            elif callable(member) or not hasattr(member, "__get__") or self.is_own(member):
                yield name, member
        for base in filter(self.is_users, cls.__mro__[1:]):  # what `super()` reaches
            for name in sorted(mentioned & vars(base).keys() - skipped):
                if vars(base)[name] is not inspect.getattr_static(cls, name):
                    yield f"{base.__name__}.{name}", unbound(vars(base)[name])

    def is_own(self, descriptor: Any) -> bool:
        """Whether it holds more of the user's making than one function."""
        many = isinstance(descriptor, functools.partialmethod)
        return self.exact and (many or self.is_users(type(descriptor)))

    def inside(self, member: Any) -> Any:
        whole = isinstance(member, functools.partial) or self.is_own(member)
        return member if whole else unbound(member)

    def methods(self, cls: type) -> Names:
        """Only those that the user wrote, for classes that Python fills with more of its own."""
        return Names(
            (f"{base.__name__}.{name}", method)
            for base in filter(self.is_users, cls.__mro__[:-1])
            for name, member in vars(base).items()
            if is_handwritten(method := unbound(member))
            and method.__module__ == base.__module__
            and name not in MACHINERY
        )

    def __call__(self, value: Any) -> dict[str, str]:
        """By kind, the best first: "source" and this Python's bytecode if it has code; "data"."""
        self.begin()
        self.nodes[0] = self.node(value)
        while self.queue:  # so that linked objects need no deep recursion
            self.at, item = self.queue.popleft()
            self.nodes[self.at] = self.node(self.contents(item))
        self.numbering = numbering = Numbering(self.nodes)
        data = digest("\n".join(numbering.lines()))
        self.code.sort(key=lambda pair: numbering.places[pair[0]])
        return self.with_code(data, [code for _, code in self.code]) | {"data": data}

    def with_code(self, data: str, found: list[Code]) -> dict[str, str]:
        if not found:
            return {}
        syntax = [sources.syntax(*each) for each in found]
        source = {} if None in syntax else {"source": digest(f"{data}{syntax!a}")}
        compiled = [sources.bytecode(code) for code, _ in found]
        return {**source, PYTHON: digest(f"{data}{compiled!a}")}

    def number(self, value: Any) -> int:
        if id(value) not in self.numbers:
            number = len(self.nodes) if self.exact else len(self.numbers)
            self.numbers[id(value)] = number, value
            self.queue.append((number, value))
            self.nodes.append(self.nodes[0])  # until its turn comes
        return self.numbers[id(value)][0]

    def node(self, value: Any) -> Node:
        links: list[int] = []
        return Node(self.spelled(value, links), links)

    def spelled(self, value: Any, links: list[int]) -> str:
        """A value as text. Each "#" stands for the next of the `links`."""
        cls = type(value)
        if cls is int:
            return hex(value)
        if cls in SCALARS:
            return ascii(value)
        if cls is bytes:
            return f"b{hashlib.sha256(value).hexdigest()}"
        if cls is tuple or cls is Items:
            if cls is tuple and len(value) > 1:
                self.sequences.append(value)
            return f"({','.join([self.spelled(item, links) for item in value])})"
        if cls is Names:
            named = [f"{name!a}:{self.spelled(value[name], links)}" for name in sorted(value)]
            return f"<{','.join(named)}>"
        if cls is frozenset or cls is Bag:
            members = [*map(self.node, sorted(value, key=hint))]
            if not any(member.links for member in members):
                return f"{{{','.join(sorted(member.text for member in members))}}}"
            links.append(first := len(self.nodes))
            self.nodes += (
                Node("set", [*range(first + 1, first + 1 + len(members))], False),
                *members,
            )
            return "#"
        if value is self.home:
            return "self"
        if full_name(cls) in NUMBERS:
            return ascii(value)
        if cls.__module__ == "numpy" and issubclass(cls, sys.modules["numpy"].generic):
            return "numpy" + self.spelled(Items(contents.array(value)), links)
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            self.classes.add(cls)
            more = self.methods(cls), data_of(value)
            return cls.__name__ + self.spelled(
                Items((" ".join(value._fields), *value, *more)), links
            )
        links.append(self.number(value))
        return "#"

    def contents(self, value: Any) -> Any:
        """All that an object is, in plainer terms."""
        if self.loose and type(value) in (dict, defaultdict):
            return Bag(map(Items, outlines.entries(value)))
        if self.exact and type(value) in (list, dict):
            self.sequences.append(value)
            items = value if type(value) is list else chain.from_iterable(value.items())
            return Items((type(value).__name__, *items))
        if self.exact and is_weak(type(value)):  # before a proxy can fool `isinstance`
            self.subtle = True
            return Items((type(value).__name__, target(value)))
        if self.exact and full_name(type(value)) in contents.VIEWS:
            return self.held(value)
        if isinstance(value, type):
            self.classes.add(value)
            if not self.is_users(value):
                return self.title(value), False
            self.described.setdefault(f"class `{value.__name__}`", value)
            return value.__name__, Names(
                (
                    name,
                    item if type(item) is value else self.apart(f"{value.__name__}.{name}", item),
                )
                for name, item in self.members(value)
            )
        if isinstance(value, ModuleType):
            return self.module(value)
        if isinstance(value, MethodType):
            return Items((value.__func__, self.bound("self", value.__self__)))
        if isinstance(value, functools.partial):
            return Items((value.func, self.arguments("partial", value.args, value.keywords)))
        if isinstance(value, FunctionType) and self.is_users_function(value):
            self.code.append((self.at, (value.__code__, value.__globals__)))
            return self.surroundings(value)
        if isinstance(value, LRU_CACHE) and self.is_users(value):
            self.caches[id(value)] = value
        if wrapped := callable(value) and inspect.getattr_static(value, "__wrapped__", None):
            return self.wrapper(value, wrapped)
        if isinstance(value, FunctionType):  # from a library, perhaps around the user's own
            return self.title(value), Items(inspect.getclosurevars(value).nonlocals.values())
        if inspect.isbuiltin(value):
            owner = value.__self__
            held = None if isinstance(owner, ModuleType) else self.bound("self", owner)
            return Items((self.title(value), held))
        return self.held(value)

    def title(self, thing: Any) -> str:
        """The name of something from a library. Python and clew move theirs between modules."""
        if isinstance(thing, type) and self.is_covered(thing):
            return f"clew.{thing.__name__}"
        self.modules.add(module := thing.__module__ or "")
        if package(thing) == "clew" or package(thing) in sys.stdlib_module_names:
            module = package(thing).lstrip("_")
        return f"{module}.{thing.__name__}"

    def module(self, value: ModuleType) -> Any:
        """One of the user's that is held as data: any of its names may be asked for."""
        if not self.is_users(value):
            return value.__name__
        self.subtle = True
        return Names(
            (name, self.apart(f"{value.__name__}.{name}", item))
            for name, item in sorted(vars(value).items())
            if not name.startswith("__") and not isinstance(item, ModuleType)
        )

    def wrapper(self, value: Any, wrapped: Any) -> Any:
        if isinstance(value, FunctionType):  # as from `singledispatch`, which has more than one
            return Items((wrapped, *getattr(value, "registry", {}).items()))
        return Items((wrapped, self.held(value))) if self.is_users(type(value)) else wrapped

    def held(self, value: Any) -> Any:
        """What an object holds that is neither a function, a class nor a module."""
        cls = type(value)
        if cls is set:
            return Items(("set", frozenset(value)))
        if cls is CodeType:
            self.code.append((self.at, (value, {})))
            self.subtle = True
            return "code"
        if issubclass(cls, Enum):
            self.classes.add(cls)
            added = Names((name, item) for name, item in vars(value).items() if name[0] != "_")
            return Items((cls.__name__, value.name, value.value, added, self.methods(cls)))
        if package(cls) == "pathlib":
            return Items(("path", os.fspath(value)))
        if contents.is_tool(value):
            return None
        if full_name(cls) in ("numpy.ndarray", "numpy.memmap"):
            return Items(("array", *contents.array(value)))
        try:
            return self.looked_into(value)
        except Exception as error:
            raise Opaque(f"a {cls.__name__}, which cannot be compared ({error})") from error

    def looked_into(self, value: Any) -> Any:
        """An object's fields or items, or failing those, what pickle would save."""
        cls = type(value)
        if view := contents.VIEWS.get(full_name(cls)):
            self.subtle = True
            return Items((cls.__name__, view(value)))
        if isinstance(value, io.IOBase) and not self.is_users(cls):
            self.subtle |= (read := contents.stream(value)) is not None
            return read
        if contents.is_plain(
            cls, lambda base: self.is_users(base) or self.is_covered(base)
        ) or isinstance(value, io.IOBase):
            return Items((cls, data_of(value)))
        if isinstance(value, set | frozenset):
            return Items((cls, frozenset(value), data_of(value)))
        if isinstance(value, list | dict | deque):
            self.sequences.append(value)
        else:
            self.subtle |= package(cls) not in ("array", "datetime", "operator", "types")
        # A form that C code gives often leaves out the fields that were added to the object.
        added = self.is_users(cls) or is_native(cls)
        fields = added and hasattr(value, "__dict__") and data_of(value)
        return Items((cls, *contents.pickled(value), fields))

    def arguments(self, name: str, places: Any, keywords: Any) -> Items:
        places = places and Items(self.bound(f"{name}()", item) for item in places)
        keywords = keywords and Names((k, self.bound(k, keywords[k])) for k in sorted(keywords))
        return Items((places, keywords))

    def surroundings(self, function: FunctionType) -> Any:
        """The globals, closure, modules and defaults that a function uses, by name."""
        names, scope, words = {*names_in(function.__code__)}, function.__globals__, set()
        self.names |= names
        if self.exact and names & {"globals", "eval", "exec"}:  # which could read any of them
            words = sources.words(function.__code__) & scope.keys()
            words |= {w for w in scope if w[:2] != "__" and isinstance(scope[w], DATA)}
        imported = map(sys.modules.__getitem__, sources.imported_by(function))
        more: dict[str, Any] = {m.__name__: m for m in imported if self.is_users(m)}
        more |= {f"{function.__name__}.{n}": item for n, item in data_of(function).items()}
        found = variables(function, words, more, lambda n, m: self.is_users(m) and n.count(".") < 4)
        seen = {path + n: item for path, place in found for n, item in place.read().items()} | more
        if self.exact and "argv" in names:
            seen["sys.argv"] = sys.argv
        defaults = self.arguments(function.__name__, function.__defaults__, function.__kwdefaults__)
        used = Names((name, self.apart(name, seen[name])) for name in sorted(seen))
        for name, item in seen.items() if self.exact and not names & LOOKUPS else ():
            if isinstance(item, ModuleType) and self.is_users(item):  # and no more of it is used
                used[name] = item.__name__
        used[""] = defaults
        return used
