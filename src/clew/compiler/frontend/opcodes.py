"""What each instruction of CPython 3.11 to 3.15 does. Any other is refused.

The function `op_<name>`, here or in `displays` or `statements`, returns False unless the next
instruction follows.
"""

from __future__ import annotations

import sys
from dis import Instruction
from typing import Any

from clew.compiler.frontend.attributes import get_attribute, set_attribute
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.containers import contains, get_item, set_item
from clew.compiler.frontend.displays import op_binary_subscr, op_list_to_tuple, pop_entries
from clew.compiler.frontend.flow import absent, by_cases, may_be_unset
from clew.compiler.frontend.frames import ITERATOR_SLOTS, Frame, jump, return_from
from clew.compiler.frontend.iteration import iterate
from clew.compiler.frontend.keywords import NO_KEYWORDS, Keywords, keywords_in, merged
from clew.compiler.frontend.listing import variables_of
from clew.compiler.frontend.objects import Parent
from clew.compiler.frontend.operators import (
    binary,
    compare,
    identical,
    negation,
    require_true,
    truth_of,
    unary,
)
from clew.compiler.frontend.unordered import before_yield
from clew.compiler.library import iterators
from clew.compiler.values import (
    UNBOUND,
    Cell,
    Closure,
    Refusal,
    Stream,
    Symbolic,
    Value,
    Word,
    tuple_items,
)

NULL = Symbolic()  # CPython's placeholder beside a function that is about to be called
ALIASES = {
    "LOAD_FAST_CHECK": "LOAD_FAST",
    "LOAD_FAST_BORROW": "LOAD_FAST",
    "LOAD_CLOSURE": "LOAD_FAST",
    "LOAD_FAST_LOAD_FAST": "LOAD_FAST",
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": "LOAD_FAST",
    "STORE_FAST_STORE_FAST": "STORE_FAST",
    "BUILD_CONST_KEY_MAP": "BUILD_MAP",
    "LOAD_METHOD": "LOAD_ATTR",
    "LOAD_SMALL_INT": "LOAD_CONST",
    "FORMAT_SIMPLE": "FORMAT_VALUE",
    "END_SEND": "POP_ITER",
    "JUMP_FORWARD": "JUMP",
    "JUMP_BACKWARD": "JUMP",
    "JUMP_BACKWARD_NO_INTERRUPT": "JUMP",
}
UNSUPPORTED = {
    "BEFORE_WITH": "uses `with`",
    "LOAD_SPECIAL": "uses `with`",
    "MATCH_MAPPING": "matches a mapping pattern",
}


# Jumps


def op_jump(b: Builder, frame: Frame, op: Instruction) -> bool:
    jump(b, frame, frame.listing.jumps[frame.at])
    return False


def op_branch(b: Builder, frame: Frame, op: Instruction) -> bool:
    """Any conditional jump. A constant condition is followed only one way."""
    name, value = op.opname, frame.stack.pop()
    holds = identical(b, value, None) if name.endswith("NONE") else truth_of(b, value)
    targets = [frame.listing.jumps[frame.at], frame.at + 1]
    stacks = [[*frame.stack, value] if name.endswith("OR_POP") else frame.stack, frame.stack]
    jumps_if = "FALSE" not in name and "NOT_NONE" not in name
    if not isinstance(holds, Word) and holds != jumps_if:
        return True
    edges = b.fork(holds.reg) if isinstance(holds, Word) else [b.here()]
    for truth, edge in zip([True, False] if edges[1:] else [holds], edges, strict=True):
        b.resume(edge)
        frame.stack = stacks[truth != jumps_if]
        jump(b, frame, targets[truth != jumps_if])
    return False


def op_get_iter(b: Builder, frame: Frame, op: Instruction) -> bool:
    """The iterable stands for its iterator until `run_for` takes it."""
    if op.arg:  # as from 3.15
        return op_get_yield_from_iter(b, frame, op)
    items = frame.stack[-1]
    is_ordered = type(items) is Stream and not (items.any_order or frame.internal)
    if is_ordered and frame.listing.only_yields(frame.at + 1):
        delegate(b, frame)  # as `yield from`, so that a generator which recurs stays lazy
        frame.stack.append(())
    frame.stack += [NULL] * (ITERATOR_SLOTS - 1)
    return True


