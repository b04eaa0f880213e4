"""Calls, attributes and iteration."""

from __future__ import annotations

import functools
import inspect
import math
import types
from abc import ABCMeta, abstractmethod
from contextlib import suppress
from enum import EnumType
from typing import Any

from clew.engine.compiler import methods, prelude
from clew.engine.compiler.flow import Edge
from clew.engine.compiler.ir import Fault
from clew.engine.compiler.memory import CAPACITY, HEADER, ITEMS, LENGTH
from clew.engine.compiler.operators import NOT_FOLDED, Operators
from clew.engine.compiler.shapes import LONGEST_ROW, size
from clew.engine.compiler.values import (
    ANYTHING,
    Body,
    Closure,
    Either,
    Method,
    Ref,
    Refusal,
    Row,
    Span,
    Stream,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    describe,
    is_number,
    make_tuple,
    overrides,
    record_fields,
    tuple_items,
)
from clew.problem import bits

INLINED: dict[Any, Any] = {
    abs: prelude.absolute,
    all: prelude.all_true,
    any: prelude.any_true,
    bool: prelude.boolean,
    divmod: prelude.quotient_and_remainder,
    enumerate: prelude.enumerated,
    filter: prelude.filtered,
    int: prelude.integer,
    map: prelude.mapped,
    pow: prelude.power,
    reversed: prelude.backward,
    sorted: prelude.in_order,
    sum: prelude.total,
    zip: prelude.zipped,
    math.gcd: prelude.gcd,
    math.isqrt: prelude.isqrt,
    math.prod: prelude.product,
    int.bit_count: methods.int_bit_count,
    int.bit_length: methods.int_bit_length,
}
HANDLED = {bits, len, list, max, min, next, range, tuple}  # by the methods `builtin_<name>`
FOLDED = {abs, all, any, bool, chr, divmod, float, int, len, max, min, ord, pow, range, round, sum}
FOLDED |= {math.ceil, math.comb, math.factorial, math.floor, math.gcd, math.isqrt, math.sqrt}
FUNCTIONS = staticmethod, classmethod, types.FunctionType
STORED = functools.cached_property, types.MemberDescriptorType, types.DynamicClassAttribute
SHORT_LOOP = 1 << 12  # needs no polling for Ctrl-C
UNROLLED_OPS = {False: 400, True: 2000}  # one at a time, and in lanes


class Pile(Symbolic):
    """The items of a tuple in the making, while their number is known."""

    def __init__(self, items: tuple[Value, ...]) -> None:
        self.items = items


class Uneven(Exception):
    """The number of items depends on the run."""


