"""Python's operators, on numbers and sequences."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from types import FunctionType

from clew.compiler.frontend.arrays import as_strided, compare_cells, is_array
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import (
    IMMUTABLE,
    NOT_FOLDED,
    fold,
    is_unchanged,
    sequence_type,
)
from clew.compiler.frontend.flow import by_cases, common_shape
from clew.compiler.frontend.memory import as_ref, flatten, read_header, region_of, spelling_of
from clew.compiler.frontend.objects import heap_class, operate, special
from clew.compiler.frontend.registry import handles
from clew.compiler.frontend.scalars import (
    LONGEST_SHIFT,
    REAL_OPS,
    arithmetic,
    as_float,
    as_int,
    as_value,
    emit_test,
    kind_of,
    real_arithmetic,
)
from clew.compiler.ir import Fault
from clew.compiler.library import complexes, dicts, methods, prelude, primitives, rationals, sets
from clew.compiler.shapes import FIRST_ATOM, LENGTH, is_union, regions
from clew.compiler.values import (
    ANYTHING,
    SEQUENCES,
    SETS,
    STORED,
    Bag,
    Closure,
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
    is_complex,
    is_counter,
    is_fraction,
    is_int_member,
    is_number,
    is_numpy,
    is_plain_object,
    is_real,
    is_text,
    make_tuple,
    may_be_text,
    row_class,
    tuple_items,
    unwrapped,
)

ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "**": "pow", "/": "truediv",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift", "@": "matmul",
}  # fmt: skip
COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">": "gt", ">=": "ge"}
UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
REFLECTED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
SET_OPERATORS = {
    "|": (sets.set_union, sets.set_update),
    "&": (sets.set_intersection, sets.set_intersection_update),
    "-": (sets.set_difference, sets.set_difference_update),
    "^": (sets.set_symmetric_difference, sets.set_symmetric_difference_update),
}  # with the forms that work in place


@by_cases
def binary(b: Builder, symbol: str, left: Value, right: Value) -> Value:
    """`left + right`, `left += right` and the like."""
    in_place, symbol = symbol.endswith("="), symbol.removesuffix("=")
    name = ARITHMETIC[symbol]
    if not (is_plain(left) and is_plain(right)):
        if in_place and sequence_type(left) in (list, set, dict):
            return update_in_place(b, symbol, left, right)
        own = special(b, left, f"__i{name}__") if in_place else None
        result = b.call(own, right) if own else NotImplemented
        if result is NotImplemented:
            result = operate(b, f"__{name}__", f"__r{name}__", left, right)
        if result is not NotImplemented:
            return result
    if not is_text(left) or symbol != "%":
        left, right = unwrapped(left), unwrapped(right)
    if name in ("pow", "lshift") and type(right) is int and right >= LONGEST_SHIFT:
        raise b.fail()  # Python may never get here, and the number would take an age.
    if (result := fold(b, getattr(operator, f"__{name}__"), left, right)) is not NOT_FOLDED:
        return result
    if symbol == "+" and is_text(left) and is_text(right):
        return Row((binary(b, "+", *map(partial(spelling_of, b), (left, right))),), str)
    if symbol == "%" and is_text(left):
        return b.call(str.__mod__, left, right)
    if symbol == "*" and (is_text(left) or is_text(right)):
        text, times = (left, right) if is_text(left) else (right, left)
        return Row((combine(b, "*", spelling_of(b, text), times),), str)
    if is_numpy(left) or is_numpy(right):
        return in_numpy(b, partial(binary, b), symbol, left, right)
    if name in ("add", "sub", "mul") and are_complex(left, right):
        return b.call(getattr(complexes, name), left, right)
    if name in rationals.OPERATORS and has_fraction(b, left, right):
        return b.call(rationals.OPERATORS[name], left, right)
    if not (is_number(left) and is_number(right)):
        return combine(b, symbol, left, right)
    if name == "truediv" or (name in REAL_OPS and (is_real(left) or is_real(right))):
        return real_arithmetic(b, name, left, right)
    x, y = as_int(b, left), as_int(b, right)
    if name == "matmul":
        raise b.fail()
    if name == "pow":
        return b.call(prelude.power, as_value(x), as_value(y))
    kind = Kind.INT
    if name in ("and", "or", "xor") and Kind.BOOL in (one := kind_of(b, left)):
        other = kind_of(b, right)
        kind = Kind.BOOL if one is other is Kind.BOOL else kind | other & Kind.BOOL
    return Word(arithmetic(b, name, x, y), kind)


def are_complex(*operands: Value) -> bool:
    """Whether they are all numbers, and one is complex."""
    return any(map(is_complex, operands)) and all(is_complex(x) or is_number(x) for x in operands)


def has_fraction(b: Builder, left: Value, right: Value) -> bool:
    """Whether one is a fraction, and the other may be a number too."""
    other = right if is_fraction(left) else left if is_fraction(right) else None
    if is_number(other):
        return kind_of(b, other) not in Kind.ATOM
    return is_fraction(other) or is_complex(other)


def is_plain(value: Value) -> bool:
    """Whether it is a number that is sure to have no methods of the user's."""
    return type(value) is int or (type(value) is Word and value.kind is Kind.INT)


