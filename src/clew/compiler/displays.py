"""The instructions that build, index and unpack containers and strings."""

from __future__ import annotations

from collections import deque
from dis import Instruction
from functools import reduce

from clew.compiler import library, tables
from clew.compiler.flow import by_cases
from clew.compiler.frames import Frame
from clew.compiler.operators import NOT_FOLDED
from clew.compiler.unordered import Unordered
from clew.compiler.values import Either, Refusal, Span, Value, describe, make_tuple

FORMATS = "uses `!` or `:` in an f-string"


class Displays(Unordered):
    def op_binary_subscr(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.item(*frame.pop(2)))

    def op_binary_slice(self, frame: Frame, op: Instruction) -> None:
        sequence, start, stop = frame.pop(3)
        frame.stack.append(self.item(sequence, slice(start, stop)))

    def op_build_slice(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(slice(*frame.pop(op.argval)))

    def op_store_subscr(self, frame: Frame, op: Instruction) -> None:
        value, container, index = frame.pop(3)
        if isinstance(container, Either):
            self.each_option(container, lambda option: self.set_item(option, index, value))
        else:
            self.set_item(container, index, value)

    def op_store_slice(self, frame: Frame, op: Instruction) -> None:
        value, container, start, stop = frame.pop(4)
        self.set_item(container, slice(start, stop), value)

    def op_delete_subscr(self, frame: Frame, op: Instruction) -> None:
        self.delete_item(*frame.pop(2))

    def op_build_tuple(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(make_tuple(frame.pop(op.argval)))

    def op_build_list(self, frame: Frame, op: Instruction) -> None:
        if op.positions in frame.listing.tuples:
            return self.op_build_tuple(frame, op)
        region, items = self.facts.region(self.site, list), tuple(frame.pop(op.argval))
        return frame.stack.append(self.build(region, items) if items else self.new(region, 8))

    def op_list_append(self, frame: Frame, op: Instruction) -> None:
        item = frame.stack.pop()
        if self.sequence_type(frame.stack[-op.argval]) is tuple:
            frame.stack[-op.argval] = self.binary("+", frame.stack[-op.argval], make_tuple([item]))
        else:
            self.add_to_list(frame.stack[-op.argval], item)

    def op_list_extend(self, frame: Frame, op: Instruction) -> None:
        items = frame.stack.pop()
        target = frame.stack[-op.argval]
        if self.sequence_type(target) is tuple:
            frame.stack[-op.argval] = self.binary("+", target, self.call(tuple, items))
        else:
            self.iterate(items, lambda item: self.add_to_list(target, item))

    def op_list_to_tuple(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.call(tuple, frame.stack.pop()))

    def op_unpack_sequence(self, frame: Frame, op: Instruction) -> None:
        frame.stack += reversed(self.unpack(frame.stack.pop(), op.argval))

    def op_unpack_ex(self, frame: Frame, op: Instruction) -> None:
        after, before = divmod(op.argval, 256)
        head, rest, tail = self.unpack(
            self.call(library.starred, frame.stack.pop(), before, after), 3
        )
        frame.stack += reversed([*self.unpack(head, before), rest, *self.unpack(tail, after)])

    def op_match_sequence(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.is_sequence(frame.stack[-1]))

    @by_cases
    def is_sequence(self, value: Value) -> bool:
        if self.sequence_type(value) in (list, tuple, deque) or type(value) in (range, Span):
            return True
        if self.family(value) is None:
            raise Refusal(f"matches {describe(value)} against a sequence")
        return False

    def op_get_len(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.length(frame.stack[-1]))

    def op_format_value(self, frame: Frame, op: Instruction) -> None:
        if op.arg:
            raise Refusal(FORMATS)
        text = self.fold(format, value := frame.stack.pop())
        frame.stack.append(self.call(str, value) if text is NOT_FOLDED else text)

    def op_build_string(self, frame: Frame, op: Instruction) -> None:
        parts = frame.pop(op.argval)
        frame.stack.append(reduce(lambda text, part: self.binary("+", text, part), parts))

    def op_build_set(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.call(tables.new_set, set, make_tuple(frame.pop(op.argval))))

    def op_set_add(self, frame: Frame, op: Instruction) -> None:
        item = frame.stack.pop()
        self.call(tables.include, frame.stack[-op.argval], item)

    def op_set_update(self, frame: Frame, op: Instruction) -> None:
        items = self.primitive_any_order(frame.stack.pop())
        target = frame.stack[-op.argval]
        self.iterate(items, lambda item: self.call(tables.include, target, item))

    def op_build_map(self, frame: Frame, op: Instruction) -> None:
        items = frame.pop(2 * op.argval)
        pairs = make_tuple(map(make_tuple, zip(items[::2], items[1::2], strict=True)))
        frame.stack.append(self.call(tables.new_dict, pairs))

    def op_build_const_key_map(self, frame: Frame, op: Instruction) -> None:
        *values, keys = frame.pop(op.argval + 1)
        frame.stack += [item for pair in zip(keys, values, strict=True) for item in pair]
        self.op_build_map(frame, op)

    def op_map_add(self, frame: Frame, op: Instruction) -> None:
        self.require_order(frame)
        key, value = frame.pop(2)
        self.call(tables.put, frame.stack[-op.argval], key, value)

    def op_dict_update(self, frame: Frame, op: Instruction) -> None:
        self.require_order(frame)
        entries = self.call(self.attribute(frame.stack.pop(), "items"))
        self.call(tables.put_all, frame.stack[-op.argval], entries)