class Calls(Operators):
    in_lanes = False  # where a constant is worth much more than a loop variable
    piling = False

    @abstractmethod
    def inline(
        self, function: Closure, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        """Translate a function's bytecode in place."""

    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if isinstance(function, Method):
            return self.call(function.function, function.receiver, *args, **keywords)
        if isinstance(function, Closure):
            return self.inline(function, args, keywords)
        if isinstance(function, types.MethodType):
            return self.call(function.__func__, function.__self__, *args, **keywords)
        if isinstance(function, functools.partial):
            keywords = function.keywords | keywords
            return self.call(function.func, *function.args, *args, **keywords)
        if isinstance(function, Symbolic) or not inspect.isroutine(function):
            if not isinstance(function, type):
                raise Refusal(f"calls {describe(function)}")
            if (names := record_fields(function)) is not None:
                return self.construct(function, names, args, keywords)
        folds = function in FOLDED and not keywords
        if folds and (result := self.fold(function, *args)) is not NOT_FOLDED:
            return result
        if function in HANDLED:
            handler = getattr(self, f"builtin_{function.__name__}")
            self.bind(handler, args, keywords)
            return handler(*args, **keywords)
        function = INLINED.get(function, function)
        if not isinstance(function, types.FunctionType):
            raise Refusal(f"calls {describe(function)}")
        if hasattr(function, "primitive"):
            return getattr(self, f"primitive_{function.primitive}")(*args, **keywords)
        closure = Closure(function.__code__, function.__globals__)
        closure.defaults = function.__defaults__ or ()
        closure.keyword_defaults = function.__kwdefaults__ or {}
        closure.cells = function.__closure__ or ()
        return self.inline(closure, args, keywords)

    def bind(self, function: Any, args: Any, keywords: dict[str, Value]) -> inspect.BoundArguments:
        try:
            return inspect.signature(function).bind(*args, **keywords)
        except TypeError:
            raise Refusal("passes arguments that do not compile") from None

    def construct(self, cls: type, names: tuple[str, ...], args: Any, keywords: Any) -> Row:
        bound = self.bind(cls, args, keywords)
        bound.apply_defaults()
        return Row(tuple(bound.arguments[name] for name in names), cls)

    def builtin_bits(self, mask: Value) -> Stream:
        stream: Stream = self.call(prelude.bits, mask)
        stream.mask = mask
        return stream

    def builtin_len(self, value: Value, /) -> Value:
        return self.length(value)

    def builtin_list(self, items: Value = (), /) -> Value:
        return self.call(prelude.collect, list, items)

    def builtin_tuple(self, items: Value = (), /) -> Value:
        if isinstance(items, Ref) and items.region.type is tuple:
            return items
        entry, mark, key = self.here(), len(self.blocks), object()

        def pile() -> tuple[Value, ...]:
            if not isinstance(self.env.get(key), Pile):
                raise Uneven
            return self.env.pop(key).items  # type: ignore[no-any-return]

        def add(item: Value) -> None:
            self.env[key] = Pile((*pile(), item))

        piling, self.piling = self.piling, True
        try:
            self.resume(Edge(entry.block, entry.env | {key: Pile(())}))
            self.step_into_new_block()
            self.iterate(items, add)
            return make_tuple(pile())
        except Uneven:
            self.discard_from(mark)
        finally:
            self.piling = piling
        self.resume(entry)
        self.step_into_new_block()
        return self.call(prelude.collect, tuple, items)

    def builtin_min(self, *args: Value, key: Value = None, **default: Value) -> Value:
        return self.call(prelude.extreme, False, make_tuple(args), key, *self.default(**default))

    def builtin_max(self, *args: Value, key: Value = None, **default: Value) -> Value:
        return self.call(prelude.extreme, True, make_tuple(args), key, *self.default(**default))

    def default(self, **keywords: Value) -> list[Value]:
        if keywords.keys() - {"default"}:
            raise self.fail()
        return list(keywords.values())

    def builtin_next(self, stream: Value, *default: Value) -> Value:
        if not isinstance(stream, Stream):
            raise Refusal(f"calls next on {describe(stream)}")
        return self.call(prelude.first_item, stream, *default)

    def builtin_range(self, first: Value, stop: Value = ANYTHING, step: Value = 1, /) -> Span:
        bounds = (0, first, 1) if stop is ANYTHING else (first, stop, step)
        self.primitive_require(step)
        return Span(*(self.word(self.number(bound)) for bound in bounds))

    def attribute(self, owner: Value, name: str) -> Value:
        if owner is ANYTHING:
            raise Unreachable
        if isinstance(owner, super):
            return self.inherited(owner, name)
        if isinstance(owner, types.ModuleType) or type(owner) in (type, ABCMeta, EnumType):
            return self.evaluate(getattr, owner, name)
        row = as_row(owner)
        names = (row and record_fields(row.cls)) or ()
        if row and name in names:
            return row.items[names.index(name)]
        if row and name == "_replace" and issubclass(row.cls, tuple):
            return Method(REPLACE, row)
        builtin = int if is_number(owner) else self.sequence_type(owner) or type(owner)
        if builtin is dict and name in ("keys", "values", "items"):
            return Method(tuple, tuple(getattr(owner, name)()))
        if builtin in (int, list, tuple, set, dict) and not (
            row and name in vars(row.cls) and names
        ):
            if method := getattr(methods, f"{builtin.__name__}_{name}", None):
                return Method(method, owner)
            raise Refusal(f"uses {builtin.__name__}.{name}")
        if isinstance(owner, Symbolic) and not row:
            raise Refusal(f"reads .{name} of {describe(owner)}")
        return self.object_attribute(owner, row.cls if row else type(owner), name)

    def inherited(self, parent: Any, name: str) -> Value:
        classes = parent.__self_class__.__mro__
        later = classes[classes.index(parent.__thisclass__) + 1 :]
        found = next((vars(cls)[name] for cls in later if name in vars(cls)), None)
        if type(found) is property:
            return self.call(found.fget, parent.__self__)
        if hasattr(found, "__get__") and not isinstance(found, FUNCTIONS):
            raise Refusal(f"reads .{name} through super")
        return self.evaluate(getattr, parent, name)

    def object_attribute(self, owner: Value, cls: type, name: str) -> Value:
        if (id(owner), name) in self.facts.fields:
            return self.item(self.facts.fields[id(owner), name], 0)
        found = inspect.getattr_static(cls if isinstance(owner, Row) else owner, name, NOT_FOLDED)
        odd = isinstance(owner, type) or overrides(cls, "__getattribute__")
        if found is NOT_FOLDED or odd or cls.__module__ == "numpy":
            raise Refusal(f"reads .{name} of {describe(owner)}")
        if not hasattr(type(found), "__get__") or found is getattr(owner, "__dict__", {}).get(name):
            return found
        if type(found) is property:
            return self.call(found.fget, owner)
        if isinstance(found, types.FunctionType):
            return Method(found, owner)
        if isinstance(found, FUNCTIONS):
            return getattr(cls, name)
        if isinstance(found, STORED) and not isinstance(owner, Row):
            return self.evaluate(getattr, owner, name)
        raise Refusal(f"reads .{name} of {describe(owner)}")

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        """An attribute that hooks assign is kept as a list of one item."""
        if (id(owner), name) not in self.facts.fields:
            on_class = getattr(type(owner), name, None)
            hooked = overrides(type(owner), "__setattr__") or (
                hasattr(on_class, "__set__") and not inspect.ismemberdescriptor(on_class)
            )
            if id(owner) not in self.facts.owned or hooked or not hasattr(owner, name):
                raise Refusal(f"assigns .{name}, which is not a plain field of the problem")
            box = self.facts.fields[id(owner), name] = [getattr(owner, name)]
            self.facts.owned.add(id(box))
            self.facts.changed = True
        self.set_item(self.facts.fields[id(owner), name], 0, value)

    def iterate(self, items: Value, body: Body) -> None:
        """Write `for item in items: body(item)`."""
        if isinstance(items, Stream):
            used = items.used_in and not items.used_in.discarded
            if used or items.loops[: len(self.loops)] != self.loops:
                raise Refusal("may use an iterator twice")
            items.used_in = self.block
            return items.feed(body)
        if isinstance(items, Either):
            return self.each_option(items, lambda option: self.iterate(option, body))
        if items is ANYTHING:
            raise Unreachable
        items = tuple(items) if type(items) in (str, bytes, dict) else items
        known: Any = tuple_items(items)
        if type(items) is range or (type(items) is list and not self.is_written(items)):
            known = items
        if known is not None and (items := self.unroll(items, known, body)) is None:
            return None
        if type(items) in (range, Span):
            long = isinstance(items, Span) or bool(items[SHORT_LOOP:])
            stream = self.call(prelude.each_in_range, *self.bounds(items), long)
        elif self.sequence_type(items) in (list, tuple):
            stream = self.call(prelude.each_item, items)
        else:
            raise Refusal(f"loops over {describe(items)}")
        return self.iterate(stream, body)

    def unroll(self, items: Value, known: Any, body: Body) -> Value:
        """Write the body out for each known item while that stays short. Return the rest."""
        if known[64 if self.in_lanes else LONGEST_ROW :] and not isinstance(items, Row):
            return items if type(items) is list else known
        must = self.piling or isinstance(items, Row) or not all(map(self.is_constant, known))
        if type(items) is range and not (must or self.in_lanes):
            return items or None
        before = self.written_ops
        for done, item in enumerate(known, 1):
            body(item)
            expected = (self.written_ops - before) * len(known) // done
            if not must and known[done + 2 :] and expected > UNROLLED_OPS[self.in_lanes]:
                return tuple(known[done:]) if type(known) is list else known[done:]
        return None

    def each_option(self, either: Either, body: Body) -> None:
        done: list[Edge] = []
        for number, option in enumerate(either.options):
            last = number == len(either.options) - 1
            this, others = (
                [self.here()] * 2 if last else self.fork(self.emit("eq", either.tag, number))
            )
            self.resume(this)
            with suppress(Unreachable):
                body(option)
                done.append(self.here())
            self.resume(others)
        self.join(done)

    def primitive_require(self, condition: Value, fault: Fault = Fault.RAISES) -> None:
        self.check(self.number(self.truth(condition)), fault)

    def primitive_is_stream(self, items: Value) -> bool:
        if isinstance(items, Either):
            raise Refusal(f"extends a list with {describe(items)}")
        return isinstance(items, Stream)

    def primitive_indexable(self, items: Value) -> Value:
        ordered = type(items) in (range, Span, str, bytes) or self.sequence_type(items) in (
            list,
            tuple,
        )
        if not ordered and type(items) is not dict:
            raise Refusal(f"zips or reverses {describe(items)}")
        return items if ordered else tuple(items)

    def primitive_lowest_bit(self, mask: Value) -> Word:
        return Word(self.emit("lowbit", self.number(mask)))

    def primitive_count_bits(self, name: str, x: Value) -> Value:
        if isinstance(x, int) and name != "lowindex":
            return x.bit_count() if name == "popcount" else x.bit_length()
        return Word(self.emit(name, self.number(x)))

    def primitive_new(self, cls: type, capacity: Value) -> Ref:
        return self.new(self.facts.region(self.site, cls), self.number(capacity))

    def primitive_peek(self, sequence: Value, index: Value) -> Value:
        return self.peek(self.ref(sequence), self.number(index))

    def primitive_poke(self, sequence: Value, index: Value, item: Value) -> None:
        self.poke(self.ref(sequence), self.number(index), item)

    def primitive_capacity(self, sequence: Value) -> Value:
        return self.word(self.header(self.ref(sequence), CAPACITY))

    def primitive_set_length(self, sequence: Value, length: Value) -> None:
        self.effect("store", self.offset(self.ref(sequence).address, LENGTH), self.number(length))

    def primitive_relocate(self, sequence: Value, capacity: Value) -> Ref:
        ref, room = self.ref(sequence), self.number(capacity)
        self.mark_resized(ref)
        view = self.allocate(HEADER)
        self.effect("store", self.offset(view, ITEMS), self.header(ref, ITEMS))
        items = self.allocate(self.scaled(room, size(ref.region.find().item)))
        self.effect("store", self.offset(ref.address, ITEMS), items)
        self.effect("store", self.offset(ref.address, CAPACITY), room)
        self.pin(ref)
        return Ref(view, ref.region)

    def primitive_changing(self, sequence: Value) -> Ref:
        ref = self.ref(sequence)
        self.mark_written(ref)
        self.mark_resized(ref)
        return ref

    def primitive_position(self, table: Value, key: Value) -> Value:
        return self.position(table, key)

    def primitive_values(self, table: Value) -> Value:
        return self.values(table)

    def primitive_replace(self, row: Row, **changes: Value) -> Row:
        names = record_fields(row.cls) or ()
        return self.construct(
            row.cls, names, (), dict(zip(names, row.items, strict=True)) | changes
        )


REPLACE = prelude.primitive("replace")
