"""Python's operators, on numbers and sequences."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from clew.engine.compiler import methods, prelude
from clew.engine.compiler.ir import Operand
from clew.engine.compiler.memory import LENGTH, Memory
from clew.engine.compiler.shapes import FIRST_ATOM, Facts
from clew.engine.compiler.values import (
    ANYTHING,
    Either,
    Kind,
    Ref,
    Refusal,
    Row,
    Span,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    describe,
    is_atom,
    is_number,
    make_tuple,
    tuple_items,
)

ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "**": "pow", "/": "truediv",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift", "@": "matmul",
}  # fmt: skip
COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">": "gt", ">=": "ge"}
IMMUTABLE = (int, bool, float, str, bytes, range, frozenset, slice, type(None))
LONGEST_SHIFT = 1 << 20
NOT_FOLDED = Symbolic()


class Operators(Memory):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.known_constant: dict[int, tuple[Any, bool]] = {}

    @abstractmethod
    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        """Inline a call."""

    def is_constant(self, value: Value) -> bool:
        """Whether a value, and all inside it, stays as it is now throughout the search."""
        if type(value) in IMMUTABLE or is_atom(value):
            return bool(value == value)  # A container that holds NaN finds it by identity.
        if type(value) not in (tuple, list, set, dict) and tuple_items(value) is None:
            return False
        if id(value) not in self.known_constant:
            self.known_constant[id(value)] = value, False  # in case it contains itself
            inside = value.values() if type(value) is dict else value
            steady = not isinstance(value, Row) and not self.is_written(value)
            self.known_constant[id(value)] = value, steady and all(map(self.is_constant, inside))
        return self.known_constant[id(value)][1]

    def is_written(self, sequence: Any) -> bool:
        known = self.facts.constants.get(id(sequence))
        return bool(known and known[1].find().written)

    def evaluate(self, function: Callable[..., Any], *args: Value) -> Value:
        try:
            return function(*args)
        except Exception:
            raise self.fail() from None

    def fold(self, function: Callable[..., Any], *args: Value) -> Value:
        """Compute now what cannot change. A new list is a new object each time, so it waits."""
        if any(arg is ANYTHING for arg in args):
            raise Unreachable
        if not all(map(self.is_constant, args)):
            return NOT_FOLDED
        result = self.evaluate(function, *args)
        return NOT_FOLDED if type(result) in (list, set, dict) else result

    def number(self, value: Value) -> Operand:
        if isinstance(value, Word):
            if Kind.ATOM in value.kind:
                self.refuse_atom(value)
            return value.reg
        if value is ANYTHING:
            raise Unreachable
        if not is_number(value):
            raise Refusal(f"uses {describe(value)} where only whole numbers compile")
        return int(value)

    def word(self, operand: Operand) -> Value:
        return operand if isinstance(operand, int) else Word(operand)  # type: ignore[arg-type]

    def test(self, name: str, *args: Operand) -> Word:
        return Word(self.emit(name, *args), Kind.BOOL)

    def sequence_type(self, value: Value) -> type | None:
        if isinstance(value, Ref):
            return value.region.type  # type: ignore[no-any-return]
        if tuple_items(value) is not None:
            return tuple
        return type(value) if type(value) in (list, set) else None

    def binary(self, symbol: str, left: Value, right: Value) -> Value:
        if symbol.endswith("=") and self.sequence_type(left) in (list, set):
            if symbol != "+=" or self.sequence_type(left) is set:
                raise Refusal(f"applies {symbol} to {describe(left)}")
            self.call(methods.list_extend, left, right)
            return left
        symbol = symbol.removesuffix("=")
        name = ARITHMETIC[symbol]
        if (result := self.fold(getattr(operator, f"__{name}__"), left, right)) is not NOT_FOLDED:
            return result
        types = self.sequence_type(left), self.sequence_type(right)
        if symbol == "+" and types in ((list, list), (tuple, tuple)):
            first, second = tuple_items(left), tuple_items(right)
            if first is not None and second is not None:
                return make_tuple(first + second)
            if type(left) is tuple and not left and isinstance(right, Ref):
                return right
            return self.call(prelude.concatenate, types[0], left, right)
        if symbol == "*" and types[1] in (list, tuple) and not types[0]:
            return self.binary("*", right, left)
        if symbol == "*" and types[0] in (list, tuple):
            return self.call(prelude.repeat, types[0], left, right)
        if name in ("truediv", "matmul"):
            raise Refusal(f"uses {symbol}, and only whole numbers compile")
        x, y = self.number(left), self.number(right)
        if name == "pow":
            return self.call(prelude.power, left, right)
        kinds = self.facts.shape(left), self.facts.shape(right)
        kind = Kind.INT
        if name in ("and", "or", "xor") and all(Kind.BOOL in k for k in kinds):  # type: ignore[operator]
            kind = Kind.BOOL if kinds == (Kind.BOOL, Kind.BOOL) else Kind.BOOL | Kind.INT
        return Word(self.arithmetic(name, x, y), kind)

    def arithmetic(self, name: str, x: Operand, y: Operand) -> Any:
        if name in ("lshift", "rshift"):
            if not (isinstance(y, int) and 0 <= y < LONGEST_SHIFT):
                self.check(self.emit("below", y, LONGEST_SHIFT))
            name = "shl" if name == "lshift" else "shr"
        elif name in ("floordiv", "mod"):
            if isinstance(y, int) and y > 0 and y.bit_count() == 1:
                shift = y.bit_length() - 1
                return self.emit("and", x, y - 1) if name == "mod" else self.emit("shr", x, shift)
            self.check(y if isinstance(y, int) else self.emit("ne", y, 0))
        elif name in ("add", "sub") and isinstance(y, int) and y < 0:
            name, y = "sub" if name == "add" else "add", -y  # which unsigned words can do too
        return self.emit(name, x, y)

    def truth(self, value: Value) -> Value:
        if isinstance(value, Word):
            if value.kind is Kind.BOOL:
                return value
            result = self.emit("ne", value.reg, 0)
            for empty in (FIRST_ATOM, FIRST_ATOM + 1) if Kind.ATOM in value.kind else ():
                result = self.emit("and", result, self.emit("ne", value.reg, empty))
            return Word(result, Kind.BOOL)
        if self.sequence_type(value) or isinstance(value, Span):
            return self.truth(self.length(value))
        if (result := self.fold(bool, value)) is NOT_FOLDED:
            raise Refusal(f"tests the truth of {describe(value)}")
        return result

    def negation(self, value: Value) -> Value:
        value = self.truth(value)
        return self.test("eq", value.reg, 0) if isinstance(value, Word) else not value

    def compare(self, symbol: str, left: Value, right: Value) -> Value:
        name = COMPARISONS[symbol]
        if (result := self.fold(getattr(operator, name), left, right)) is not NOT_FOLDED:
            return result
        if name in ("eq", "ne"):
            equal = self.equal(left, right)
            return equal if name == "eq" else self.negation(equal)
        if name in ("gt", "ge"):
            left, right, name = right, left, name.replace("g", "l")
        first, second = tuple_items(left), tuple_items(right)
        if first is not None and second is not None and all(map(is_number, first + second)):
            result = getattr(operator, name)(len(first), len(second))
            for one, other in reversed(list(zip(first, second, strict=False))):
                tied = self.binary("&", self.compare("==", one, other), result)
                result = self.binary("|", self.compare("<", one, other), tied)
            return result
        if self.sequence_type(left) is self.sequence_type(right) in (list, tuple):
            return self.call(prelude.precedes, left, right, name == "le")
        return self.test(name, self.number(left), self.number(right))

    def equal(self, left: Value, right: Value) -> Value:
        types = [
            Word if is_number(value) or is_atom(value) else self.sequence_type(value)
            for value in (left, right)
        ]
        if None in types or set in types:
            raise Refusal(f"compares {describe(left)} with {describe(right)}")
        if types[0] is not types[1]:
            return False
        if types[0] is Word:
            shape = self.common_shape(None, (left, right), None)
            return self.test("eq", *self.flatten(left, shape), *self.flatten(right, shape))
        first, second = tuple_items(left), tuple_items(right)
        if first is None or second is None:
            return self.call(prelude.same_items, left, right)
        result = len(first) == len(second)
        for one, other in zip(first, second, strict=True) if result else ():
            result = self.binary("&", result, self.compare("==", one, other))
        return result

    def identical(self, left: Value, right: Value) -> Value:
        """`is`, where it does not depend on how CPython stores values."""
        for one, other in (left, right), (right, left):
            if is_atom(one) and type(one) is not str:
                if isinstance(other, Word):
                    return Kind.ATOM in other.kind and self.equal(other, one)
                if type(other) not in (Symbolic, Either):
                    return other is one
            if type(one) is bool and self.facts.shape(other) is Kind.BOOL:
                return self.compare("==", one, other)
        if callable(left) and not isinstance(right, Symbolic):
            return left is right
        raise Refusal("uses `is` on something other than None")

    def length(self, value: Value) -> Value:
        if isinstance(value, Span):
            return self.call(prelude.range_length, *value.bounds)
        if (items := tuple_items(value)) is not None:
            return len(items)
        if type(value) in (*IMMUTABLE, dict) or (
            type(value) in (list, set) and not self.is_written(value)
        ):
            return self.evaluate(len, value)
        return self.word(self.header(self.ref(value), LENGTH))

    def contains(self, container: Value, item: Value) -> Value:
        if (result := self.fold(operator.contains, container, item)) is not NOT_FOLDED:
            return result
        if type(container) in (range, Span):
            bounds = self.bounds(container)
            return self.call(prelude.range_contains, *bounds, item)
        if type(container) is dict or (
            type(container) in (set, frozenset) and self.is_constant(container)
        ):
            return self.compare(">=", self.position(container, item), 0)
        if type(container) in (str, bytes):
            raise Refusal("searches a string")
        if self.sequence_type(container) is set:
            return self.compare(">=", self.call(methods.set_position, container, item), 0)
        return self.call(prelude.contains, container, item)

    def bounds(self, span: Span | range) -> tuple[Value, Value, Value]:
        return span.bounds if isinstance(span, Span) else (span.start, span.stop, span.step)

    def position(self, keys: Any, key: Value) -> Value:
        """Where a key is among the sorted keys of a constant dict or set, or -1."""
        ordered = self.sorted_keys(keys)
        if (
            ordered
            and all(type(k) is int for k in ordered)
            and ordered[-1] - ordered[0] < len(keys)
        ):
            return self.call(prelude.dense_position, ordered[0], len(ordered), key)
        if any(map(is_atom, ordered)):
            return self.call(prelude.linear_position, ordered, key)
        return self.call(prelude.sorted_position, ordered, key)

    def sorted_keys(self, keys: Any) -> tuple[Any, ...]:
        try:
            return tuple(sorted(keys))
        except TypeError:
            if not any(map(is_atom, keys)):
                raise Refusal("looks up keys of different types") from None
            return tuple(sorted(keys, key=repr))

    def index(self, index: Value, length: Value) -> Operand:
        """An index counted from the front, checked."""
        i, n = self.number(index), self.number(length)
        if isinstance(i, int) and isinstance(n, int):
            return self.evaluate(range(n).__getitem__, i)  # type: ignore[no-any-return]
        if isinstance(i, int):
            i = self.emit("sub", n, -i) if i < 0 else i
        else:
            i = self.emit("offset", i, self.emit("select", self.emit("lt", i, 0), n, 0))
        self.check(self.emit("below", i, n))
        return i

    def item(self, container: Value, index: Value) -> Value:
        if type(index) is slice:
            return self.slice(container, index)
        if (result := self.fold(operator.getitem, container, index)) is not NOT_FOLDED:
            return result
        if type(container) is dict:
            if self.is_constant(index):
                return self.evaluate(container.__getitem__, index)
            return self.call(
                prelude.lookup, self.values(container), self.position(container, index)
            )
        if type(container) in (range, Span):
            start, _, step = self.bounds(container)
            position = self.word(self.index(index, self.length(container)))
            return self.binary("+", start, self.binary("*", position, step))
        container = tuple(container) if type(container) in (str, bytes) else container
        items = tuple_items(container)
        if self.sequence_type(container) not in (list, tuple):
            raise Refusal(f"indexes {describe(container)}")
        i = self.index(index, self.length(container))
        if isinstance(i, int) and items is not None:
            return items[i]
        if isinstance(i, int) and type(container) is list and not self.is_written(container):
            return container[i]
        if isinstance(container, Symbolic) and items is not None:
            return self.choose(items, i)
        return self.peek(self.ref(container if items is None else items), i)

    def values(self, table: dict[Any, Any]) -> list[Any]:
        """A constant dict's values, in the order of its sorted keys."""
        key = id(table), "values"
        if key not in self.facts.fields:
            self.facts.fields[key] = [table[key] for key in self.sorted_keys(table)]
        return self.facts.fields[key]

    def choose(self, items: tuple[Value, ...], index: Operand) -> Value:
        shape = self.common_shape(None, items, None)
        words: list[Any] = [self.emit("move", word) for word in self.flatten(items[0], shape)]
        for position, item in enumerate(items[1:], 1):
            hit = self.emit("eq", index, position)
            pairs = zip(self.flatten(item, shape), words, strict=True)
            words = [self.emit("select", hit, new, old) for new, old in pairs]
        return self.assemble(words, shape)

    def slice(self, sequence: Value, cut: slice) -> Value:
        bounds = cut.start, cut.stop, cut.step
        if all(map(self.is_constant, bounds)):
            if (items := tuple_items(sequence)) is not None:
                return make_tuple(self.evaluate(operator.getitem, items, cut))
            if (result := self.fold(operator.getitem, sequence, cut)) is not NOT_FOLDED:
                return result
        if self.sequence_type(sequence) not in (list, tuple):
            raise Refusal(f"slices {describe(sequence)}")
        return self.call(prelude.slice_of, self.sequence_type(sequence), sequence, *bounds)

    def set_item(self, container: Value, index: Value, value: Value) -> None:
        if type(index) is slice or self.sequence_type(container) is not list:
            what = "a slice" if type(index) is slice else f"an item of {describe(container)}"
            raise Refusal(f"assigns to {what}")
        sequence = self.ref(container)
        self.mark_written(sequence)
        self.poke(sequence, self.index(index, self.length(sequence)), value)

    def unpack(self, value: Value, count: int) -> list[Value]:
        if value is ANYTHING:
            raise Unreachable
        if as_row(value) is None and self.sequence_type(value) not in (list, tuple):
            value = self.call(tuple, value)
        self.check(self.number(self.compare("==", self.length(value), count)))
        return [self.item(value, index) for index in range(count)]
