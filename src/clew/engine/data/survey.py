"""Finds every place that a problem's hooks can reach.

The problem's *own* places are those that its fields lead to. The others are *shared*: only code
leads to them, through a global, a class, a closure or a default.
"""

from __future__ import annotations

import copy
import functools
import gc
import random
import re
import sys
import types
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from itertools import chain, filterfalse, islice, repeat
from numbers import Number
from typing import Any

from clew.bytecode import is_changed, names_in, operands
from clew.caches import LRU_CACHE
from clew.engine.data import places
from clew.engine.data.places import Namespace, Place
from clew.engine.data.references import closure, is_native, is_weak, slots, target, variables
from clew.engine.data.snapshots import Snapshot, differences
from clew.engine.origins import is_users, package
from clew.problem import Problem, Shared, Trusted

STATE = "the state"  # a label
ATOMIC = {int, bool, float, str, bytes, complex, range, type(None)}
PROTOCOL = {*Trusted.__mro__, Shared}
CODE = types.FunctionType, types.ModuleType, type
CONSTANT = Shared, Number, re.Pattern, types.CodeType, types.MemberDescriptorType
# These belong to the whole program, and other threads may be using them.
TOOLS = {"logging", "threading", "_thread", "queue", "_queue", "io", "_io", "typing", "unittest"}
TOOLS |= {"asyncio", "concurrent", "multiprocessing", "rich", "tqdm", "distributed", "_pytest"}
# Types written in C that have no state but what the garbage collector sees.
TRANSPARENT = {object, *ATOMIC, tuple, frozenset, list, dict, set, deque, slice, property}
TRANSPARENT |= {types.MethodType, types.BuiltinMethodType, types.MethodWrapperType}
TRANSPARENT |= {staticmethod, classmethod, functools.partial, types.MappingProxyType}
TRANSPARENT |= {types.SimpleNamespace, types.GetSetDescriptorType}
CONTAINERS: dict[type, Any] = {list: places.List, dict: places.Dict, set: places.Set}
CONTAINERS[deque] = places.Deque
MANY, BLOCK = 50, 256  # values under one label that are taken in bulk, and how many to a place
MOST_OBJECTS, MOST_ITEMS = 1000, 20_000  # below one shared variable, and in one of its containers


class TooLarge(Exception):
    """Saving this shared data, which seems only to be read, would outlast most searches."""


