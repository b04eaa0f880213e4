"""Python's operators, on numbers and sequences."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from clew.compiler import methods, prelude, tables
from clew.compiler.facts import Facts
from clew.compiler.flow import by_cases
from clew.compiler.memory import Memory
from clew.compiler.scalars import LONGEST_SHIFT, REAL_OPS
from clew.compiler.shapes import FIRST_ATOM, Region
from clew.compiler.values import (
    ANYTHING,
    DICTS,
    SETS,
    Bag,
    Either,
    Kind,
    Ref,
    Refusal,
    Row,
    Span,
    Symbolic,
    Unreachable,
    Value,
    View,
    Word,
    as_row,
    describe,
    equals_only_itself,
    is_atom,
    is_built_text,
    is_counter,
    is_number,
    is_numpy,
    is_plain_object,
    is_real,
    is_text,
    make_tuple,
    overrides,
    tuple_items,
)

ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "**": "pow", "/": "truediv",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift", "@": "matmul",
}  # fmt: skip
COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">": "gt", ">=": "ge"}
IMMUTABLE = (int, bool, float, str, bytes, range, frozenset, slice, type(None))
CONTAINERS: dict[type, type] = {cls: dict if cls in DICTS else cls for cls in (list, *SETS, *DICTS)}
SET_OPERATORS = {
    "|": (tables.set_union, tables.set_update),
    "&": (tables.set_intersection, tables.set_intersection_update),
    "-": (tables.set_difference, tables.set_difference_update),
    "^": (tables.set_symmetric_difference, tables.set_symmetric_difference_update),
}  # with the forms that work in place
NOT_FOLDED = Symbolic()


class Operators(Memory):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.known_constant: dict[int, tuple[Any, bool]] = {}

    @abstractmethod
    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        """Inline a call."""

    @abstractmethod
    def length(self, value: Value) -> Value: ...

    def is_constant(self, value: Value) -> bool:
        """Whether a value, and all inside it, stays as it is now throughout the search."""
        if isinstance(value, Symbolic):
            return False
        if type(value) in IMMUTABLE or is_atom(value):
            return bool(value == value)  # A container that holds NaN finds it by identity.
        if type(value) not in CONTAINERS and tuple_items(value) is None:
            return False
        if id(value) not in self.known_constant:
            self.known_constant[id(value)] = value, False  # in case it contains itself
            inside = value.values() if type(value) in DICTS else value
            steady = not self.is_written(value)
            if steady and not set(map(type, inside)) <= {int, bool, str}:  # tables may be long
                steady = all(map(self.is_constant, inside))
            self.known_constant[id(value)] = value, steady
        return self.known_constant[id(value)][1]

    def is_written(self, sequence: Any) -> bool:
        self.facts.inspect(sequence)
        known = self.facts.constants
        twins = id(sequence), id(self.facts.plain_dicts.get(id(sequence)))
        return any(known[key][1].find().written for key in twins if key in known)

    def evaluate(self, function: Callable[..., Any], *args: Value) -> Value:
        try:
            return function(*args)
        except Exception:
            raise self.fail() from None

    def fold(self, function: Callable[..., Any], *args: Value) -> Value:
        """Compute now what cannot change. A new list is a new object each time, so it waits."""
        if unknown := [arg for arg in args if isinstance(arg, Symbolic)]:
            if ANYTHING in unknown:
                raise Unreachable
            return NOT_FOLDED
        if not all(map(self.is_constant, args)):
            return NOT_FOLDED
        result = self.evaluate(function, *args)
        if type(result) is float and result != result:
            raise self.fail()
        return NOT_FOLDED if type(result) in (list, set, *DICTS) else result

    def sequence_type(self, value: Value) -> type | None:
        if isinstance(value, Ref):
            region: Region = value.region.find()
            return Bag if region.shuffled else CONTAINERS.get(region.type, region.type)
        return tuple if tuple_items(value) is not None else CONTAINERS.get(type(value))

    @by_cases
    def binary(self, symbol: str, left: Value, right: Value) -> Value:
        in_place, symbol = symbol.endswith("="), symbol.removesuffix("=")
        name = ARITHMETIC[symbol]
        if type(left) not in (Word, int):
            if in_place and self.sequence_type(left) in (list, set, dict):
                return self.update(symbol, left, right)
            if (row := as_row(left)) and overrides(row.cls, f"__{name}__"):
                return self.overloaded(row.cls, name, left, right)
        if name in ("pow", "lshift") and type(right) is int and right >= LONGEST_SHIFT:
            raise self.fail()  # Python may never get here, and the number would take an age.
        if (result := self.fold(getattr(operator, f"__{name}__"), left, right)) is not NOT_FOLDED:
            return result
        if symbol == "+" and is_text(left) and is_text(right):
            return Row((self.binary("+", *map(self.code_points, (left, right))),), str)
        if symbol == "*" and (is_text(left) or is_text(right)):
            text, times = (left, right) if is_text(left) else (right, left)
            return Row((self.combine("*", self.code_points(text), times),), str)
        if is_numpy(left) or is_numpy(right):
            return self.in_numpy(self.binary, symbol, left, right)
        if not (is_number(left) and is_number(right)):
            return self.combine(symbol, left, right)
        if name == "truediv" or (name in REAL_OPS and (is_real(left) or is_real(right))):
            return self.real_arithmetic(name, left, right)
        x, y = self.number(left), self.number(right)
        if name == "matmul":
            raise self.fail()
        if name == "pow":
            return self.call(prelude.power, self.word(x), self.word(y))
        kind = Kind.INT
        if name in ("and", "or", "xor") and Kind.BOOL in (one := self.kind(left)):
            other = self.kind(right)
            kind = Kind.BOOL if one is other is Kind.BOOL else kind | other & Kind.BOOL
        return Word(self.arithmetic(name, x, y), kind)

    def overloaded(self, cls: type, name: str, left: Value, right: Value) -> Value:
        """An operator that a record's class defines, as a vector's does."""
        other = right.cls if type(right) is Row else type(right)
        plain = not (overrides(cls, f"__i{name}__") or overrides(other, f"__r{name}__"))
        result = self.call(getattr(cls, f"__{name}__"), left, right) if plain else NotImplemented
        if result is NotImplemented or type(result) is Either:
            raise Refusal(f"needs more than {cls.__name__}.__{name}__ for one operator")
        return result

    def in_numpy(self, operation: Callable[..., Value], symbol: str, *operands: Value) -> Value:
        """An operator on NumPy's numbers, where it does what it would on Python's."""
        if not all(is_number(value) or is_atom(value) for value in operands):
            raise Refusal(f"applies {symbol} to {' and '.join(map(describe, operands))}")
        logical = symbol in ("&", "|", "^", *COMPARISONS)
        if not logical and all(Kind.BOOL in self.kind(value) for value in operands):
            raise Refusal(f"applies {symbol} to NumPy's bools (convert them with `bool`)")
        if symbol == "**" and any(map(is_real, operands)):
            raise Refusal("applies ** to NumPy's floats (convert them with `float`)")
        result = operation(symbol, *map(self.numpy_operand, operands))
        if not isinstance(result, Word):
            result = Word(self.emit("move", self.number(result)), self.kind(result))
        return Word(result.reg, result.kind | Kind.NUMPY)

    def numpy_operand(self, value: Value) -> Value:
        """As Python's number. NumPy raises on one beyond 64 bits, so no bit of it goes unseen."""
        if type(value) is int and value.bit_length() > 63:
            raise self.fail()
        if type(value) is not Word:
            return value
        return Word(self.emit("shr", value.reg, 0), value.kind & ~Kind.NUMPY)

    @by_cases
    def unary(self, symbol: str, value: Value) -> Value:
        if is_numpy(value):
            return self.in_numpy(self.unary, symbol, value)
        if as_row(value):  # whose class may define this, or else the operators used for it here
            raise Refusal(f"applies {symbol} to {describe(value)}")
        if symbol == "+":
            return value if is_real(value) else self.word(self.number(value))
        if symbol == "~":
            return self.binary("^", value, -1)
        has_signed_zero = is_real(value) and not self.kind(value) & Kind.WHOLE
        return self.binary("*", -1, value) if has_signed_zero else self.binary("-", 0, value)

    def combine(self, symbol: str, left: Value, right: Value) -> Value:
        one, other = self.sequence_type(left), self.sequence_type(right)
        if symbol == "+" and one is other in (list, tuple):
            first, second = tuple_items(left), tuple_items(right)
            if first is not None and second is not None:
                return make_tuple(first + second)
            if first == () and isinstance(right, Ref):
                return right
            return self.call(prelude.concatenate, one, left, right)
        if symbol == "*" and one in (list, tuple) and is_number(right):
            return self.call(prelude.repeat, one, left, self.word(self.number(right)))
        if symbol == "*" and other in (list, tuple) and is_number(left):
            return self.combine("*", right, left)
        if symbol in SET_OPERATORS and one in SETS and other in SETS:
            return self.call(SET_OPERATORS[symbol][0], left, right)
        if symbol in "+-" and is_counter(left) and is_counter(right):
            return self.call(tables.counter_sum, left, right, 1 if symbol == "+" else -1)
        if symbol == "|" and one is other is dict and not (is_counter(left) or is_counter(right)):
            return self.update("|", self.call(dict, left), right)
        raise Refusal(f"applies {symbol} to {describe(left)} and {describe(right)}")

    def update(self, symbol: str, left: Value, right: Value) -> Value:
        cls = self.sequence_type(left)
        if cls is list and symbol == "+":
            self.call(methods.list_extend, left, right)
        elif cls is set and symbol in SET_OPERATORS and self.sequence_type(right) in SETS:
            self.call(SET_OPERATORS[symbol][1], left, right)
        elif cls is dict and symbol == "|" and not is_counter(left):
            self.call(tables.dict_update, left, right)
        else:
            raise Refusal(f"applies {symbol}= to {describe(left)}")
        return left

    @by_cases
    def truth(self, value: Value) -> Value:
        if type(value) is bool or (type(value) is Word and value.kind is Kind.BOOL):
            return value
        if type(value) is Word:
            if is_real(value):
                return self.negation(self.test("feq", value.reg, 0))
            result = self.emit("ne", value.reg, 0)
            for empty in (FIRST_ATOM, FIRST_ATOM + 1) if value.kind & Kind.ATOM else ():
                result = self.emit("and", result, self.emit("ne", value.reg, empty))
            return Word(result, Kind.BOOL)
        if self.sequence_type(value) or type(value) in (Span, View) or is_built_text(value):
            return self.truth(self.length(value))
        if (result := self.fold(bool, value)) is not NOT_FOLDED:
            return result
        cls = value.cls if type(value) is Row else type(value)
        if (as_row(value) or is_plain_object(value)) and not {"__bool__", "__len__"} & {*dir(cls)}:
            return True
        raise Refusal(f"tests the truth of {describe(value)}")

    def negation(self, value: Value) -> Value:
        value = self.truth(value)
        return self.test("eq", value.reg, 0) if isinstance(value, Word) else not value

    @by_cases
    def compare(self, symbol: str, left: Value, right: Value) -> Value:
        name = COMPARISONS[symbol]
        if (result := self.fold(getattr(operator, name), left, right)) is not NOT_FOLDED:
            return result
        if is_numpy(left) or is_numpy(right):
            return self.in_numpy(self.compare, symbol, left, right)
        if name in ("eq", "ne"):
            equal = self.equal(left, right)
            return equal if name == "eq" else self.negation(equal)
        if name in ("gt", "ge"):
            left, right, name = right, left, name.replace("g", "l")
        if is_text(left) and is_text(right):
            left, right = self.code_points(left), self.code_points(right)
        if is_real(left) or is_real(right):
            return self.test(f"f{name}", self.real(left), self.real(right))
        if is_number(left) or is_number(right):
            return self.test(name, self.number(left), self.number(right))
        return self.precedes(name, left, right)

    def precedes(self, name: str, left: Value, right: Value) -> Value:
        first, second = tuple_items(left), tuple_items(right)
        if first is not None and second is not None and all(map(self.is_whole, first + second)):
            result = getattr(operator, name)(len(first), len(second))
            for one, other in reversed(list(zip(first, second, strict=False))):
                tied = self.binary("&", self.compare("==", one, other), result)
                result = self.binary("|", self.compare("<", one, other), tied)
            return result
        if self.sequence_type(left) is self.sequence_type(right) in (list, tuple):
            return self.call(prelude.precedes, left, right, name == "le")
        if self.sequence_type(left) in SETS and self.sequence_type(right) in SETS:
            return self.call(tables.is_subset, left, right, name == "le")
        raise Refusal(f"puts {describe(left)} and {describe(right)} in order")

    def is_whole(self, value: Value) -> bool:
        return is_number(value) and self.kind(value) in Kind.WHOLE

    def family(self, value: Value) -> type | None:
        """Values of different families are never equal. None where `==` does not compile."""
        if is_number(value) or is_atom(value):
            return None if Kind.CUSTOM in self.kind(value) else Word
        if cls := self.sequence_type(value):
            return set if cls in SETS else None if cls in (dict, Bag) else cls
        if row := as_row(value):
            return row.cls
        return Word if is_plain_object(value) and equals_only_itself(value) else None

    def equal(self, left: Value, right: Value) -> Value:
        left, right = self.facts.snapshot(left), self.facts.snapshot(right)
        one, other = self.family(left), self.family(right)
        if one is None or other is None:
            raise Refusal(f"compares {describe(left)} with {describe(right)}")
        if str in (one, other) and all(is_text(v) or type(v) is Word for v in (left, right)):
            return self.compare("==", self.code_points(left), self.code_points(right))
        if one is not other:
            return False
        if one is Word:
            return self.same_word(left, right)
        if one is set:
            return self.call(tables.same_members, left, right)
        first, second = as_row(left), as_row(right)
        if first is None or second is None:
            return self.call(prelude.same_items, left, right)
        result = len(first.items) == len(second.items)
        for pair in zip(first.items, second.items, strict=True) if result else ():
            result = self.binary("&", result, self.compare("==", *pair))
        return result

    def same_word(self, left: Value, right: Value) -> Value:
        if is_real(left) or is_real(right):
            numbers = is_number(left) and is_number(right)
            return numbers and self.test("feq", self.real(left), self.real(right))
        if Word not in (type(left), type(right)):
            return left is right  # not folded, so one is an object
        shape = self.common_shape(None, (left, right), None)
        return self.test("eq", *self.flatten(left, shape), *self.flatten(right, shape))

    @by_cases
    def identical(self, left: Value, right: Value) -> Value:
        """`is`, where it does not depend on how CPython stores values."""
        if left is ANYTHING or right is ANYTHING:
            raise Unreachable
        for one, other in (left, right), (right, left):
            if type(one) is Word and not one.kind & (Kind.WHOLE | Kind.REAL | Kind.TEXT):
                if type(other) is Word:
                    return self.same_word(one, other)
            elif (is_atom(one) and type(one) is not str) or is_plain_object(one):
                if type(other) is Word and as_row(one) is None:
                    return bool(other.kind & Kind.ATOM) and self.same_word(other, one)
                is_snapshot = type(other) is Row and other.cls is type(one)  # perhaps of this one
                if as_row(one) is None and type(other) is not Symbolic and not is_snapshot:
                    return other is one
            elif type(one) is bool and self.facts.shape(other) is Kind.BOOL:
                return self.compare("==", one, other)
        if callable(left) and not isinstance(right, Symbolic):
            return left is right
        raise Refusal("uses `is` on numbers, strings, records or containers")
