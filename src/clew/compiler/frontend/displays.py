"""The instructions that build, index and unpack containers and strings."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dis import Instruction

from clew.compiler.frontend.attributes import get_attribute
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.containers import delete_item, get_item, set_item, unpack
from clew.compiler.frontend.flow import by_cases, each_option
from clew.compiler.frontend.formatting import joined
from clew.compiler.frontend.frames import Frame
from clew.compiler.frontend.iteration import iterate
from clew.compiler.frontend.memory import build_sequence, new_sequence
from clew.compiler.frontend.operators import binary, family_of, length_of
from clew.compiler.frontend.unordered import add_to_list, require_order
from clew.compiler.library import dicts, functions, primitives, sets
from clew.compiler.values import Either, Refusal, Span, Value, describe, make_tuple


def op_binary_subscr(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(get_item(b, *frame.pop(2)))


def op_binary_slice(b: Builder, frame: Frame, op: Instruction) -> None:
    sequence, start, stop = frame.pop(3)
    frame.stack.append(get_item(b, sequence, slice(start, stop)))


def op_build_slice(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(slice(*frame.pop(op.argval)))


def op_store_subscr(b: Builder, frame: Frame, op: Instruction) -> None:
    value, container, index = frame.pop(3)
    if isinstance(container, Either):
        each_option(b, container, lambda option: set_item(b, option, index, value))
    else:
        set_item(b, container, index, value)


def op_store_slice(b: Builder, frame: Frame, op: Instruction) -> None:
    value, container, start, stop = frame.pop(4)
    set_item(b, container, slice(start, stop), value)


def op_delete_subscr(b: Builder, frame: Frame, op: Instruction) -> None:
    delete_item(b, *frame.pop(2))


def op_build_tuple(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(make_tuple(frame.pop(op.argval)))


def op_build_list(b: Builder, frame: Frame, op: Instruction) -> None:
    if op.positions in frame.listing.tuples:
        return op_build_tuple(b, frame, op)
    region, items = b.types.region(b.site, list), tuple(frame.pop(op.argval))
    return frame.stack.append(
        build_sequence(b, region, items) if items else new_sequence(b, region, 8)
    )


def op_list_append(b: Builder, frame: Frame, op: Instruction) -> None:
    item = frame.stack.pop()
    if sequence_type(frame.stack[-op.argval]) is tuple:
        frame.stack[-op.argval] = binary(b, "+", frame.stack[-op.argval], make_tuple([item]))
    else:
        add_to_list(b, frame.stack[-op.argval], item)


def op_list_extend(b: Builder, frame: Frame, op: Instruction) -> None:
    items = frame.stack.pop()
    target = frame.stack[-op.argval]
    if sequence_type(target) is tuple:
        frame.stack[-op.argval] = binary(b, "+", target, b.call(tuple, items))
    else:
        iterate(b, items, lambda item: add_to_list(b, target, item))


def op_list_to_tuple(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(b.call(tuple, frame.stack.pop()))


def op_unpack_sequence(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack += reversed(unpack(b, frame.stack.pop(), op.argval))


def op_unpack_ex(b: Builder, frame: Frame, op: Instruction) -> None:
    after, before = divmod(op.argval, 256)
    head, rest, tail = unpack(b, b.call(functions.starred, frame.stack.pop(), before, after), 3)
    frame.stack += reversed([*unpack(b, head, before), rest, *unpack(b, tail, after)])


def op_match_sequence(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(is_sequence(b, frame.stack[-1]))


@by_cases
def is_sequence(b: Builder, value: Value) -> bool:
    if sequence_type(value) in (list, tuple, deque) or type(value) in (range, Span):
        return True
    if family_of(b, value) is None:
        raise Refusal(f"matches {describe(value)} against a sequence")
    return False


def op_get_len(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(length_of(b, frame.stack[-1]))


def op_format_value(b: Builder, frame: Frame, op: Instruction) -> None:
    """Up to 3.12, this one instruction also does the work of the next two."""
    spec = frame.stack.pop() if (op.arg or 0) & 4 else ""
    op_convert_value(b, frame, op)
    frame.stack.append(b.call(format, frame.stack.pop(), spec))


def op_convert_value(b: Builder, frame: Frame, op: Instruction) -> None:
    if conversion := (None, str, repr, ascii)[(op.arg or 0) & 3]:
        frame.stack.append(b.call(conversion, frame.stack.pop()))


def op_format_with_spec(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(b.call(format, *frame.pop(2)))


def op_build_string(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(joined(b, frame.pop(op.argval)))


def op_build_set(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(b.call(sets.new_set, set, make_tuple(frame.pop(op.argval))))


def op_set_add(b: Builder, frame: Frame, op: Instruction) -> None:
    item = frame.stack.pop()
    b.call(sets.include, frame.stack[-op.argval], item)


def op_set_update(b: Builder, frame: Frame, op: Instruction) -> None:
    items = frame.stack.pop()
    b.call(primitives.call_by_cases, sets.include_all, frame.stack[-op.argval], items)


def pop_entries(frame: Frame, op: Instruction) -> Iterator[tuple[Value, Value]]:
    """The keys and values of a dict that is being built."""
    if op.opname == "BUILD_CONST_KEY_MAP":
        *values, keys = frame.pop(op.argval + 1)
        return zip(keys, values, strict=True)
    items = frame.pop(2 * op.argval)
    return zip(items[::2], items[1::2], strict=True)


def op_build_map(b: Builder, frame: Frame, op: Instruction) -> None:
    pairs = make_tuple(map(make_tuple, pop_entries(frame, op)))
    frame.stack.append(b.call(dicts.new_dict, pairs))


def op_map_add(b: Builder, frame: Frame, op: Instruction) -> None:
    require_order(b, frame)
    key, value = frame.pop(2)
    b.call(dicts.put, frame.stack[-op.argval], key, value)


def op_dict_update(b: Builder, frame: Frame, op: Instruction) -> None:
    require_order(b, frame)
    entries = b.call(get_attribute(b, frame.stack.pop(), "items"))
    b.call(dicts.put_all, frame.stack[-op.argval], entries)