def in_numpy(b: Builder, operation: Callable[..., Value], symbol: str, *operands: Value) -> Value:
    """An operator on NumPy's numbers, where it does what it would on Python's."""
    if not all(is_number(value) or is_atom(value) for value in operands):
        raise Refusal(f"applies {symbol} to {' and '.join(map(describe, operands))}")
    logical = symbol in ("&", "|", "^", *COMPARISONS)
    if not logical and all(Kind.BOOL in kind_of(b, value) for value in operands):
        raise Refusal(f"applies {symbol} to NumPy's bools (convert them with `bool`)")
    if symbol == "**" and any(map(is_real, operands)):
        raise Refusal("applies ** to NumPy's floats (convert them with `float`)")
    result = operation(symbol, *map(partial(numpy_operand, b), operands))
    if not isinstance(result, Word):
        result = Word(b.emit("move", as_int(b, result)), kind_of(b, result))
    return Word(result.reg, result.kind | Kind.NUMPY)


def numpy_operand(b: Builder, value: Value) -> Value:
    """As Python's number. NumPy raises on one beyond 64 bits, so no bit of it goes unseen."""
    if type(value) is int and value.bit_length() > 63:
        raise b.fail()
    if type(value) is not Word:
        return value
    return Word(b.emit("shr", value.reg, 0), value.kind & ~Kind.NUMPY)


@by_cases
def unary(b: Builder, symbol: str, value: Value) -> Value:
    """`-value`, `+value` or `~value`."""
    value = unwrapped(value)
    if is_fraction(value) and symbol != "~":
        return value if symbol == "+" else b.call(rationals.neg, value)
    if is_numpy(value):
        return in_numpy(b, partial(unary, b), symbol, value)
    if is_complex(value) and symbol != "~":
        return value if symbol == "+" else b.call(complexes.neg, value)
    if own := special(b, value, UNARY[symbol]):
        return b.call(own)
    if as_row(value) or heap_class(b, value):  # which may define the operators used for it here
        raise Refusal(f"applies {symbol} to {describe(value)}")
    if symbol == "+":
        return value if is_real(value) else as_value(as_int(b, value))
    if symbol == "~":
        return binary(b, "^", value, -1)
    has_signed_zero = is_real(value) and not kind_of(b, value) & Kind.WHOLE
    return binary(b, "*", -1, value) if has_signed_zero else binary(b, "-", 0, value)


def combine(b: Builder, symbol: str, left: Value, right: Value) -> Value:
    """An operator on containers."""
    one, other = sequence_type(left), sequence_type(right)
    if symbol == "+" and one is other in SEQUENCES:
        first, second = tuple_items(left), tuple_items(right)
        if first is not None and second is not None:
            return make_tuple(first + second)
        if first == () and isinstance(right, Ref):
            return right
        return b.call(prelude.concatenate, one, left, right)
    if symbol == "*" and one in SEQUENCES and is_number(right):
        return b.call(prelude.repeat, one, left, as_value(as_int(b, right)))
    if symbol == "*" and other in SEQUENCES and is_number(left):
        return combine(b, "*", right, left)
    if symbol in SET_OPERATORS and one in SETS and other in SETS:
        return b.call(SET_OPERATORS[symbol][0], left, right)
    if symbol in ("+", "-", "|", "&") and is_counter(left) and is_counter(right):
        return b.call(dicts.counter_operator, symbol, left, right)
    if symbol in SET_OPERATORS and (is_keys(left) or is_keys(right)):
        return b.call(sets.of_views, symbol, left, right)
    if symbol == "|" and one is other is dict and not (is_counter(left) or is_counter(right)):
        return update_in_place(b, "|", b.call(dicts.dict_copy, left), right)
    raise Refusal(f"applies {symbol} to {describe(left)} and {describe(right)}")


