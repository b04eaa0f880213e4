"""Follows the commonest exceptions into their `except` clauses. Any other is a fault.

Inside a `try`, an instruction is first asked whether it will raise. No exception object is made:
the stack has its class, in the slot where CPython saves the exception that was being handled.
"""

from __future__ import annotations

from dis import Instruction

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.containers import contains
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.frames import Frame, jump
from clew.compiler.frontend.memory import region_of
from clew.compiler.frontend.operators import is_whole, negation
from clew.compiler.frontend.scalars import kind_of
from clew.compiler.library import functions, prelude
from clew.compiler.values import (
    SEQUENCES,
    UNBOUND,
    Kind,
    Refusal,
    Unreachable,
    Value,
    Word,
    is_counter,
    is_fraction,
    is_number,
    is_text,
    tuple_items,
)

DIVISIONS = {"/", "//", "%"}
OPERATORS = {
    one.__code__ for one in functions.OPERATORS.values()
}  # which raise as they are written


def way_out(b: Builder, frame: Frame | None) -> list[Frame]:
    """The calls that an exception would pass through, up to one that has a handler for it."""
    frames = []
    while frame and not frame.on_yield and (not frame.internal or frame.code in OPERATORS):
        frames.append(frame)
        if frame.at in frame.listing.handlers:
            return frames
        if frame.listing.has_handlers or frame.unordered != len(b.unordered):
            break
        frame = frame.caller
    return []


def foresee(b: Builder, frame: Frame, op: Instruction) -> None:
    """Branch to a handler where a division or subscript is about to raise."""
    symbol = "[]" if op.opname == "BINARY_SUBSCR" else op.argrepr.removesuffix("=")
    if (symbol != "[]" and symbol not in DIVISIONS) or not (frames := way_out(b, frame)):
        return
    error, is_raised = (lookup_error if symbol == "[]" else division_error)(b, *frame.stack[-2:])
    if is_raised is False:
        return
    raising, going_on = b.fork(is_raised.reg) if type(is_raised) is Word else (b.here(), None)
    *left, catcher = frames
    b.resume(raising)
    b.env = {k: v for k, v in b.env.items() if type(k) is not tuple or k[0] not in left}
    stack, (at, depth) = catcher.stack, catcher.listing.handlers[catcher.at]
    catcher.stack = [*stack[:depth], error]
    jump(b, catcher, at)
    catcher.stack = stack
    if not going_on:
        raise Unreachable
    b.resume(going_on)


def division_error(b: Builder, left: Value, right: Value) -> tuple[type, Value]:
    @by_cases
    def is_raised(b: Builder, *operands: Value) -> Value:
        kinds = [kind_of(b, one) if is_number(one) else None for one in operands]
        plain = [kind is not None and kind in Kind.WHOLE | Kind.REAL for kind in kinds]
        if all(is_plain or is_fraction(one) for is_plain, one in zip(plain, operands, strict=True)):
            return negation(b, operands[1])
        return False

    return ZeroDivisionError, is_raised(b, left, right)


def lookup_error(b: Builder, container: Value, key: Value) -> tuple[type, Value]:
    cls = sequence_type(container)
    if cls is dict and type(key) is not slice and not is_counter(container):
        is_plain = region_of(b, container).factories.keys() <= {None}
        return KeyError, is_plain and negation(b, contains(b, container, key))
    is_sized = cls in SEQUENCES or (is_text(container) and type(container) is not Word)
    is_index = is_sized and is_whole(b, key)
    return IndexError, is_index and b.call(prelude.is_outside, container, key)


def op_push_exc_info(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(UNBOUND)


def op_check_exc_match(b: Builder, frame: Frame, op: Instruction) -> None:
    named = frame.stack.pop()
    classes = tuple_items(named) or (named,)
    if not all(type(cls) is type and issubclass(cls, BaseException) for cls in classes):
        raise Refusal("uses `except` on what may not be a class of exceptions")
    frame.stack.append(by_cases(lambda b, error: issubclass(error, classes))(b, frame.stack[-2]))


def op_pop_except(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.pop()
