"""What the compiler does differently for a user's own function than for hooks.

Python goes on with all the data afterward, so no object may lose its identity, and no value its
type. In return nothing need be refused outright: a branch that does not compile is a fault.
"""

from __future__ import annotations

import builtins
import inspect
import sys
from _random import Random
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property, partial
from types import BuiltinMethodType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

from clew.bytecode import is_generator
from clew.caches import LRU_CACHE, limit_of, table_of
from clew.compiler.frontend.attributes import intercepts
from clew.compiler.frontend.caching import perform
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.flow import or_fault
from clew.compiler.frontend.frames import closure_of, parameters
from clew.compiler.frontend.memory import as_ref, to_change
from clew.compiler.frontend.objects import class_of, heap_class
from clew.compiler.frontend.translator import Translator
from clew.compiler.ir import Block, Fault, Line
from clew.compiler.library import memos, methods, primitives, sets, twister
from clew.compiler.shapes import Fixed, Region, Shape, is_maybe, is_union
from clew.compiler.typestate import Table, TypeState
from clew.compiler.values import (
    ANYTHING,
    HEAP_TYPE,
    Kind,
    Method,
    Refusal,
    Row,
    Unreachable,
    Value,
    as_row,
    describe,
    is_frozen,
    is_plain_class,
    is_text,
    make_tuple,
    record_fields,
    tuple_items,
)
from clew.recursion.lessons import Lessons
from clew.recursion.mirrors import of_bounded_cache, of_generator
from clew.recursion.printing import STDOUT, WATCHED, is_output_watched, printable
from clew.recursion.sources import Program
from clew.recursion.variables import PARTS, Variable


def is_ambiguous(shape: Shape) -> bool:
    """Whether a word does not tell the type of its number, as with 1, 1.0 and True."""
    if not isinstance(shape, Kind):
        return False
    numbers = sum(bool(shape & kind) for kind in (Kind.INT, Kind.BOOL, Kind.FLOAT))
    return numbers > 1 or Kind.NUMPY in shape or Kind.BOOL | Kind.INFINITE in shape


class CallTypes(TypeState):
    """What all passes over one function have learned."""

    outlives_code = True

    def __init__(self, lessons: Lessons) -> None:
        self.lessons = lessons
        super().__init__(set())
        self.outgrown |= lessons.outgrown
        self.instances |= {cls: [] for cls in lessons.classes}
        self.is_adding = False  # whether an `append` or `add` is being translated
        self.rewritten: set[Region] = set()  # those that this pass changes in any other way

    def forget(self) -> None:
        super().forget()
        self.boxes: dict[Hashable, tuple[Variable, list[Any]]] = {}
        self.logs: dict[Hashable, list[Any]] = {"result": [], "yielded": []}  # see `log`
        self.add_atoms(self.lessons.strings)

    def log(self, name: Hashable) -> list[Any]:
        """A list that code appends to, for Python to read afterward."""
        return self.logs.setdefault(name, [])

    def logged(self, name: Hashable) -> Shape:
        """The shape of a log's items."""
        return self.region_of(self.log(name)).item

    def mark(self, region: Region, fact: str, value: Any = True) -> None:
        if fact == "written" and value and not self.is_adding:
            self.rewritten.add(region)
        super().mark(region, fact, value)

    def table(self, key: Hashable, function: Callable[[Any], Any], item: Shape = None) -> Table:
        table = super().table(key, function, item)
        for answers in table.defined, table.values:  # Later calls may bring more strings.
            self.mark(self.region_of(answers), "resized")
        return table

    def go_together(self, shape: Shape, other: Shape) -> bool:
        if self.lessons.tags and isinstance(shape, Kind) and isinstance(other, Kind):
            is_news = shape | other not in (shape, other)
            if is_news and is_ambiguous((shape | other) & ~Kind.NUMPY):
                return False
        return super().go_together(shape, other)

    def variable(self, shape: Shape, other: Shape) -> Shape:
        if not isinstance(shape, Fixed) or inspect.isroutine(value := shape.value):
            return shape
        cls: type = type(value)
        if is_plain_class(cls):
            self.move_to_heap([cls])
        if not isinstance(value, type):
            raise Refusal(f"keeps {describe(value)} in a container, or as a variable that changes")
        return shape

    def snapshot(self, record: Value) -> Value:
        if not as_row(record) and as_row(record, frozen_only=False):
            self.variable(self.shape(record), None)
        return record