def is_keys(value: Value) -> bool:
    return type(value) is View and value.part == "keys"


def update_in_place(b: Builder, symbol: str, left: Value, right: Value) -> Value:
    """An operator such as `+=` that changes a list, set or dict."""
    cls = sequence_type(left)
    if cls is list and symbol == "+":
        b.call(methods.list_extend, left, right)
    elif cls is list and symbol == "*":
        b.call(methods.splice, left, None, None, combine(b, "*", left, right))
    elif is_counter(left) and is_counter(right) and symbol in "+-":
        b.call(dicts.counter_in_place, left, right, 1 if symbol == "+" else -1)
    elif cls is set and symbol in SET_OPERATORS and sequence_type(right) in SETS:
        b.call(SET_OPERATORS[symbol][1], left, right)
    elif cls is dict and symbol == "|" and not is_counter(left):
        b.call(dicts.dict_update, left, right)
    else:
        raise Refusal(f"applies {symbol}= to {describe(left)}")
    return left


@handles(len, folds=True)
@by_cases
def length_of(b: Builder, value: Value, /) -> Value:
    """`len(value)`"""
    if type(value) is Ref and value.region.type in STORED:
        return as_value(read_header(b, value, LENGTH))
    if own := special(b, value, "__len__"):
        length = as_value(as_int(b, b.call(own)))
        require_true(b, compare(b, ">=", length, 0))
        return length
    if heap_class(b, value):
        raise b.fail()
    if is_array(value):
        return as_strided(b, value).axes[0][0]
    if isinstance(value, Span):
        return b.call(prelude.range_length, *value.bounds)
    if (items := tuple_items(value)) is not None:
        return len(items)
    if type(value) in IMMUTABLE or is_unchanged(b, value):
        return b.evaluate(len, value)
    if may_be_text(value) or isinstance(value, View):
        return length_of(b, value.table if type(value) is View else spelling_of(b, value))
    return as_value(read_header(b, as_ref(b, value), LENGTH))


@by_cases
def truth_of(b: Builder, value: Value) -> Value:
    """`bool(value)`"""
    if type(value) is bool or (type(value) is Word and value.kind is Kind.BOOL):
        return value
    if type(value) is Word:
        if is_real(value):
            return negation(b, emit_test(b, "feq", value.reg, 0))
        result = b.emit("ne", value.reg, 0)
        for empty in (FIRST_ATOM, FIRST_ATOM + 1) if value.kind & Kind.ATOM else ():
            result = b.emit("and", result, b.emit("ne", value.reg, empty))
        return Word(result, Kind.BOOL)
    if is_complex(value) or is_fraction(value) or is_int_member(value):
        return compare(b, "!=", value, 0)
    if own := special(b, value, "__bool__"):
        if b.types.shape(result := b.call(own)) is not Kind.BOOL:
            raise Refusal(f"tests {describe(value)}, whose __bool__ may not return a bool")
        return result
    if special(b, value, "__len__"):
        return truth_of(b, length_of(b, value))
    if heap_class(b, value):
        return True
    if sequence_type(value) or type(value) in (Span, View) or is_built_text(value):
        return truth_of(b, length_of(b, value))
    if (result := fold(b, bool, value)) is not NOT_FOLDED:
        return result
    cls = row_class(value)
    if cls in (type, Closure, FunctionType):
        return True
    if (as_row(value) or is_plain_object(value)) and not {"__bool__", "__len__"} & {*dir(cls)}:
        return True
    raise Refusal(f"tests the truth of {describe(value)}")


def negation(b: Builder, value: Value) -> Value:
    value = truth_of(b, value)
    return emit_test(b, "eq", value.reg, 0) if isinstance(value, Word) else not value


@handles(primitives.require)
def require_true(b: Builder, condition: Value, fault: Fault = Fault.RAISES) -> None:
    b.check(as_int(b, truth_of(b, condition)), fault)


