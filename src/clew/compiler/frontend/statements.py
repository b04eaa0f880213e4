"""The instructions of `del`, `import` and class patterns."""

from __future__ import annotations

import importlib
import sys
from dis import Instruction
from typing import Any

from clew.compiler.frontend.attributes import get_attribute
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.flow import cases
from clew.compiler.frontend.frames import Frame
from clew.compiler.frontend.opcodes import cell_of, op_store_deref, read_variable
from clew.compiler.frontend.scalars import as_int
from clew.compiler.values import UNBOUND, Either, Refusal, Value, Word, describe, make_tuple

HARMLESS = {"bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "operator"}
# A pattern such as `int(n)` binds the subject itself.
SELF_MATCHING = bool, bytes, dict, float, frozenset, int, list, set, str, tuple


def op_delete_fast(b: Builder, frame: Frame, op: Instruction) -> None:
    read_variable(b, (frame, op.argval), op.argval)
    del b.env[frame, op.argval]


def op_delete_deref(b: Builder, frame: Frame, op: Instruction) -> None:
    read_variable(b, cell_of(b, frame, op.argval), op.argval)
    frame.stack.append(UNBOUND)
    op_store_deref(b, frame, op)


def op_import_name(b: Builder, frame: Frame, op: Instruction) -> None:
    """Running a module is an effect, so it must be loaded already, or known to do nothing."""
    level, names = frame.pop(2)
    if level or not (op.argval in HARMLESS or sys.modules.get(op.argval)):
        raise Refusal("imports a module (import it at the top of the file)")
    frame.stack.append(importlib.import_module(op.argval if names else op.argval.split(".")[0]))


def op_import_from(b: Builder, frame: Frame, op: Instruction) -> None:
    frame.stack.append(get_attribute(b, frame.stack[-1], op.argval))


def op_match_class(b: Builder, frame: Frame, op: Instruction) -> None:
    """Push the attributes that the pattern names, or None."""
    subject, cls, keywords = frame.pop(3)
    if not isinstance(cls, type):
        raise Refusal(f"matches {describe(cls)} as a class")
    positional: Any = getattr(cls, "__match_args__", (None,) * issubclass(cls, SELF_MATCHING))
    if type(positional) is not tuple:
        raise b.fail()
    names = (*positional[: op.argval], *keywords)

    def attributes(value: Value) -> Value:
        if len({*names}) < op.argval + len(keywords):
            raise b.fail()
        return make_tuple(value if n is None else get_attribute(b, value, n) for n in names)

    def matched(value: Value) -> Value:
        if isinstance(value, Either):
            return cases(b, value, matched)
        if not isinstance(fits := b.call(isinstance, value, cls), Word):
            return attributes(value) if fits else None
        choice = Either(b.emit("move", as_int(b, fits)), [False, True])
        return cases(b, choice, lambda does_fit: attributes(value) if does_fit else None)

    frame.stack.append(matched(subject))