class CallTranslator(Translator):
    """One pass over a function."""

    types: CallTypes
    catches = True
    uncompiled = Translator.uncompiled - {"random", "logging"}

    def __init__(self, types: CallTypes, function: FunctionType) -> None:
        super().__init__(types)
        self.function = function
        self.assumed: dict[Hashable, Variable] = {}  # those that are taken for constants
        self.codes: set[CodeType] = set()  # the user's
        self.traps: dict[Line, tuple[Line, str]] = {}  # by a fault's line, its cause and where
        self.dead_ends: list[tuple[Block, Line]] = []  # from which only Python may go on
        self.prints: dict[Hashable, tuple[str, ...]] = {}  # by its log's name, each one's keywords
        self.copied: set[Region] = set()  # whose items are read with no `load`

    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if type(function) is FunctionType:
            if function is methods.list_append or function is sets.set_add:
                return self.add(function, *args, **keywords)
            if function is primitives.copied and sequence_type(args[1]) is list:
                self.copied.add(as_ref(self, args[1]).region)
            if function is self.function:
                self.cover_arguments(args, keywords)
            if not str(function.__module__).startswith(self.library):
                self.assume(function)
                self.assume_members(function, args[:1])
        elif type(function) is BuiltinMethodType and function == getattr(sys.stdout, "write", None):
            return self.write(*args, **keywords)
        elif type(function) is BuiltinMethodType and isinstance(function.__self__, Random):
            return self.draw(function, *args, **keywords)
        elif type(function) is partial:
            self.assume(function)
        elif type(function) is LRU_CACHE:
            return self.call_cached(function, args, keywords)
        elif isinstance(function, type) and record_fields(function) and not is_frozen(function):
            self.types.move_to_heap([function])
        return Translator.call(self, function, *args, **keywords)

    def call_cached(self, cache: Any, args: tuple[Value, ...], keywords: dict[str, Value]) -> Value:
        """As the cache itself does it, with its own dict. It counts no hits, though."""
        name = describe(cache)
        if cache.cache_parameters()["typed"]:
            raise Refusal(f"calls {name}, whose cache is typed (use `functools.cache`)")
        if keywords or self.types.memo(cache, "counted", partial(is_counted, self.function)):
            raise Refusal(
                f"calls {name}, which has a cache, by keywords or with cache_info() in use"
            )
        if (limit := limit_of(cache)) == 0:
            return self.call(cache.__wrapped__, *args)
        key = make_tuple(args)
        if len(args) == 1:  # An int or a string is its own key.
            shape = self.types.shape(args[0])
            if shape is Kind.INT or is_text(args[0]):
                key = args[0]
            elif isinstance(shape, Kind) or is_union(shape) or is_maybe(shape):
                raise Refusal(f"calls {name}, which has a cache, with values of several types")
        self.call(primitives.require_hashable, key)
        compute = Method(perform, lambda: self.call(cache.__wrapped__, *args))
        if limit is None:
            return self.call(memos.remembered, to_change(self, table_of(cache)), key, compute)
        table, *ring = self.types.memo(cache, "recent", partial(of_bounded_cache, cache)).parts
        return self.call(memos.recently_used, to_change(self, table), *ring, limit, key, compute)

    def draw(self, method: Any, /, *args: Value, **keywords: Value) -> Value:
        """Call a method of a random generator that is written in C."""
        if method.__name__ not in ("getrandbits", "random"):
            raise Refusal(f"calls random.{method.__name__}")
        mirror = self.types.memo(method.__self__, "state", partial(of_generator, method.__self__))
        return self.call(getattr(twister, method.__name__), *mirror.parts, *args, **keywords)

    def assume(self, function: Any) -> None:
        for name in PARTS[type(function)]:
            self.assumed[id(function), name] = Variable(function, name)

    def assume_members(self, function: FunctionType, owners: tuple[Value, ...]) -> None:
        """Special methods and properties are found in a class with no `box_for`."""
        for cls in (base for owner in owners for base in class_of(self, owner).__mro__):
            for name, member in vars(cls).items():
                if (member.fget if type(member) is property else member) is function:
                    self.assumed[id(cls), name] = Variable(cls, name)

    def cover_arguments(self, args: tuple[Value, ...], keywords: dict[str, Value]) -> None:
        """Python may hand over any of the recursive calls, so the code must take them all."""
        for name, value in parameters(self, closure_of(self.function), args, keywords).items():
            with suppress(Refusal):
                if name in self.types.named:
                    self.types.widen(name, value)

    def add(self, method: Value, container: Value, /, *args: Value, **keywords: Value) -> None:
        """`append` or `add`, whose look into the container does not count as reading it."""
        region = as_ref(self, container).region
        before = [(listener, {*listener.measured}) for listener in self.unordered]
        was_adding, self.types.is_adding = self.types.is_adding, True
        try:
            Translator.call(self, method, container, *args, **keywords)
        finally:
            self.types.is_adding = was_adding
        for listener, read in before:
            listener.measured -= {r for r in listener.measured - read if r.find() is region.find()}

    def attempt(self, write: Callable[[], None]) -> None:
        start, first = self.line, self.block
        self.codes.add(self.frames[-1].code)

        def noting() -> None:
            try:
                write()
            except Refusal as refusal:
                self.traps[start] = self.line, str(refusal)
                self.dead_ends.append((first, start))
                raise
            except Unreachable:
                self.dead_ends.append((self.block, self.line))
                raise

        or_fault(self, noting, Fault.REFUSED, [])

    # Variables

    def box_for(self, owner: Any, name: str, assigning: bool = False) -> list[Any] | None:
        owner = vars(owner) if isinstance(owner, ModuleType) else owner
        if type(owner) is dict:
            return self.global_box(owner, name, assigning)
        if type(owner) is CellType:
            return self.box(Variable(owner, name), assigning)
        cls = owner if isinstance(owner, type) else type(owner)
        if heap_class(self, owner) or not (cls.__flags__ & HEAP_TYPE or cls.__dictoffset__):
            return None
        if assigning:
            return self.assigned_attribute(owner, name)
        self.assumed[id(owner), "__class__"] = Variable(owner, "__class__")
        holders = [base for base in cls.__mro__ if base.__flags__ & HEAP_TYPE]
        for holder in holders if owner is cls else [owner, *holders]:
            box = self.box(variable := Variable(holder, name), False)
            if type(variable.get()) is cached_property:
                raise Refusal(f"is the first to read .{name}, a cached property")
            if box or variable.get() is not ANYTHING:
                return box
        return None

    def global_box(self, names: dict[str, Any], name: str, assigning: bool) -> list[Any] | None:
        if "__builtins__" not in names or str(names.get("__name__")).startswith("clew."):
            return None
        if name not in names:
            self.assumed[id(vars(builtins)), name] = Variable(vars(builtins), name)
        return self.box(Variable(names, name), assigning)

    def assigned_attribute(self, owner: Any, name: str) -> list[Any] | None:
        variable = Variable(owner, name)
        cls: type = type(owner)
        if not (intercepts(cls, name) or variable.get() is ANYTHING):
            return self.box(variable, True)
        if is_plain_class(cls) and not as_row(owner):
            self.types.move_to_heap([cls])
        raise Refusal(f"assigns .{name} of {describe(owner)}")

    def box(self, variable: Variable, assigning: bool) -> list[Any] | None:
        """A variable is a constant until the code assigns it, or Python does between calls."""
        types, value = self.types, variable.get()
        if variable.key in types.boxes:
            return types.boxes[variable.key][1]
        past = types.lessons.values.get(variable.key)
        is_method = isinstance(variable.owner, type) and hasattr(type(value), "__get__")
        if value is ANYTHING or is_method or not (assigning or past):
            self.assumed[variable.key] = variable
            if assigning:
                raise Refusal(f"assigns {variable.name}, which is not defined")
            return None
        box = [value]
        region = types.region_of(box)
        types.mark(region, "written", self.line)
        types.mark(region, "filled")
        types.absorb(region, map(types.shape, past or ()))
        types.learn(types.boxes, variable.key, (variable, box))
        return box

    # Printing

    def output(self, values: Value, keywords: dict[str, Value]) -> None:
        """Log the values as they are now, for Python to print."""
        if keywords.get("file", ANYTHING) is sys.stdout:
            self.assumed[STDOUT.key] = STDOUT
            del keywords["file"]
        if not all(name in ("sep", "end", "flush") for name in keywords):
            raise Refusal("prints to a file")
        if is_output_watched():
            raise Refusal(WATCHED)
        if is_generator(self.function.__code__):
            raise Refusal("prints between the items of a generator")
        self.running = None  # Python has printed some values by the time that one raises.
        if (items := tuple_items(values)) is None:
            values = self.call(tuple, self.call(map, printable, values))
        else:
            values = make_tuple(printable(self, item) for item in items)
        name = self.site, *keywords
        self.prints[name] = (*keywords,)
        self.call(methods.list_append, self.types.log("order"), [*self.prints].index(name))
        self.call(methods.list_append, self.types.log(name), Row((values, *keywords.values())))

    def write(self, /, *args: Value, **keywords: Value) -> Value:
        """`sys.stdout.write`, which the code may have under any name."""
        if keywords or len(args) != 1 or not is_text(args[0]):
            raise Refusal("writes what may not be a string")
        self.output(make_tuple(args), {"end": "", "file": sys.stdout})
        return self.call(len, *args)


def is_counted(function: FunctionType) -> bool:
    return any("cache_info" in text for text in Program(function.__code__).texts)
