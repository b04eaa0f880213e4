"""Loops over a set whose order is unknown, where no order could give another result.

Such a loop may add to sets and lists in the making, or return one constant early. A list that it
adds to becomes a bag, whose order must then stay unseen, like the set's.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from clew.compiler import methods, prelude
from clew.compiler.facts import Facts
from clew.compiler.flow import Edge, Env, same
from clew.compiler.frames import RESULT, RETURNED, Frame, Frames
from clew.compiler.ir import Operand
from clew.compiler.iteration import SET_ORDER
from clew.compiler.shapes import Region
from clew.compiler.values import (
    UNBOUND,
    Bag,
    Body,
    Cell,
    Method,
    Ref,
    Refusal,
    Symbolic,
    Unreachable,
    Value,
    Word,
)

APPEND = prelude.primitive("append_to_bag")


@dataclass
class Loop:
    frame: Frame
    older: list[Value]  # the values of the variables at its start
    bags: set[Region] = field(default_factory=set)  # that it adds to
    measured: set[Region] = field(default_factory=set)  # whose length or items it reads
    results: list[Value] = field(default_factory=list)  # that it returns


class Unordered(Frames):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.unordered: list[Loop] = []  # around this point
        self.indifferent: Body | None = None  # what may be yielded to in any order

    def for_each(self, frame: Frame, items: Value, body: Body) -> None:
        if frame.internal or not self.primitive_is_shuffled(items):
            return super().for_each(frame, items, body)
        loop = Loop(frame, [*self.env.values()])
        writes, shared_writes = len(self.writes), self.shared_writes
        self.env[id(loop)] = False  # whether it has returned
        self.unordered.append(loop)
        try:
            self.iterate(self.primitive_any_order(items), lambda item: self.turn(loop, body, item))
        finally:
            self.unordered.pop()
        bags, measured, written = (
            {region.find() for region in regions}
            for regions in (loop.bags, loop.measured, self.writes[writes:])
        )
        if written - bags or bags & measured or self.shared_writes != shared_writes:
            raise Refusal(SET_ORDER)
        returned = self.env.pop(id(loop))
        if loop.results and isinstance(returned, Word):
            result = loop.results[0]
            constant = all(same(result, r) and not isinstance(r, Symbolic) for r in loop.results)
            if bags or frame.on_yield or not constant:
                raise Refusal(SET_ORDER)
            early, late = self.fork(returned.reg)
            self.resume(early)
            self.finish(frame, result)
            self.resume(late)
        return None

    def turn(self, loop: Loop, body: Body, item: Value) -> None:
        """One turn. A `return` waits for the rest, in case one that Python meets first raises."""
        frame, before, ways = loop.frame, dict(self.env), []
        known = {at: len(edges) for at, edges in frame.waiting.items()}
        with suppress(Unreachable):
            body(item)
            self.forget_turn(frame, before)
            ways.append(self.here())
        while len(frame.waiting[RETURNED]) > known.get(RETURNED, 0):
            block, env = frame.waiting[RETURNED].pop()
            loop.results += [] if block.discarded else [env[frame, RESULT]]
            ways.append(Edge(block, before | {id(loop): True}))
        if any(len(edges) > known.get(at, 0) for at, edges in frame.waiting.items()):
            raise Refusal(SET_ORDER)  # `break`
        self.join(ways)

    def forget_turn(self, frame: Frame, before: Env) -> None:
        """No variable may carry anything from one turn to the next, or out of the last."""
        for key, value in list(self.env.items()):
            if isinstance(key, tuple) and key[0] is frame:
                if not same(value, before.get(key, UNBOUND)):
                    raise Refusal(SET_ORDER)
                if isinstance(value, Cell) and self.env[value] is not before.get(value):
                    self.env[value] = UNBOUND

    def require_order(self, frame: Frame) -> None:
        if any(loop.frame is frame for loop in self.unordered):
            raise Refusal(SET_ORDER)

    def before_yield(self, frame: Frame) -> None:
        if frame.on_yield is not self.indifferent:
            self.require_order(frame)
        self.facts.shuffled |= any(loop.frame is frame for loop in self.unordered)

    def loops_that_shuffle(self, items: Value) -> list[Loop]:
        is_list = type(items) is Ref and items.region.type is list
        return [loop for loop in self.unordered if is_list and any(v is items for v in loop.older)]

    def attribute(self, owner: Value, name: str) -> Value:
        if name == "append" and (
            self.sequence_type(owner) is Bag or self.loops_that_shuffle(owner)
        ):
            return Method(APPEND, owner)
        return super().attribute(owner, name)

    def primitive_append_to_bag(self, items: Ref, item: Value) -> None:
        self.add_to_list(items, item, methods.list_append)

    def add_to_list(self, items: Ref, item: Value, append: Value = prelude.grow) -> None:
        for loop in self.loops_that_shuffle(items):
            loop.bags.add(self.primitive_shuffled(items).region)
        loops, self.unordered = self.unordered, []  # so that its own `len` does not count
        try:
            self.call(append, items, item)
        finally:
            self.unordered = loops

    def primitive_shuffled(self, items: Ref) -> Ref:
        self.facts.changed |= not items.region.find().shuffled
        items.region.find().shuffled = True
        return items

    def header(self, sequence: Ref, field: int) -> Operand:
        for loop in self.unordered:
            loop.measured.add(sequence.region)
        return super().header(sequence, field)
