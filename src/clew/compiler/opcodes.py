"""What each instruction of CPython 3.11 to 3.15 does. Any other is refused."""

from __future__ import annotations

import sys
from dis import Instruction
from typing import Any

from clew.compiler import library
from clew.compiler.displays import FORMATS, Displays
from clew.compiler.flow import by_cases
from clew.compiler.frames import ITERATOR_SLOTS, Frame
from clew.compiler.values import (
    UNBOUND,
    Cell,
    Closure,
    Refusal,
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
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": "LOAD_FAST_LOAD_FAST",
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
    "MATCH_CLASS": "matches a class pattern",
    "MATCH_MAPPING": "matches a mapping pattern",
    "DELETE_FAST": "deletes a variable",
    "DICT_MERGE": "passes **keywords",
    "CONVERT_VALUE": FORMATS,
    "FORMAT_WITH_SPEC": FORMATS,
    "IMPORT_NAME": "imports a module",
    "STORE_GLOBAL": "assigns a global",
}


class Translator(Displays):
    """A method `op_<name>` returns False if the next instruction does not follow it."""

    def execute(self, frame: Frame, instruction: Instruction) -> bool:
        name = ALIASES.get(instruction.opname, instruction.opname)
        if "JUMP" in name and "_IF_" in name:
            return self.branch(frame, name)
        handler = getattr(self, f"op_{name.lower()}", None)
        if handler is None:
            raise Refusal(UNSUPPORTED.get(name, f"uses syntax that does not compile ({name})"))
        try:
            return handler(frame, instruction) is not False
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
            # A gap in the compiler must not end a search that the interpreter can finish.
            raise Refusal(f"trips the compiler ({error!r})") from error

    # Jumps

    def op_jump(self, frame: Frame, op: Instruction) -> bool:
        self.jump(frame, frame.listing.jumps[frame.at])
        return False

    def branch(self, frame: Frame, name: str) -> bool:
        value = frame.stack.pop()
        holds = self.identical(value, None) if name.endswith("NONE") else self.truth(value)
        targets = [frame.listing.jumps[frame.at], frame.at + 1]
        stacks = [[*frame.stack, value] if name.endswith("OR_POP") else frame.stack, frame.stack]
        jumps_if = "FALSE" not in name and "NOT_NONE" not in name
        edges = self.fork(holds.reg) if isinstance(holds, Word) else [self.here()]
        for truth, edge in zip([True, False] if edges[1:] else [holds], edges, strict=True):
            self.resume(edge)
            frame.stack = stacks[truth != jumps_if]
            self.jump(frame, targets[truth != jumps_if])
        return False

    def op_get_iter(self, frame: Frame, op: Instruction) -> bool:
        """The iterable stands for its iterator until `run_for` takes it."""
        if op.arg:  # as from 3.15
            return self.op_get_yield_from_iter(frame, op)
        frame.stack += [NULL] * (ITERATOR_SLOTS - 1)
        return True

    def op_pop_iter(self, frame: Frame, op: Instruction) -> None:
        frame.pop(ITERATOR_SLOTS)

    def leave_loop(self, frame: Frame) -> None:
        if sys.version_info < (3, 12):
            frame.stack.pop()
        else:
            frame.stack.append(NULL)

    def op_end_for(self, frame: Frame, op: Instruction) -> None:
        frame.pop(2 if sys.version_info < (3, 13) else 1)

    def op_return_value(self, frame: Frame, op: Instruction) -> bool:
        self.finish(frame, frame.stack.pop())
        return False

    def op_return_const(self, frame: Frame, op: Instruction) -> bool:
        self.finish(frame, op.argval)
        return False

    def op_raise_varargs(self, frame: Frame, op: Instruction) -> None:
        raise self.fail()

    def op_return_generator(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(None)

    def op_yield_value(self, frame: Frame, op: Instruction) -> None:
        assert frame.on_yield
        self.before_yield(frame)
        line = self.line
        frame.on_yield(frame.stack.pop())
        self.line = line
        frame.stack.append(None)

    def op_get_yield_from_iter(self, frame: Frame, op: Instruction) -> bool:
        assert frame.on_yield
        self.before_yield(frame)
        after = frame.listing.jumps[frame.at + 2]  # where its SEND ends
        ends_send = frame.listing.instructions[after].opname == "END_SEND"
        if frame.listing.instructions[after + ends_send].opname != "POP_TOP":
            raise Refusal("uses the value of `yield from`")
        self.iterate(frame.stack.pop(), frame.on_yield)
        frame.stack += [None] * (1 + ends_send * ITERATOR_SLOTS)
        self.jump(frame, after)
        return False

    # The stack and variables

    def op_pop_top(self, frame: Frame, op: Instruction) -> None:
        frame.stack.pop()

    def op_push_null(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(NULL)

    def op_copy(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(frame.stack[-op.argval])

    def op_swap(self, frame: Frame, op: Instruction) -> None:
        stack = frame.stack
        stack[-1], stack[-op.argval] = stack[-op.argval], stack[-1]

    def op_load_const(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(op.argval)

    def op_load_common_constant(self, frame: Frame, op: Instruction) -> None:
        """From 3.14, code asks whether `any` is the builtin, to take a shortcut. Say no."""
        literal = sys.version_info >= (3, 15) and not callable(op.argval)
        frame.stack.append(op.argval if literal else object())

    def variable(self, key: Any, name: str) -> Value:
        if self.env.get(key, UNBOUND) is UNBOUND:
            raise Refusal(f"reads {name}, which may be unset or changes its type in a loop")
        return self.env[key]

    def load(self, frame: Frame, name: str) -> None:
        # From 3.12 on, a comprehension's variable may hide a cell of the same name.
        is_cell = name in frame.cells and self.env.get((frame, name), UNBOUND) is UNBOUND
        frame.stack.append(frame.cells[name] if is_cell else self.variable((frame, name), name))

    def op_load_fast(self, frame: Frame, op: Instruction) -> None:
        self.load(frame, op.argval)

    def op_load_fast_load_fast(self, frame: Frame, op: Instruction) -> None:
        for name in op.argval:
            self.load(frame, name)

    def op_load_fast_and_clear(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.env.pop((frame, op.argval), UNBOUND))

    def op_store_fast(self, frame: Frame, op: Instruction) -> None:
        self.env[frame, op.argval] = frame.stack.pop()

    def op_store_fast_store_fast(self, frame: Frame, op: Instruction) -> None:
        for name in op.argval:
            self.env[frame, name] = frame.stack.pop()

    def op_store_fast_load_fast(self, frame: Frame, op: Instruction) -> None:
        self.env[frame, op.argval[0]] = frame.stack.pop()
        self.load(frame, op.argval[1])

    def op_make_cell(self, frame: Frame, op: Instruction) -> None:
        cell = Cell((frame.label, op.argval))
        self.env[cell] = self.env.get((frame, op.argval), UNBOUND)
        self.env[frame, op.argval] = cell

    def cell(self, frame: Frame, name: str) -> Any:
        return self.env.get((frame, name)) or frame.cells[name]

    def op_load_deref(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.contents(self.cell(frame, op.argval), op.argval))

    def contents(self, cell: Any, name: str) -> Value:
        if isinstance(cell, Cell):
            return self.variable(cell, name)
        return self.evaluate(getattr, cell, "cell_contents")

    def op_store_deref(self, frame: Frame, op: Instruction) -> None:
        cell = self.cell(frame, op.argval)
        if not isinstance(cell, Cell):
            raise Refusal(f"assigns {op.argval}, which lives outside the problem")
        self.env[cell] = frame.stack.pop()
        self.shared_writes += op.argval in frame.cells

    def push_callable(self, frame: Frame, value: Value, with_null: Any) -> None:
        pair = [NULL, value] if sys.version_info < (3, 13) else [value, NULL]
        frame.stack += pair if with_null else [value]

    def op_load_global(self, frame: Frame, op: Instruction) -> None:
        self.push_callable(frame, frame.load_global(op.argval), (op.arg or 0) & 1)

    def op_load_attr(self, frame: Frame, op: Instruction) -> None:
        method = op.opname == "LOAD_METHOD" or (sys.version_info >= (3, 12) and (op.arg or 0) & 1)
        self.push_callable(frame, self.attribute(frame.stack.pop(), op.argval), method)

    op_load_method = op_load_attr

    def op_load_super_attr(self, frame: Frame, op: Instruction) -> None:
        parent = self.call_from(frame, *frame.pop(3))
        self.push_callable(frame, self.attribute(parent, op.argval), (op.arg or 0) & 1)

    def op_store_attr(self, frame: Frame, op: Instruction) -> None:
        value, owner = frame.pop(2)
        self.set_attribute(owner, op.argval, value)

    # Operators

    def op_binary_op(self, frame: Frame, op: Instruction) -> None:
        if op.argrepr == "[]":
            return self.op_binary_subscr(frame, op)
        return frame.stack.append(self.binary(op.argrepr, *frame.pop(2)))

    def op_unary_negative(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.unary("-", frame.stack.pop()))

    def op_unary_positive(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.unary("+", frame.stack.pop()))

    def op_unary_invert(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.unary("~", frame.stack.pop()))

    def op_unary_not(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.negation(frame.stack.pop()))

    def op_to_bool(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.truth(frame.stack.pop()))

    def op_compare_op(self, frame: Frame, op: Instruction) -> None:
        frame.stack.append(self.compare(op.argval, *frame.pop(2)))

    def op_is_op(self, frame: Frame, op: Instruction) -> None:
        result = self.identical(*frame.pop(2))
        frame.stack.append(self.negation(result) if op.arg else result)

    def op_contains_op(self, frame: Frame, op: Instruction) -> None:
        item, container = frame.pop(2)
        result = self.contains(container, item)
        frame.stack.append(self.negation(result) if op.arg else result)

    def op_call_intrinsic_1(self, frame: Frame, op: Instruction) -> None:
        if op.argrepr not in ("INTRINSIC_UNARY_POSITIVE", "INTRINSIC_LIST_TO_TUPLE"):
            raise Refusal(f"uses syntax that does not compile ({op.argrepr})")
        getattr(self, op.argrepr.replace("INTRINSIC", "op").lower())(frame, op)

    # Functions

    def op_make_function(self, frame: Frame, op: Instruction) -> None:
        function = Closure(frame.stack.pop(), frame.globals)
        for flag in (8, 4, 2, 1):
            if (op.arg or 0) & flag:
                self.equip(function, flag, frame.stack.pop())
        frame.stack.append(function)

    def op_set_function_attribute(self, frame: Frame, op: Instruction) -> None:
        value, function = frame.pop(2)
        self.equip(function, op.arg or 0, value)
        frame.stack.append(function)

    def equip(self, function: Closure, flag: int, value: Value) -> None:
        if flag == 1:
            function.defaults = value
        elif flag == 8:
            function.cells = tuple_items(value) or ()

    def op_kw_names(self, frame: Frame, op: Instruction) -> None:
        frame.keyword_names = frame.code.co_consts[op.arg or 0]

    def op_call_kw(self, frame: Frame, op: Instruction) -> None:
        frame.keyword_names = frame.stack.pop()
        self.op_call(frame, op)

    def op_call(self, frame: Frame, op: Instruction) -> None:
        names, frame.keyword_names = frame.keyword_names, ()
        keywords = dict(zip(names, frame.pop(len(names)), strict=True))
        values = [value for value in frame.pop(op.argval + 2 - len(names)) if value is not NULL]
        frame.stack.append(self.call_from(frame, *values, **keywords))

    def op_call_function_ex(self, frame: Frame, op: Instruction) -> None:
        count = 4 if sys.version_info >= (3, 14) else 3 + (op.arg or 0)
        function, args, *keywords = (value for value in frame.pop(count) if value is not NULL)
        if keywords:
            raise Refusal("passes **keywords")
        frame.stack.append(self.call_with(function, args))

    @by_cases
    def call_with(self, function: Value, args: Value) -> Value:
        if (items := tuple_items(args := self.call(tuple, args))) is None:
            if function is not zip:
                raise Refusal("unpacks arguments of unknown number")
            return self.call(library.transposed, args)
        return self.call(function, *items)

    def call_from(self, frame: Frame, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if function is not super:
            return self.call(function, *args, **keywords)
        if not args:
            owner = self.env[frame, frame.code.co_varnames[0]]
            owner = self.contents(owner, "self") if isinstance(owner, Cell) else owner
            args = self.contents(frame.cells["__class__"], "__class__"), owner
        if any(isinstance(arg, Symbolic) for arg in args):
            raise Refusal("calls super in a record's method")
        return self.evaluate(super, *args)