@by_cases
def compare(b: Builder, symbol: str, left: Value, right: Value) -> Value:
    """`left < right` and the like."""
    name = COMPARISONS[symbol]
    if is_plain(left) and is_plain(right) and Word in (type(left), type(right)):
        x, y = (right, left) if name[0] == "g" else (left, right)
        return emit_test(b, name.replace("g", "l"), as_int(b, x), as_int(b, y))
    if is_array(left) and is_number(right) and not kind_of(b, right) & Kind.ATOM:
        return compare_cells(b, getattr(operator, name), left, right)
    if (result := own_comparison(b, name, left, right)) is not NotImplemented:
        return result
    left, right = unwrapped(left), unwrapped(right)
    if has_fraction(b, left, right):
        left, right = tuple_items(b.call(rationals.comparable, left, right)) or ()
    if (result := fold(b, getattr(operator, name), left, right)) is not NOT_FOLDED:
        return result
    if is_numpy(left) or is_numpy(right):
        return in_numpy(b, partial(compare, b), symbol, left, right)
    if name in ("eq", "ne"):
        equal = equals(b, left, right)
        return equal if name == "eq" else negation(b, equal)
    if name in ("gt", "ge"):
        left, right, name = right, left, name.replace("g", "l")
    if is_text(left) and is_text(right):
        left, right = spelling_of(b, left), spelling_of(b, right)
    if is_real(left) or is_real(right):
        return emit_test(b, f"f{name}", as_float(b, left), as_float(b, right))
    if is_number(left) or is_number(right):
        return emit_test(b, name, as_int(b, left), as_int(b, right))
    return in_sequence(b, name, left, right)


def own_comparison(b: Builder, name: str, left: Value, right: Value) -> Value:
    """What the operands' classes make of a comparison, or NotImplemented."""
    if name in ("eq", "ne") and not any(is_object(b, one) for one in (left, right)):
        return NotImplemented  # which spares the `__eq__` that a dataclass was given
    result = operate(b, f"__{name}__", f"__{REFLECTED[name]}__", left, right)
    if result is NotImplemented and name == "ne":
        result = operate(b, "__eq__", "__eq__", left, right)
        result = result if result is NotImplemented else negation(b, result)
    may_be_one = heap_class(b, left) or (is_object(b, left) and is_object(b, right))
    if result is not NotImplemented and name in ("eq", "ne") and may_be_one:
        # Python's containers take an object to equal itself, without asking it.
        as_expected = compare(b, "==", truth_of(b, result), name == "eq")
        require_true(b, binary(b, "|", as_expected, negation(b, identical(b, left, right))))
    return result


def is_object(b: Builder, value: Value) -> bool:
    if type(value) is Word:
        return Kind.CUSTOM in value.kind
    return bool(heap_class(b, value)) or (is_plain_object(value) and not as_row(value, False))


