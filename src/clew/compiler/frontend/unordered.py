"""Loops over a set whose order is unknown, where no order could give another result.

Such a loop may add to sets and lists in the making, or return one constant early. A list that it
adds to becomes a bag, whose order must then stay unseen, like the set's.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from clew.compiler.frontend.builder import Builder, Edge, Env
from clew.compiler.frontend.constants import order_matters
from clew.compiler.frontend.effects import roots
from clew.compiler.frontend.flow import join, same
from clew.compiler.frontend.frames import RESULT, RETURNED, Frame, return_from
from clew.compiler.frontend.iteration import in_any_order, iterate
from clew.compiler.frontend.registry import primitive
from clew.compiler.library import methods, prelude
from clew.compiler.library.primitives import is_shuffled, shuffled
from clew.compiler.shapes import Region
from clew.compiler.values import (
    UNBOUND,
    Body,
    Cell,
    Ref,
    Symbolic,
    Unreachable,
    Value,
    Word,
)


@dataclass
class Loop:
    """A loop over a set that is being written."""

    frame: Frame
    older: list[Value]  # the values of the variables at its start
    bags: set[Region] = field(default_factory=set)  # that it adds to
    measured: set[Region] = field(default_factory=set)  # whose length or items it reads
    results: list[Value] = field(default_factory=list)  # that it returns


def for_each(b: Builder, frame: Frame, items: Value, body: Body) -> None:
    """Write a `for` statement, in any order if its own is unknown and cannot matter."""
    if frame.internal or not is_shuffled(b, items):
        return iterate(b, items, body)
    loop = Loop(frame, [*b.env.values()])
    writes, shared_writes = len(b.writes), b.shared_writes
    b.env[id(loop)] = False  # whether it has returned
    b.unordered.append(loop)
    try:
        iterate(b, in_any_order(b, items), lambda item: one_turn(b, loop, body, item))
    finally:
        b.unordered.pop()
    bags, measured, written = map(roots, (loop.bags, loop.measured, b.writes[writes:]))
    if written - bags or bags & measured or b.shared_writes != shared_writes:
        raise order_matters(b)
    returned = b.env.pop(id(loop))
    if loop.results and isinstance(returned, Word):
        result = loop.results[0]
        constant = all(same(result, r) and not isinstance(r, Symbolic) for r in loop.results)
        if bags or frame.on_yield or not constant:
            raise order_matters(b)
        early, late = b.fork(returned.reg)
        b.resume(early)
        return_from(b, frame, result)
        b.resume(late)
    return None


def one_turn(b: Builder, loop: Loop, body: Body, item: Value) -> None:
    """One turn. A `return` waits for the rest, in case one that Python meets first raises."""
    frame, before, ways = loop.frame, dict(b.env), []
    known = {at: len(edges) for at, edges in frame.waiting.items()}
    with suppress(Unreachable):
        body(item)
        forget_turn(b, frame, before)
        ways.append(b.here())
    while len(frame.waiting[RETURNED]) > known.get(RETURNED, 0):
        block, env = frame.waiting[RETURNED].pop()
        loop.results += [] if block.discarded else [env[frame, RESULT]]
        ways.append(Edge(block, before | {id(loop): True}))
    if any(len(edges) > known.get(at, 0) for at, edges in frame.waiting.items()):
        raise order_matters(b)  # `break`
    join(b, ways)


def forget_turn(b: Builder, frame: Frame, before: Env) -> None:
    """No variable may carry anything from one turn to the next, or out of the last."""
    for key, value in list(b.env.items()):
        if isinstance(key, tuple) and key[0] is frame:
            if not same(value, before.get(key, UNBOUND)):
                raise order_matters(b)
            if isinstance(value, Cell) and b.env[value] is not before.get(value):
                b.env[value] = UNBOUND


def require_order(b: Builder, frame: Frame) -> None:
    if any(loop.frame is frame for loop in b.unordered):
        raise order_matters(b)


def before_yield(b: Builder, frame: Frame) -> None:
    if frame.on_yield is not b.indifferent:
        require_order(b, frame)
    b.types.shuffled |= any(loop.frame is frame for loop in b.unordered)


def loops_that_shuffle(b: Builder, items: Value) -> list[Loop]:
    """The loops over sets, around this point, that began after a list was made."""
    is_list = type(items) is Ref and items.region.type is list
    return [loop for loop in b.unordered if is_list and any(v is items for v in loop.older)]


@primitive
def append_to_bag(b: Builder, items: Ref, item: Value) -> None:
    add_to_list(b, items, item, methods.list_append)


def add_to_list(b: Builder, items: Ref, item: Value, append: Value = prelude.grow) -> None:
    """Append an item. Inside a loop over a set, that makes an older list a bag."""
    for loop in loops_that_shuffle(b, items):
        loop.bags.add(shuffled(b, items).region)
    loops, b.unordered = b.unordered, []  # so that its own `len` does not count
    try:
        b.call(append, items, item)
    finally:
        b.unordered = loops