def op_pop_iter(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.pop(ITERATOR_SLOTS)


def leave_loop(b: Builder, frame: Frame) -> None:
    if sys.version_info < (3, 12):
        frame.stack.pop()
    else:
        frame.stack.append(NULL)


def op_end_for(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.pop(2 if sys.version_info < (3, 13) else 1)


def op_return_value(b: Builder, frame: Frame, op: Instruction) -> bool:
    return_from(b, frame, frame.stack.pop())
    return False


def op_return_const(b: Builder, frame: Frame, op: Instruction) -> bool:
    return_from(b, frame, op.argval)
    return False


def op_raise_varargs(b: Builder, frame: Frame, op: Instruction) -> None:
    raise b.fail()


def op_return_generator(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(None)


def op_yield_value(b: Builder, frame: Frame, op: Instruction) -> None:
    assert frame.on_yield
    before_yield(b, frame)
    line = b.line
    frame.on_yield(frame.stack.pop())
    b.line = line
    frame.stack.append(None)


def delegate(b: Builder, frame: Frame) -> None:
    """Yield all the items of what is on top of the stack."""
    assert frame.on_yield
    before_yield(b, frame)
    iterate(b, frame.stack.pop(), frame.on_yield)


def op_get_yield_from_iter(b: Builder, frame: Frame, op: Instruction) -> bool:
    after = frame.listing.jumps[frame.at + 2]  # where its SEND ends
    ends_send = frame.listing.instructions[after].opname == "END_SEND"
    if frame.listing.instructions[after + ends_send].opname != "POP_TOP":
        raise Refusal("uses the value of `yield from`")
    delegate(b, frame)
    frame.stack += [None] * (1 + ends_send * ITERATOR_SLOTS)
    jump(b, frame, after)
    return False


# The stack and variables


def op_pop_top(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.pop()


def op_push_null(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(NULL)


def op_copy(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(frame.stack[-op.argval])


def op_swap(b: Builder, frame: Frame, op: Instruction) -> None:
    stack = frame.stack
    stack[-1], stack[-op.argval] = stack[-op.argval], stack[-1]


def op_load_const(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(op.argval)


def op_load_common_constant(b: Builder, frame: Frame, op: Instruction) -> None:
    """From 3.14, code asks whether `any` is the builtin, to take a shortcut. Say no."""
    literal = sys.version_info >= (3, 15) and not callable(op.argval)
    frame.stack.append(op.argval if literal else object())


def read_variable(b: Builder, key: Any, name: str) -> Value:
    value = b.env[key] if key in b.env else absent(key)
    if value is UNBOUND:
        raise Refusal(f"reads {name}, which may be unset here, or holds one iterator or another")
    if may_be_unset(value):
        require_true(b, value.items[0])
        value = b.env[key] = value.items[1]
    return value


def load_variable(b: Builder, frame: Frame, name: str) -> None:
    # From 3.12 on, a comprehension's variable may hide a cell of the same name.
    is_cell = name in frame.cells and b.env.get((frame, name), UNBOUND) is UNBOUND
    frame.stack.append(frame.cells[name] if is_cell else read_variable(b, (frame, name), name))


def op_load_fast(b: Builder, frame: Frame, op: Instruction) -> None:
    for name in variables_of(op):
        load_variable(b, frame, name)


def op_load_fast_and_clear(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(b.env.pop((frame, op.argval), UNBOUND))


def op_store_fast(b: Builder, frame: Frame, op: Instruction) -> None:
    for name in variables_of(op):
        b.env[frame, name] = frame.stack.pop()


def op_store_fast_load_fast(b: Builder, frame: Frame, op: Instruction) -> None:
    b.env[frame, op.argval[0]] = frame.stack.pop()
    load_variable(b, frame, op.argval[1])


def op_make_cell(b: Builder, frame: Frame, op: Instruction) -> None:
    cell = Cell((frame.label, op.argval))
    b.env[cell] = b.env.get((frame, op.argval), UNBOUND)
    b.env[frame, op.argval] = cell


def cell_of(b: Builder, frame: Frame, name: str) -> Any:
    return b.env.get((frame, name)) or frame.cells[name]


def op_load_deref(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(contents_of(b, cell_of(b, frame, op.argval), op.argval))


def contents_of(b: Builder, cell: Any, name: str) -> Value:
    if isinstance(cell, Cell):
        return read_variable(b, cell, name)
    box = b.box_for(cell, name)
    return get_item(b, box, 0) if box else b.evaluate(getattr, cell, "cell_contents")


def op_store_deref(b: Builder, frame: Frame, op: Instruction) -> None:
    cell = cell_of(b, frame, op.argval)
    if isinstance(cell, Cell):
        b.env[cell] = frame.stack.pop()
        b.shared_writes += op.argval in frame.cells
    elif box := b.box_for(cell, op.argval, assigning=True):
        set_item(b, box, 0, frame.stack.pop())
    else:
        raise Refusal(f"assigns {op.argval}, which lives outside the problem")


def push_callable(b: Builder, frame: Frame, value: Value, with_null: Any) -> None:
    pair = [NULL, value] if sys.version_info < (3, 13) else [value, NULL]
    frame.stack += pair if with_null else [value]


def op_load_global(b: Builder, frame: Frame, op: Instruction) -> None:
    box = b.box_for(frame.globals, op.argval)
    value = get_item(b, box, 0) if box else frame.load_global(op.argval)
    push_callable(b, frame, value, (op.arg or 0) & 1)


def op_store_global(b: Builder, frame: Frame, op: Instruction) -> None:
    if not (box := b.box_for(frame.globals, op.argval, assigning=True)):
        raise Refusal("assigns a global")
    set_item(b, box, 0, frame.stack.pop())


def op_load_attr(b: Builder, frame: Frame, op: Instruction) -> None:
    method = op.opname == "LOAD_METHOD" or (sys.version_info >= (3, 12) and (op.arg or 0) & 1)
    push_callable(b, frame, get_attribute(b, frame.stack.pop(), op.argval), method)


def op_load_super_attr(b: Builder, frame: Frame, op: Instruction) -> None:
    parent = call_from(b, frame, *frame.pop(3))
    push_callable(b, frame, get_attribute(b, parent, op.argval), (op.arg or 0) & 1)


def op_store_attr(b: Builder, frame: Frame, op: Instruction) -> None:
    value, owner = frame.pop(2)
    set_attribute(b, owner, op.argval, value)


# Operators


def op_binary_op(b: Builder, frame: Frame, op: Instruction) -> None:
    if op.argrepr == "[]":
        return op_binary_subscr(b, frame, op)
    return frame.stack.append(binary(b, op.argrepr, *frame.pop(2)))


def op_unary_negative(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(unary(b, "-", frame.stack.pop()))


def op_unary_positive(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(unary(b, "+", frame.stack.pop()))


def op_unary_invert(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(unary(b, "~", frame.stack.pop()))


def op_unary_not(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(negation(b, frame.stack.pop()))


def op_to_bool(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(truth_of(b, frame.stack.pop()))


def op_compare_op(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(compare(b, op.argval, *frame.pop(2)))


def op_is_op(b: Builder, frame: Frame, op: Instruction) -> None:
    result = identical(b, *frame.pop(2))
    frame.stack.append(negation(b, result) if op.arg else result)


def op_contains_op(b: Builder, frame: Frame, op: Instruction) -> None:
    item, container = frame.pop(2)
    result = contains(b, container, item)
    frame.stack.append(negation(b, result) if op.arg else result)


def op_call_intrinsic_1(b: Builder, frame: Frame, op: Instruction) -> None:
    if op.argrepr not in ("INTRINSIC_UNARY_POSITIVE", "INTRINSIC_LIST_TO_TUPLE"):
        raise Refusal(f"uses syntax that does not compile ({op.argrepr})")
    (op_unary_positive if "POSITIVE" in op.argrepr else op_list_to_tuple)(b, frame, op)


# Functions


def op_make_function(b: Builder, frame: Frame, op: Instruction) -> None:
    function = Closure(frame.stack.pop(), frame.globals)
    for flag in (8, 4, 2, 1):
        if (op.arg or 0) & flag:
            equip(b, function, flag, frame.stack.pop())
    frame.stack.append(function)


def op_set_function_attribute(b: Builder, frame: Frame, op: Instruction) -> None:
    value, function = frame.pop(2)
    equip(b, function, op.arg or 0, value)
    frame.stack.append(function)


def equip(b: Builder, function: Closure, flag: int, value: Value) -> None:
    if flag == 1:
        function.defaults = value
    elif flag == 8:
        function.cells = tuple_items(value) or ()


def op_kw_names(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.keyword_names = frame.code.co_consts[op.arg or 0]


def op_call_kw(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.keyword_names = frame.stack.pop()
    op_call(b, frame, op)


def op_call(b: Builder, frame: Frame, op: Instruction) -> None:
    names, frame.keyword_names = frame.keyword_names, ()
    keywords = dict(zip(names, frame.pop(len(names)), strict=True))
    values = [value for value in frame.pop(op.argval + 2 - len(names)) if value is not NULL]
    frame.stack.append(call_from(b, frame, *values, **keywords))


def op_build_keywords(b: Builder, frame: Frame, op: Instruction) -> None:
    """Stands for an instruction that builds a dict, where that is a call's keywords."""
    frame.stack.append(Keywords(dict(pop_entries(frame, op))))


def op_dict_merge(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(merged(b, *frame.pop(2)))


def op_call_function_ex(b: Builder, frame: Frame, op: Instruction) -> None:
    count = 4 if sys.version_info >= (3, 14) else 3 + (op.arg or 0)
    function, args, *keywords = (value for value in frame.pop(count) if value is not NULL)
    frame.stack.append(call_with(b, function, args, keywords_in(b, *keywords or [NO_KEYWORDS])))


@by_cases
def call_with(b: Builder, function: Value, args: Value, keywords: dict[str, Value]) -> Value:
    """`function(*args, **keywords)`"""
    if (items := tuple_items(args := b.call(tuple, args))) is None:
        if function is print:
            return b.output(args, keywords)
        if isinstance(function, Symbolic) or function not in iterators.OF_ANY_NUMBER or keywords:
            raise Refusal("unpacks arguments of unknown number")
        return b.call(iterators.OF_ANY_NUMBER[function], args)
    return b.call(function, *items, **keywords)


def call_from(
    b: Builder, frame: Frame, function: Value, /, *args: Value, **keywords: Value
) -> Value:
    """A call, which needs the frame only if it is to `super`."""
    if function is not super:
        return b.call(function, *args, **keywords)
    if not args:
        owner = b.env[frame, frame.code.co_varnames[0]]
        owner = contents_of(b, owner, "self") if isinstance(owner, Cell) else owner
        args = contents_of(b, frame.cells["__class__"], "__class__"), owner
    if any(isinstance(arg, Symbolic) for arg in args):
        return Parent(*args)
    return b.evaluate(super, *args)