def in_sequence(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`<` or `<=` on containers."""
    if type(left) is Ref and (region := left.region.find()) in regions(region.item):
        raise Refusal("compares containers whose values nest without end")
    first, second = tuple_items(left), tuple_items(right)
    if (
        first is not None
        and second is not None
        and all(is_whole(b, each) for each in first + second)
    ):
        result = getattr(operator, name)(len(first), len(second))
        for one, other in reversed(list(zip(first, second, strict=False))):
            tied = binary(b, "&", compare(b, "==", one, other), result)
            result = binary(b, "|", compare(b, "<", one, other), tied)
        return result
    if sequence_type(left) is sequence_type(right) in (list, tuple):
        return b.call(prelude.precedes, left, right, name == "le")
    if sequence_type(left) in SETS and sequence_type(right) in SETS:
        return b.call(sets.is_subset, left, right, name == "le")
    if is_counter(left) and is_counter(right):
        return b.call(dicts.is_submultiset, left, right, name == "le")
    raise Refusal(f"puts {describe(left)} and {describe(right)} in order")


def is_whole(b: Builder, value: Value) -> bool:
    return is_number(value) and kind_of(b, value) in Kind.WHOLE


def family_of(b: Builder, value: Value) -> type | None:
    """Values of different families are never equal. None where `==` does not compile."""
    if is_number(value) or is_atom(value):
        return None if Kind.CUSTOM in kind_of(b, value) else Word
    if cls := sequence_type(value):
        return set if cls in SETS else None if cls is Bag else cls
    if row := as_row(value):
        return row.cls
    return Word if is_plain_object(value) and equals_only_itself(value) else None


def equals(b: Builder, left: Value, right: Value) -> Value:
    """`left == right`"""
    if heap_class(b, left) or heap_class(b, right):
        return identical(b, left, right)
    if are_complex(left, right):
        return b.call(complexes.equal, left, right)
    if type(left) is type(right) is type:
        return left is right
    left, right = b.types.snapshot(left), b.types.snapshot(right)
    one, other = family_of(b, left), family_of(b, right)
    both_ordered = one is other is dict and may_keep_order(b, left) and may_keep_order(b, right)
    if one is None or other is None or both_ordered:
        raise Refusal(f"compares {describe(left)} with {describe(right)}")
    if str in (one, other) and all(is_text(v) or type(v) is Word for v in (left, right)):
        return compare(b, "==", spelling_of(b, left), spelling_of(b, right))
    if one is not other:
        return False
    if one is Word:
        return same_word(b, left, right)
    if one is dict:
        counters = is_counter(left) and is_counter(right)
        return b.call(dicts.same_counts if counters else dicts.same_entries, left, right)
    if one is set:
        return b.call(sets.same_members, left, right)
    first, second = as_row(left), as_row(right)
    if first is None or second is None:
        return b.call(prelude.same_items, left, right)
    result = len(first.items) == len(second.items)
    for pair in zip(first.items, second.items, strict=True) if result else ():
        result = binary(b, "&", result, compare(b, "==", *pair))
    return result


def may_keep_order(b: Builder, table: Value) -> bool:
    """Two OrderedDicts are equal only if their orders are."""
    return NotImplemented in region_of(b, table).factories


def same_word(b: Builder, left: Value, right: Value) -> Value:
    """`==` on values of one word each."""
    if is_real(left) or is_real(right):
        numbers = is_number(left) and is_number(right)
        return numbers and emit_test(b, "feq", as_float(b, left), as_float(b, right))
    if Word not in (type(left), type(right)):
        return left is right  # not folded, so one is an object
    shape = common_shape(b, None, (left, right), None)
    shape = kind_of(b, left) | kind_of(b, right) if is_union(shape) else shape  # as for 1 and True
    return emit_test(b, "eq", *flatten(b, left, shape), *flatten(b, right, shape))


@by_cases
def identical(b: Builder, left: Value, right: Value) -> Value:
    """`is`, where it does not depend on how CPython stores values."""
    if left is ANYTHING or right is ANYTHING:
        raise Unreachable
    if cls := heap_class(b, left) or heap_class(b, right):
        if not (cls is heap_class(b, left) is heap_class(b, right)):
            return False
        return emit_test(b, "eq", as_ref(b, left).address, as_ref(b, right).address)
    for one, other in (left, right), (right, left):
        if type(one) is Word and not one.kind & (Kind.WHOLE | Kind.REAL | Kind.TEXT):
            if type(other) is Word:
                return same_word(b, one, other)
        elif (is_atom(one) and type(one) is not str) or is_plain_object(one):
            if type(other) is Word and as_row(one) is None:
                return bool(other.kind & Kind.ATOM) and same_word(b, other, one)
            is_snapshot = type(other) is Row and other.cls is type(one)  # perhaps of this one
            if as_row(one) is None and type(other) is not Symbolic and not is_snapshot:
                return other is one
        elif (one is NotImplemented or type(one) is object) and type(other) is not Symbolic:
            return other is one
        elif type(one) is bool and is_number(other):
            if (kind := kind_of(b, other)) in Kind.BOOL | Kind.ATOM:
                return same_word(b, one, other)
            if Kind.BOOL not in kind:
                return False
        elif type(one) is bool and (sequence_type(other) or as_row(other) or is_text(other)):
            return False
        elif is_int_member(one) and (as_row(other) or is_number(other)):
            return row_class(one) is row_class(other) and compare(b, "==", one, other)
    is_shared = type(left) is int and -5 <= left <= 256  # CPython has one object for each of these.
    if (callable(left) or is_shared) and not isinstance(right, Symbolic):
        return left is right
    raise Refusal("uses `is` on numbers, strings, records or containers")