class Survey:
    """All the mutable data that a problem's hooks can reach, as a list of places.

    `saved[i]` is what `places[i]` held when it was found.

    It is `complete` unless something changes out of its sight: in a C library, in a generator, or
    in shared data that is too large. Only `retract` can then undo what `extend` did.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.home = problem, package(type(problem))
        self.places: list[Place] = []
        self.saved: list[Any] = []
        self.objects: dict[int, tuple[Any, str]] = {}  # by id, each with its label
        self.passed_over: dict[int, tuple[Any, str]] = {}  # likewise, the top of what is too large
        self.own: set[int] = set()  # ids of those objects
        self.shared: set[int] = set()  # positions in `places`
        self.shared_random: set[int] = set()  # those of random generators
        self.aliased: set[str] = set()  # labels of what has more than one
        self.exposed = False  # whether code leads to anything of its own
        self.functions: list[types.CodeType] = []  # the user's
        self.classes: dict[type, tuple[type, dict[str, Any]]] = {}  # with a base in C, and slots
        self.variables: set[tuple[int, str]] = set()  # the globals that have places
        self.complete = True
        self.code: deque[Any] = deque()  # functions and classes that are yet to be read
        self.reached: deque[tuple[str, Any]] = deque()  # likewise, the data that they lead to
        self.add("self", [problem])

    def add(self, label: str, values: Iterable[Any]) -> None:
        """Take in more of the problem's own data."""
        known = len(self.objects)
        self.walk(label, values, own=True)
        self.own.update(islice(reversed(self.objects), len(self.objects) - known))
        first = len(self.places)
        while self.code or self.reached:
            if self.code:  # It comes first, since it tells which data is changed.
                self.read_code(self.code.popleft())
            else:
                self.add_shared(*self.reached.popleft())
        for at in range(first, len(self.places)):
            self.shared.add(at)
            if isinstance(self.places[at], places.RandomState):
                self.shared_random.add(at)

    def add_shared(self, label: str, value: Any) -> None:
        """Take in what code leads to, unless there is too much of it."""
        known, first = len(self.objects), len(self.places)
        try:
            self.walk(label, [value], own=False)
        except TooLarge:
            self.complete = False
            del self.places[first:], self.saved[first:]
            while len(self.objects) > known + 1:
                key, found = self.objects.popitem()
                self.passed_over[key] = found

    def add_new(
        self, known: list[Place], old: Snapshot, new: Snapshot, states: Iterable[Any]
    ) -> None:
        """Take in what hooks have put in the known places between two snapshots, and states."""
        for at in differences(old, new):
            if isinstance(place := known[at], Namespace):
                for name in places.differing(old[at], new[at]):
                    self.add(f"{place.label}{name}", [new[at].get(name)])
            else:
                self.add(place.label, place.contents(new[at]))
        self.add(STATE, states)

    def extension(self) -> Survey:
        """A survey that has no places yet, and passes over all that this one has seen."""
        other = copy.copy(self)
        vars(other).update(
            {name: copy.copy(v) for name, v in vars(self).items() if name != "problem"}
        )
        other.places, other.saved, other.objects = [], [], self.passed_over | self.objects
        return other

    def overlaps(self, other: Survey) -> bool:
        """Whether the two can reach anything in common that might change."""
        common = (self.objects[key][0] for key in self.objects.keys() & other.objects.keys())
        return not self.variables.isdisjoint(other.variables) or any(
            not isinstance(value, CODE) or (isinstance(value, type) and self.is_users(value))
            for value in common
        )

    def walk(self, label: str, values: Iterable[Any], own: bool) -> None:
        """Breadth first, but with the members of sets last, so that the order seldom varies."""
        self.queue, self.members = deque([(label, [*values])]), list[tuple[str, Any]]()
        self.bulk: dict[tuple[str, type], list[Any]] = {}
        is_needed = own or is_changed(label.rpartition(".")[2], self.functions)
        self.limit = sys.maxsize if is_needed else MOST_ITEMS
        most = sys.maxsize if is_needed else len(self.objects) + MOST_OBJECTS
        while self.queue or self.members:
            if not self.queue:
                for label, value in sorted(self.members, key=lambda m: (m[0], looks(m[1]))):
                    self.enqueue(label, [value])
                self.members.clear()
            label, level = self.queue.popleft()
            for value in self.take_in_bulk(label, level) if own and len(level) > MANY else level:
                if id(value) in self.objects:
                    self.meet_again(value, label, own)
                elif issubclass(type(value), CODE):
                    self.complete &= not isinstance(value, types.ModuleType)  # it may hold anything
                    self.code.append(value)
                elif not is_flat(value):
                    self.objects[id(value)] = value, label
                    self.open(value, label)
                    waiting = len(self.members) + (len(self.queue[-1][1]) if self.queue else 0)
                    if len(self.objects) + waiting > most:
                        raise TooLarge
        for (label, _), found in self.bulk.items():
            found.sort(key=id)  # Memory is read fastest in order.
            for first in range(0, len(found), BLOCK):
                self.places.append(place := places.Many(found[first : first + BLOCK], label))
                self.saved.append(place.read())

    def take_in_bulk(self, label: str, level: list[Any]) -> list[Any]:
        """Set aside the new lists and dicts, and queue what they hold. Return the other values."""
        rest = dict(zip(map(id, level), level, strict=True))
        for kind in list, dict:
            keys = [key for key, v in rest.items() if type(v) is kind and key not in self.objects]
            if new := [*map(rest.pop, keys)]:
                self.objects.update(zip(keys, zip(new, repeat(label)), strict=True))
                self.bulk.setdefault((label, kind), []).extend(new)
                self.hold(label, [*chain(*places.Many(new, label).columns())])
        return [*rest.values()]

    def meet_again(self, value: Any, label: str, own: bool) -> None:
        if not issubclass(type(value), (*CODE, *CONSTANT)):
            if (first := self.objects[id(value)][1]) != label:
                self.aliased |= {first, label}
            self.exposed |= not own and id(value) in self.own
            if own and self.shared and id(value) not in self.own:  # `start` has taken it up
                self.own |= {key for key, (_, at) in self.objects.items() if at == first}
                self.exposed = True

    def hold(self, label: str, items: Any, unordered: bool = False) -> None:
        """Queue those of a container's items that may lead to places."""
        if len(items) > self.limit:
            raise TooLarge
        if ATOMIC.issuperset(kinds := {*map(type, items)}):
            return
        found = [item for item in items if type(item) not in ATOMIC]
        if tuple in kinds:
            found = [*filterfalse(is_flat, found)]
        if unordered:
            self.members += zip(repeat(label), found)
        else:
            self.enqueue(label, found)

    def enqueue(self, label: str, values: list[Any]) -> None:
        """Neighbors under one label go together, so that each level of a tree is one list."""
        if self.queue and self.queue[-1][0] == label:
            self.queue[-1][1].extend(values)
        else:
            self.queue.append((label, values))

    def note(self, place: Place) -> None:
        """Add a place, save its contents, and queue those."""
        saved = place.read()
        self.places.append(place)
        self.saved.append(saved)
        if isinstance(place, Namespace):
            for name, value in saved.items():
                if not is_flat(value):
                    self.enqueue(f"{place.label}{name}", [value])
        else:
            self.hold(place.label, place.contents(saved), isinstance(place, places.Set))

    def open(self, value: Any, label: str) -> None:
        """Note the places in one object, and queue what it holds."""
        cls = type(value)
        if cls in CONTAINERS:
            if len(value) > self.limit:
                raise TooLarge
            return self.note(CONTAINERS[cls](value, label))
        if cls in (tuple, frozenset):
            return self.hold(label, value, cls is frozenset)
        if is_weak(cls):
            return self.hold(label, [target(value)])
        if package(cls) in TOOLS and not self.is_users(cls):
            self.complete &= package(cls) in ("logging", "typing") or "lock" in cls.__name__.lower()
            return None
        if cls not in self.classes:
            self.classes[cls] = next(filter(is_native, cls.__mro__)), slots(cls)
            self.code.append(cls)
        if issubclass(cls, CONSTANT) or (isinstance(value, Enum) and not self.is_users(cls)):
            return None
        if cls is LRU_CACHE:  # What it remembers is a memo, but hooks could change those objects.
            self.complete = False
            return self.hold(label, [value.__wrapped__])
        prefix, (base, descriptors) = self.prefix(value), self.classes[cls]
        if cls.__dictoffset__:
            self.note(places.Fields.of(value, prefix))
        if descriptors:
            self.note(places.Descriptors(value, prefix, descriptors))
        return None if base is object else self.open_native(value, label, base)

    def prefix(self, owner: Any) -> str:
        """What the labels of an object's fields begin with."""
        return "self." if owner is self.problem else f"{type(owner).__name__}."

    def open_native(self, value: Any, label: str, base: type) -> None:
        """The part of an object that comes from a base written in C."""
        if container := next((cls for cls in CONTAINERS if isinstance(value, cls)), None):
            self.note(CONTAINERS[container](value, label))
        elif isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
            self.note(places.RandomState(value, label))
        elif package(base) == "numpy":
            self.open_numpy(value, label)
        elif is_writable(value):
            self.note(places.Buffer(value, label))
        elif base in TRANSPARENT:
            own = getattr(value, "__dict__", None)
            self.hold(label, [part for part in gc.get_referents(value) if part is not own])
        else:  # Its containers may be private, and unsafe to write in.
            self.complete = False

    def open_numpy(self, value: Any, label: str) -> None:
        """Note a writable array or a random generator, and queue what it is built on."""
        numpy = sys.modules["numpy"]
        if isinstance(value, numpy.ndarray):
            if value.size > self.limit:
                raise TooLarge
            if value.flags.writeable:
                kind = places.ObjectArray if value.dtype.hasobject else places.NumPyArray
                self.note(kind(numpy.asarray(value), label))
            self.hold(label, [value.base])
        elif hasattr(value, "random_raw"):
            self.note(places.RandomState(value, label))
        else:
            self.hold(label, [getattr(value, "_bit_generator", None)])

    def read_code(self, value: Any) -> None:
        """Note the variables that a function or class of the user's has or mentions."""
        if id(value) in self.objects or isinstance(value, types.ModuleType):
            return
        self.objects[id(value)] = value, value.__qualname__
        self.queue = deque()
        users = self.is_users(value)
        if isinstance(value, type):
            self.code += filter(
                self.is_users, filterfalse(PROTOCOL.__contains__, value.__mro__[1:])
            )
            if users:
                self.note(places.ClassVariables(value, f"{value.__name__}."))
                self.code += special_methods(value)
        else:  # A library's function may still close over the user's data.
            for cell in closure(value):
                if id(cell.owner) not in self.objects and "__class__" not in cell.descriptors:
                    self.objects[id(cell.owner)] = cell.owner, value.__qualname__
                    self.note(cell)
            if users:
                self.read_function(value)
        for label, values in self.queue:
            for item in values:
                if issubclass(type(item), CODE):
                    self.code.append(item)
                else:
                    self.reached.append((label, item))

    def is_users(self, thing: Any) -> bool:
        return is_users(thing.__module__, self.home)

    def read_function(self, function: types.FunctionType) -> None:
        """Note the defaults, attributes and globals that a function can reach."""
        self.functions.append(code := function.__code__)
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self.enqueue(f"a default of {code.co_name}", [*filterfalse(is_flat, defaults)])
        if vars(function):
            self.note(places.Fields(vars(function), f"{function.__name__}."))
        self.complete &= {"globals", "eval", "exec", "modules"}.isdisjoint(names_in(code))
        imported = {name: sys.modules.get(name) for name in operands(code, "IMPORT_NAME")}
        entered: set[int] = set()

        def enters(_: str, module: types.ModuleType) -> bool:
            is_new = id(module) not in entered
            entered.add(id(module))
            return is_new

        for path, variable in variables(function, operands(code, "STORE_GLOBAL"), imported, enters):
            if isinstance(variable, places.Global):
                self.note_global(variable, is_own=not path)

    def note_global(self, variable: places.Global, is_own: bool) -> None:
        """Of a library's module, only the generator that its random functions share matters."""
        module = variable.owner.get("__name__", "")
        if is_own or is_users(module, self.home):
            if (key := (id(variable.owner), variable.name)) not in self.variables:
                self.variables.add(key)
                self.note(variable)
        elif "random" in module:
            self.enqueue(module, [getattr(variable.owner[variable.name], "__self__", None)])


def is_flat(value: Any) -> bool:
    return type(value) in ATOMIC or (type(value) is tuple and ATOMIC.issuperset(map(type, value)))


def looks(value: Any) -> str:
    """Tells most objects apart, and is the same in every process."""
    fields = getattr(value, "__dict__", {}).values()
    return repr([field for field in fields if type(field) in (int, str)])


def special_methods(cls: type) -> list[Any]:
    """A problem's `__init__` has run by now, so what only that mentions does not matter."""
    skipped = ["__annotate_func__", "__annotate__", *["__init__"] * issubclass(cls, Problem)]
    return [
        method
        for name, method in vars(cls).items()
        if name[0] == name[-1] == "_" and name not in skipped and type(method) is types.FunctionType
    ]


def is_writable(value: Any) -> bool:
    with suppress(TypeError, ValueError, BufferError), memoryview(value) as view:
        return view.c_contiguous and not view.readonly
    return False
