"""Calls to builtins, and the primitives that the prelude is written in."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import itertools
import math
import operator
import sys
import types
from abc import abstractmethod
from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

from clew.compiler import library, methods, prelude, strings, tables
from clew.compiler.arrays import Arrays
from clew.compiler.attributes import REPLACE
from clew.compiler.ir import Fault
from clew.compiler.memory import CAPACITY, ITEMS, LENGTH
from clew.compiler.operators import NOT_FOLDED
from clew.compiler.shapes import Fixed, parts, size
from clew.compiler.values import (
    ANYTHING,
    NUMPY_KINDS,
    Closure,
    Either,
    Kind,
    Method,
    Ref,
    Refusal,
    Row,
    Span,
    Stream,
    Symbolic,
    Value,
    View,
    Word,
    as_row,
    describe,
    is_counter,
    is_number,
    is_numpy,
    is_real,
    is_text,
    make_tuple,
    record_fields,
)
from clew.problem import bits

INLINED: dict[Any, Any] = {
    abs: prelude.absolute,
    all: library.all_true,
    any: library.any_true,
    bin: strings.binary,
    bool: prelude.boolean,
    chr: strings.character,
    dict: tables.new_dict,
    divmod: prelude.quotient_and_remainder,
    enumerate: library.enumerated,
    filter: library.filtered,
    frozenset: functools.partial(tables.new_set, frozenset),
    list: library.listed,
    map: library.mapped,
    ord: strings.code_point,
    pow: library.modular_power,
    reversed: library.backward,
    round: library.rounded,
    set: functools.partial(tables.new_set, set),
    sorted: library.in_order,
    sum: library.total,
    zip: library.zipped,
    deque: functools.partial(prelude.collect, deque),
    Counter: tables.new_counter,
    copy.copy: library.shallow_copy,
    copy.deepcopy: library.deep_copy,
    dataclasses.replace: REPLACE,
    itertools.chain.from_iterable: library.flattened,
    functools.reduce: library.reduce,
    int.bit_count: methods.int_bit_count,
    int.bit_length: methods.int_bit_length,
    **{getattr(math, name): getattr(library, name) for name in library.MATH},
    **{getattr(operator, name): function for name, function in library.OPERATORS.items()},
    **{getattr(itertools, name): getattr(library, name) for name in library.ITERTOOLS},
}
# By the methods `builtin_<name>`:
HANDLED = {bits, float, int, isinstance, len, max, min, next, range, str, tuple, math.sqrt}
FOLDED = {abs, all, any, bool, chr, divmod, float, frozenset, int, len, max, min, ord, pow, range}
FOLDED |= {round, str, sum, tuple, math.ceil, math.comb, math.factorial, math.floor, math.gcd}
FOLDED |= {math.isqrt, math.log, math.log2, math.sqrt}
signature = functools.lru_cache(maxsize=256)(inspect.signature)
NUMBERS = {Kind.INT: int, Kind.BOOL: bool, Kind.REAL: float}
PLAIN_ATOMS = {Kind.TEXT: str, Kind.NONE: type(None)}


def uncallable(function: Value) -> Refusal:
    name, home = describe(function), getattr(function, "__module__", None) or ""
    if isinstance(function, type) and home not in sys.stdlib_module_names:
        return Refusal(f"calls {name}, a class that is not a plain named tuple or dataclass")
    if hasattr(function, "cache_info"):
        return Refusal(f"calls {name}, which has a cache (drop that, or make a table in __init__)")
    if home == "math":
        return Refusal(f"calls math.{name} (make a table of its values in __init__)")
    return Refusal(f"calls {name}")


class Calls(Arrays):
    @abstractmethod
    def inline(
        self, function: Closure, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        """Translate a function's bytecode in place."""

    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if isinstance(function, Method):
            return self.call(function.function, function.receiver, *args, **keywords)
        if isinstance(function, Either):
            return self.cases(function, lambda option: self.call(option, *args, **keywords))
        if function is None:
            raise self.fail()
        if isinstance(function, Closure):
            return self.inline(function, args, keywords)
        if isinstance(function, types.MethodType):
            return self.call(function.__func__, function.__self__, *args, **keywords)
        if isinstance(function, functools.partial):
            keywords = function.keywords | keywords
            return self.call(function.func, *function.args, *args, **keywords)
        if isinstance(function, Symbolic) or not inspect.isroutine(function):
            if not isinstance(function, type):
                raise uncallable(function)
            if (names := record_fields(function)) is not None:
                return self.construct(function, names, args, keywords)
        folds = function in FOLDED and not keywords
        if folds and (result := self.fold(function, *args)) is not NOT_FOLDED:
            return result
        if function is set and len(args) == 1 and self.is_constant(args[0]):
            args = (self.evaluate(frozenset, *args),)  # so that repeats are dropped only once
        if function in HANDLED:
            handler = getattr(Calls, f"builtin_{function.__name__}")
            self.bind(function, handler, (self, *args), keywords)
            return handler(self, *args, **keywords)
        if function in INLINED:
            self.bind(function, INLINED[function], args, keywords)
            return self.call(INLINED[function], *args, **keywords)
        if not isinstance(function, types.FunctionType):
            raise uncallable(function)
        if hasattr(function, "handler"):
            return function(self, *args, **keywords)
        if hasattr(function, "primitive"):
            return getattr(self, f"primitive_{function.primitive}")(*args, **keywords)
        closure = Closure(function.__code__, function.__globals__)
        closure.defaults = function.__defaults__ or ()
        closure.keyword_defaults = function.__kwdefaults__ or {}
        closure.cells = function.__closure__ or ()
        return self.inline(closure, args, keywords)

    def bind(self, called: Any, model: Any, args: Any, keywords: Any) -> inspect.BoundArguments:
        try:
            return signature(model).bind(*args, **keywords)
        except TypeError:
            raise Refusal(f"calls {describe(called)} with arguments that do not compile") from None

    def construct(self, cls: type, names: tuple[str, ...], args: Any, keywords: Any) -> Row:
        bound = self.bind(cls, cls, args, keywords)
        for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
            if field.name not in bound.arguments and callable(field.default_factory):
                bound.arguments[field.name] = self.call(field.default_factory)
        bound.apply_defaults()
        return Row(tuple(bound.arguments[name] for name in names), cls)

    def builtin_bits(self, mask: Value) -> Stream:
        if is_numpy(mask):
            raise Refusal("calls bits on a NumPy number (convert it with `int`)")
        stream: Stream = self.call(prelude.bits, mask)
        stream.mask = mask
        return stream

    def builtin_len(self, value: Value, /) -> Value:
        return self.length(value)

    def builtin_int(self, value: Value, /) -> Value:
        if isinstance(value, Either):
            return self.cases(value, self.builtin_int)
        if is_text(value):
            return self.call(strings.parsed, self.code_points(value))
        return self.word(
            self.truncated(value) if type(value) is Word and is_real(value) else self.number(value)
        )

    def builtin_float(self, value: Value, /) -> Word:
        return Word(self.emit("move", self.real(value)), Kind.FLOAT)

    def builtin_sqrt(self, value: Value, /) -> Word:
        self.check(self.emit("fle", 0, x := self.real(value)))
        return Word(self.emit("sqrt", x), Kind.FLOAT)

    def builtin_str(self, value: Value, /) -> Value:
        if type(value) is Word and value.kind is Kind.INT:
            return self.call(strings.numeral, value)
        if not is_text(value) or (type(value) is Word and value.kind is not Kind.TEXT):
            raise Refusal(f"calls str on {describe(value)}")
        return value

    def builtin_isinstance(self, value: Value, classes: Value, /) -> Value:
        if isinstance(value, Either):
            return self.cases(value, lambda option: self.builtin_isinstance(option, classes))
        if not isinstance(value, Symbolic) and not isinstance(classes, Symbolic):
            return self.evaluate(isinstance, value, classes)
        possible: list[Any] = [value.cls] if type(value) is Row else []
        if type(value) is Word:
            possible = [cls for kind, cls in NUMBERS.items() if kind & value.kind] or [int]
            if is_numpy(value):
                possible += [sys.modules["numpy"].dtype(name).type for name in NUMPY_KINDS]
            atoms = [cls for kind, cls in PLAIN_ATOMS.items() if kind & value.kind]
            answers = {self.evaluate(issubclass, cls, classes) for cls in possible + atoms}
            if len(answers) == 1 and not value.kind & (Kind.MEMBER | Kind.OBJECT | Kind.CUSTOM):
                return answers.pop()
        elif type(value) is Ref:
            possible = (
                [dict, defaultdict, OrderedDict]
                if value.region.type is dict
                else [value.region.type]
            )
        fits = {self.evaluate(issubclass, cls, classes) for cls in possible}
        if len(fits) != 1:
            raise Refusal(f"asks for the type of {describe(value)}")
        if type(value) is Word and value.kind & Kind.ATOM:
            return self.call(methods.fits, value, classes, *fits)
        return fits.pop()

    def primitive_is_atom(self, value: Word) -> Word:
        return Word(self.holds_atom(value), Kind.BOOL)

    def primitive_atom_fits(self, atom: Word, classes: Any) -> Value:
        return self.tabulated(atom, (isinstance, classes), lambda one: isinstance(one, classes))

    def builtin_min(self, *args: Value, key: Value = None, **default: Value) -> Value:
        return self.extreme(False, args, key, self.default(**default))

    def builtin_max(self, *args: Value, key: Value = None, **default: Value) -> Value:
        return self.extreme(True, args, key, self.default(**default))

    def extreme(
        self, most: bool, args: tuple[Value, ...], key: Value, default: list[Value]
    ) -> Value:
        words = [arg for arg in args if isinstance(arg, Word) and arg.kind is Kind.INT]
        ints = len(words) + sum(type(arg) is int for arg in args)
        if words and ints == len(args) == 2 and key is None and not default:
            x, y = map(self.number, args)  # the usual case, in two ops and with no branch
            return Word(self.emit("select", self.emit("lt", x, y), *((y, x) if most else (x, y))))
        return self.call(library.extreme, most, make_tuple(args), key, *default)

    def default(self, **keywords: Value) -> list[Value]:
        if keywords.keys() - {"default"}:
            raise self.fail()
        return list(keywords.values())

    def builtin_next(self, stream: Value, *default: Value) -> Value:
        if not isinstance(stream, Stream):
            raise Refusal(f"calls next on {describe(stream)}")
        return self.call(library.first_item, stream, *default)

    def builtin_range(self, first: Value, stop: Value = ANYTHING, step: Value = 1, /) -> Span:
        bounds = (0, first, 1) if stop is ANYTHING else (first, stop, step)
        self.primitive_require(step)
        return Span(*(self.word(self.number(bound)) for bound in bounds))

    def primitive_require(self, condition: Value, fault: Fault = Fault.RAISES) -> None:
        self.check(self.number(self.truth(condition)), fault)

    def primitive_type_of(self, container: Value) -> type | None:
        if isinstance(container, Either) and dict in map(self.primitive_type_of, container.options):
            raise Refusal(f"takes a dict from {describe(container)}")
        return self.sequence_type(container)

    def primitive_dict_type(self, table: Value) -> type:
        return Counter if is_counter(table) else dict

    def primitive_address_of(self, sequence: Value) -> Word:
        return Word(self.emit("move", self.ref(sequence).address))

    def primitive_immutable(self, value: Value) -> Value:
        for part in parts(self.facts.shape(value)):
            is_object = isinstance(part, Kind) and part & (Kind.OBJECT | Kind.CUSTOM)
            if is_object or isinstance(part, Fixed) or getattr(part, "type", tuple) is not tuple:
                raise Refusal(f"copies {describe(value)}")
        return value

    def primitive_is_compensated(self, total: Value, item: Value) -> bool:
        """Whether `sum` keeps track of its rounding errors, as it does for floats from 3.12 on."""
        floats = [v for v in (total, item) if is_real(v) and Kind.FLOAT in self.kind(v)]
        if (
            floats
            and sys.version_info >= (3, 12)
            and not (is_number(item) and self.kind(item) in Kind.REAL)
        ):
            raise Refusal("sums a mixture of ints and floats")
        return bool(floats) and sys.version_info >= (3, 12)

    def primitive_is_real(self, value: Value) -> bool:
        return is_real(value)

    def primitive_code_points(self, text: Value) -> Value:
        return self.code_points(text)

    def primitive_spelled(self, code_points: Value) -> Row:
        return Row((code_points,), str)

    def primitive_view(self, table: Value, part: str) -> View:
        return View(table, part)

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

    def primitive_add(self, sequence: Value, item: Value) -> None:
        ref = self.ref(sequence)
        length = self.header(ref, LENGTH)
        self.poke(ref, length, item)
        self.effect("store", self.offset(ref.address, LENGTH), self.offset(length, 1))

    def primitive_capacity(self, sequence: Value) -> Value:
        return self.word(self.header(self.ref(sequence), CAPACITY))

    def primitive_set_length(self, sequence: Value, length: Value) -> None:
        self.effect("store", self.offset(self.ref(sequence).address, LENGTH), self.number(length))

    def primitive_relocate(self, sequence: Value, capacity: Value) -> None:
        ref, room = self.ref(sequence), self.number(capacity)
        self.mark_resized(ref)
        words = size(ref.region.find().item)
        items = self.allocate(self.scaled(room, words))
        self.effect(
            "copy", items, self.header(ref, ITEMS), self.scaled(self.header(ref, LENGTH), words)
        )
        self.effect("store", self.offset(ref.address, ITEMS), items)
        self.effect("store", self.offset(ref.address, CAPACITY), room)
        self.pin(ref)

    def primitive_changing(self, sequence: Value) -> Ref:
        return self.changing(sequence)

    def primitive_position(self, table: Value, key: Value) -> Value:
        return self.position(table, key)

    def primitive_value_at(self, table: Value, at: Value) -> Value:
        return self.value_at(table, at)

    def primitive_replace(self, record: Value, /, **changes: Value) -> Row:
        row = as_row(self.facts.snapshot(record))
        if not row or not (names := record_fields(row.cls)):
            raise Refusal(f"replaces fields of {describe(record)}")
        fields = dict(zip(names, row.items, strict=True))
        return self.construct(row.cls, names, (), fields | changes)
