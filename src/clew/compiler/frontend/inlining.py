"""Inlines a call by following its bytecode down every branch.

Bytecode is what Python really runs, and a function typed at a prompt has no other form.
"""

from __future__ import annotations

from contextlib import suppress
from dis import Instruction
from typing import Any

from clew.compiler.frontend import displays, opcodes, statements
from clew.compiler.frontend.arrays import numpy_scalar
from clew.compiler.frontend.builder import Builder, Edge
from clew.compiler.frontend.flow import join, write_loop
from clew.compiler.frontend.frames import (
    ITERATOR_SLOTS,
    RESULT,
    RETURNED,
    Frame,
    jump,
    spill,
    unspill,
)
from clew.compiler.frontend.opcodes import ALIASES, UNSUPPORTED, branch, leave_loop
from clew.compiler.frontend.unordered import for_each
from clew.compiler.values import Body, Closure, Refusal, Unreachable, Value
from clew.compiler.verify import is_strict

DEEPEST_CALL = 48
MAPS = "BUILD_MAP", "BUILD_CONST_KEY_MAP"
INSTRUCTIONS = {
    name.removeprefix("op_").upper(): handler
    for name, handler in (vars(opcodes) | vars(displays) | vars(statements)).items()
    if name.startswith("op_")
}


def enter_frame(
    b: Builder, function: Closure, variables: dict[str, Value], on_yield: Body | None
) -> Any:
    """Follow a function's whole body, and return its result."""
    if len(b.site) > DEEPEST_CALL:
        raise Refusal("nests its calls too deeply")
    site, line, piling, in_hook = b.site, b.line, b.piling, b.in_hook
    b.piling &= on_yield is not None  # Only a generator's loops add to the pile.
    frame = Frame(b, function, on_yield)
    b.env |= {(frame, name): value for name, value in variables.items()}
    frame.waiting[0].append(b.here())
    b.frames.append(frame)
    try:
        follow(b, frame, 0, RETURNED - 1)
        b.site = (*frame.site, id(frame.code))
        join(b, frame.waiting[RETURNED])
    except Refusal:
        line = b.line  # the message names where it happened
        raise
    finally:
        b.site, b.line, b.piling, b.in_hook = site, line, piling, in_hook
        b.callers = b.frames.pop().callers
    return b.env.pop((frame, RESULT))


def follow(b: Builder, frame: Frame, first: int, last: int) -> None:
    """Continue, in order, every edge that waits between two positions."""
    while ready := [at for at in frame.waiting if first <= at <= last]:
        at = min(ready)
        with suppress(Unreachable):
            locate(b, frame, at)
            join(b, frame.waiting.pop(at))
            if at not in frame.listing.loop_ends:
                run_straight(b, frame, at)
            elif any(at < other <= frame.listing.loop_ends[at] for other in frame.waiting):
                raise Refusal("jumps into the middle of a loop")
            elif frame.listing.instructions[at].opname == "FOR_ITER":
                run_for(b, frame, at)
            else:
                run_while(b, frame, at)


def locate(b: Builder, frame: Frame, at: int) -> None:
    """Note the site and line of an instruction."""
    frame.at, b.in_hook, b.callers = at, frame.in_hook, frame.callers
    b.site = (*frame.site, (id(frame.code), at))
    if not frame.internal:
        b.line = frame.listing.lines[at] or b.line


def run_straight(b: Builder, frame: Frame, at: int) -> None:
    """Follow instructions up to the next jump or label."""
    unspill(b, frame)
    if frame.listing.only_raises(at):
        locate(b, frame, at)
        raise b.fail()
    while True:
        locate(b, frame, at)
        b.spend()
        if frame.stack and type(frame.stack[-1]).__module__ == "numpy":
            frame.stack[-1] = numpy_scalar(b, frame.stack[-1])
        if not execute(b, frame, frame.listing.instructions[at]):
            return None
        at += 1
        if at in frame.listing.labels:
            return jump(b, frame, at)


def execute(b: Builder, frame: Frame, instruction: Instruction) -> bool:
    """Follow one instruction. Return whether the next one follows it."""
    name = ALIASES.get(instruction.opname, instruction.opname)
    if "JUMP" in name and "_IF_" in name:
        return branch(b, frame, name)
    if name in MAPS and instruction.positions in frame.listing.starred_calls:
        name = "BUILD_KEYWORDS"
    handler = INSTRUCTIONS.get(name)
    if handler is None:
        raise Refusal(UNSUPPORTED.get(name, f"uses syntax that does not compile ({name})"))
    try:
        return handler(b, frame, instruction) is not False
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        if is_strict():
            raise
        # A gap in the compiler must not end a search that the interpreter can finish.
        raise Refusal(f"trips the compiler ({error!r})") from error


def run_while(b: Builder, frame: Frame, first: int) -> None:
    """Translate the loop that begins at an instruction."""

    def body() -> list[Edge]:
        with suppress(Unreachable):
            if not frame.internal:
                b.poll()
            run_straight(b, frame, first)
        follow(b, frame, first + 1, frame.listing.loop_ends[first])
        locate(b, frame, first)
        return frame.waiting.pop(first, [])

    write_loop(b, body)


def run_for(b: Builder, frame: Frame, first: int) -> None:
    """Translate a `for`, whose body the iterable writes as often as it needs."""

    def body(item: Value) -> None:
        site, in_hook, callers = b.site, b.in_hook, b.callers
        unspill(b, frame)
        frame.stack.append(item)
        jump(b, frame, first + 1)
        try:
            follow(b, frame, first + 1, frame.listing.loop_ends[first])
            locate(b, frame, first)
            join(b, frame.waiting.pop(first, []))
        finally:
            b.site, b.in_hook, b.callers = site, in_hook, callers

    unspill(b, frame)
    spill(b, frame)
    for_each(b, frame, frame.stack[-ITERATOR_SLOTS], body)
    unspill(b, frame)
    leave_loop(b, frame)
    jump(b, frame, frame.listing.jumps[first])
