"""Inlines a call by following its bytecode down every branch.

Bytecode is what Python really runs, and a function typed at a prompt has no other form.
"""

from __future__ import annotations

import functools
from contextlib import suppress
from dis import Instruction
from typing import Any

from clew.compiler.frontend import catching, displays, opcodes, statements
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
from clew.compiler.frontend.listing import Listing
from clew.compiler.frontend.opcodes import ALIASES, UNSUPPORTED, leave_loop
from clew.compiler.frontend.unordered import for_each
from clew.compiler.values import Body, Closure, Refusal, Unreachable, Value
from clew.compiler.verify import is_strict

DEEPEST_CALL = 48
QUIET = {"LOAD_FAST", "LOAD_CONST", "LOAD_GLOBAL", "STORE_FAST", "POP_TOP"}
INSTRUCTIONS = {
    name.removeprefix("op_").upper(): handler
    for name, handler in (
        vars(opcodes) | vars(displays) | vars(statements) | vars(catching)
    ).items()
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
        b.callers, b.running = b.frames.pop().callers, None
    return b.env.pop((frame, RESULT))


def follow(b: Builder, frame: Frame, first: int, last: int) -> None:
    """Continue, in order, every edge that waits between two positions."""
    while ready := [at for at in frame.waiting if first <= at <= last]:
        at = min(ready)
        with suppress(Unreachable):
            locate(b, frame, at)
            join(b, frame.waiting.pop(at))
            if frame.internal:
                run_from(b, frame, at)
            else:
                b.attempt(functools.partial(run_from, b, frame, at))


def run_from(b: Builder, frame: Frame, at: int) -> None:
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
    frame.at, b.in_hook, b.callers, b.running = at, frame.in_hook, frame.callers, frame
    b.site = (*frame.site, (id(frame.code), at))
    if frame.is_named:
        b.line = frame.listing.lines[at] or b.line


def run_straight(b: Builder, frame: Frame, at: int) -> None:
    """Follow instructions up to the next jump or label."""
    unspill(b, frame)
    code = frame.listing
    if at in code.doomed:
        locate(b, frame, at)
        raise b.fail()
    b.check_length()
    try:
        for handler, instruction, is_quiet in program(code)[at:]:
            b.instructions += 1
            if not is_quiet:
                locate(b, frame, at)
            if b.catches and instruction.opname in ("BINARY_OP", "BINARY_SUBSCR"):
                catching.foresee(b, frame, instruction)
            if handler(b, frame, instruction) is False:
                return None
            if (stack := frame.stack) and type(stack[-1]).__module__ == "numpy":
                stack[-1] = numpy_scalar(b, stack[-1])
            if (at := at + 1) in code.labels:
                break
    except Refusal:
        if is_quiet:
            locate(b, frame, at)
        raise
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        if is_strict():
            raise
        # A gap in the compiler must not end a search that the interpreter can finish.
        raise Refusal(f"trips the compiler ({error!r})") from error
    return jump(b, frame, at)


@functools.lru_cache(maxsize=512)
def program(code: Listing) -> list[tuple[Any, Instruction, bool]]:
    """Each instruction, with its handler and whether that is one that writes no op."""
    names = [ALIASES.get(one.opname, one.opname) for one in code.instructions]
    for at, (name, instruction) in enumerate(zip(names, code.instructions, strict=True)):
        if "JUMP" in name and "_IF_" in name:
            names[at] = "BRANCH"
        elif name == "BUILD_MAP" and instruction.positions in code.starred_calls:
            names[at] = "BUILD_KEYWORDS"
    pairs = zip(names, code.instructions, strict=True)
    return [(INSTRUCTIONS.get(name, unsupported), one, name in QUIET) for name, one in pairs]


def unsupported(b: Builder, frame: Frame, op: Instruction) -> None:
    raise Refusal(UNSUPPORTED.get(op.opname, f"uses syntax that does not compile ({op.opname})"))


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

    write_loop(b, body, {(frame, name) for name in frame.listing.assigned_in(first)})


def run_for(b: Builder, frame: Frame, first: int) -> None:
    """Translate a `for`, whose body the iterable writes as often as it needs."""

    def body(item: Value) -> None:
        site, in_hook, callers = b.site, b.in_hook, b.callers
        looping, b.looping = b.looping, set()
        unspill(b, frame)
        frame.stack.append(item)
        jump(b, frame, first + 1)
        try:
            follow(b, frame, first + 1, frame.listing.loop_ends[first])
            locate(b, frame, first)
            join(b, frame.waiting.pop(first, []))
        finally:
            b.site, b.in_hook, b.callers, b.looping = site, in_hook, callers, looping

    unspill(b, frame)
    spill(b, frame)
    looping = b.looping
    b.looping = looping | {(frame, name) for name in frame.listing.assigned_in(first)}
    try:
        for_each(b, frame, frame.stack[-ITERATOR_SLOTS], body)
    finally:
        b.looping = looping
    unspill(b, frame)
    leave_loop(b, frame)
    jump(b, frame, frame.listing.jumps[first])
