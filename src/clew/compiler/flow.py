"""Writes blocks of ops: branches, joins and loops."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from clew.compiler.facts import Facts
from clew.compiler.ir import NOWHERE, Block, Fault, Op, Operand, Reg
from clew.compiler.shapes import Region, RowShape, Shape, size
from clew.compiler.values import (
    ANYTHING,
    UNBOUND,
    Body,
    Cell,
    Either,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Row,
    Unreachable,
    Value,
    Word,
)

MAX_OPS, MAX_INSTRUCTIONS = 60_000, 300_000
Env = dict[Hashable, Value]
Operation = TypeVar("Operation", bound=Callable[..., Any])


class Edge(NamedTuple):
    """A way through the code that has not been continued yet."""

    block: Block
    env: Env


def same(one: Value, other: Value) -> bool:
    return one is other or (type(one) is type(other) is int and one == other)


def label(key: Any) -> Hashable:
    """A name for a variable that stays the same when code is translated again."""
    return (key[0].label, key[1]) if isinstance(key, tuple) else getattr(key, "label", None)


def by_cases(method: Operation) -> Operation:
    """Let an operation take an `Either`. What it cannot do with None, Python cannot either."""

    @functools.wraps(method)
    def split(self: Flow, *args: Value) -> Value:
        has_none = False
        for at, arg in enumerate(args):
            has_none |= arg is None
            if isinstance(arg, Either):
                before, after = args[:at], args[at + 1 :]
                return self.cases(arg, lambda one: split(self, *before, one, *after))  # noqa: B023
        if not has_none:
            return method(self, *args)
        entry, mark, line = self.here(), len(self.blocks), self.line
        self.step_into_new_block()
        try:
            return method(self, *args)
        except Refusal:
            self.discard_from(mark)
            self.resume(entry)
            self.block.targets, self.line = (), line
            raise self.fail() from None

    return cast(Operation, split)


class Flow(ABC):
    """`block` is being written, and `env` has the variables of every call that is in progress."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.block = Block()
        self.blocks = [self.block]
        self.env: Env = {}
        self.line = NOWHERE
        self.site: tuple[Hashable, ...] = ()  # the chain of calls that leads here
        self.loops: tuple[Block, ...] = ()  # the headers of those around this point
        self.loops_written = 0
        self.written_ops = self.instructions = 0

    @abstractmethod
    def flatten(self, value: Value, shape: Shape) -> list[Operand]:
        """A value as the words of a shape that covers it."""

    def assemble(self, words: Iterable[Reg], shape: Shape) -> Value:
        words = iter(words)
        if isinstance(shape, Kind):
            word = Word(next(words), shape)
            return None if shape is Kind.NONE else word
        if isinstance(shape, Region):
            return Ref(next(words), shape)
        if isinstance(shape, RowShape):
            items = tuple(self.assemble(words, item) for item in shape.items)
            if shape.cls is Maybe:
                return Maybe(items[0].reg, [None, items[1]])
            return Row(items, shape.cls)
        return ANYTHING if shape is None else shape.value

    def spend(self) -> None:
        self.instructions += 1
        if self.instructions > MAX_INSTRUCTIONS or self.written_ops > MAX_OPS:
            raise Refusal("is too long once its helpers are inlined")

    def effect(self, name: str, *args: Operand, dest: Reg | None = None, note: Any = None) -> None:
        self.written_ops += 1
        self.block.ops.append(Op(name, dest, args, self.line, note))

    def emit(self, name: str, *args: Operand, note: Any = None) -> Reg:
        dest = Reg()
        self.effect(name, *args, dest=dest, note=note)
        return dest

    def check(self, condition: Operand, fault: Fault = Fault.RAISES) -> None:
        if isinstance(condition, Reg) or not condition:
            self.effect("check", condition, note=fault)
        if not condition:
            raise Unreachable

    def fail(self) -> Unreachable:
        """Python raises here."""
        self.effect("check", 0, note=Fault.RAISES)
        return Unreachable()

    def primitive_poll(self) -> None:
        self.check(self.emit("eq", self.emit("get", note="halt"), 0), Fault.HALTED)

    def new_block(self) -> Block:
        self.blocks.append(Block())
        return self.blocks[-1]

    def here(self) -> Edge:
        return Edge(self.block, self.env)

    def resume(self, edge: Edge) -> None:
        self.block, self.env = edge

    def step_into_new_block(self) -> None:
        self.block.targets = (self.new_block(),)
        self.block = self.blocks[-1]

    def fork(self, condition: Reg) -> tuple[Edge, Edge]:
        yes, no = self.new_block(), self.new_block()
        self.block.condition, self.block.targets = condition, (yes, no)
        return Edge(yes, dict(self.env)), Edge(no, self.env)

    def discard_from(self, mark: int) -> None:
        for block in self.blocks[mark:]:
            block.discarded = True
        del self.blocks[mark:]

    def join(self, edges: Iterable[Edge]) -> None:
        edges = [edge for edge in edges if not edge.block.discarded]
        if not edges:
            raise Unreachable
        env = edges[0].env if len(edges) == 1 else self.common_env(edges)
        target = self.new_block()  # always, so that blocks stay in the order they run
        for edge in edges:
            edge.block.targets = (target,)
        self.resume(Edge(target, env))

    def common_env(self, edges: list[Edge]) -> Env:
        first, *others = (edge.env for edge in edges)
        env = dict(first)
        differing: Env = {}
        for other in others:
            differing |= {
                key: None for key, value in other.items() if first.get(key, env) is not value
            }
            differing |= {key: None for key in first if key not in other}
        for key in differing:
            # A cell outlives its call, and is missing only where that call was never made.
            holders = [edge for edge in edges if key in edge.env or not isinstance(key, Cell)]
            values = [edge.env.get(key, UNBOUND) for edge in holders]
            if all(same(value, values[0]) for value in values):
                env[key] = values[0]
            elif any(value is UNBOUND for value in values):
                env[key] = UNBOUND
            else:
                env[key] = self.meet(holders, values, key)
        return env

    def common_shape(self, shape: Shape, values: Iterable[Value], key: Hashable) -> Shape:
        for value in values:
            shape = self.facts.unify(shape, self.facts.shape(value), (self.site, label(key)))
        return shape

    def meet(self, edges: list[Edge], values: list[Value], key: Hashable) -> Value:
        """One variable for the values that several edges bring."""
        try:
            shape = self.common_shape(None, values, key)
        except Refusal:
            tag = Reg()
            for number, edge in enumerate(edges):
                self.resume(edge)
                self.effect("move", number, dest=tag)
            return Either(tag, values)
        regs = [Reg() for _ in range(size(shape))]
        for edge, value in zip(edges, values, strict=True):
            self.resume(edge)
            self.assign(regs, self.flatten(value, shape))
        return self.assemble(regs, shape)

    def each_option(self, either: Either, body: Body) -> None:
        done: list[Edge] = []
        for number, option in enumerate(either.options):
            last = number == len(either.options) - 1
            this, others = (
                [self.here()] * 2 if last else self.fork(self.emit("eq", either.tag, number))
            )
            self.resume(this)
            with suppress(Unreachable):
                body(option)
                done.append(self.here())
            self.resume(others)
        self.join(done)

    def cases(self, either: Either, function: Callable[[Value], Value]) -> Value:
        """What a function makes of whichever option holds."""
        key = object()

        def one(option: Value) -> None:
            result = function(option)
            self.env[key] = result

        self.each_option(either, one)
        return self.env.pop(key)

    def assign(self, regs: list[Reg], words: list[Operand]) -> None:
        # Copy first: a loop may swap its variables.
        copies = [self.emit("move", word) if word in regs else word for word in words]
        for reg, word in zip(regs, copies, strict=True):
            self.effect("move", word, dest=reg)

    def loop(self, body: Callable[[], list[Edge]]) -> None:
        """Write a loop around a body that returns its back edges.

        Every variable is taken to be constant until a back edge shows otherwise, and then the
        body is written again.
        """
        entry, mark, outer = self.here(), len(self.blocks), self.loops
        shapes: dict[Hashable, Shape] = {}
        lost: dict[Hashable, Value] = {}
        labels = {key: (self.site, label(key)) for key in entry.env}
        for key, value in entry.env.items():
            if type(value) in (int, bool, Word) and labels[key] in self.facts.varying:
                shapes[key] = self.facts.shape(value)
        while True:
            self.resume(Edge(entry.block, entry.env | lost))
            self.step_into_new_block()
            regs = {key: [Reg() for _ in range(size(shape))] for key, shape in shapes.items()}
            self.carry(regs, shapes)
            self.env |= {key: self.assemble(regs[key], shapes[key]) for key in shapes}
            self.step_into_new_block()
            header = Edge(self.block, dict(self.env))
            self.loops, before = (*outer, header.block), self.loops_written
            try:
                edges = [edge for edge in body() if not edge.block.discarded]
            finally:
                self.loops = outer
            if not self.generalize(header.env, edges, shapes, lost):
                break
            self.facts.varying.update(labels[key] for key in shapes)
            self.discard_from(mark)
        for edge in edges:
            self.resume(edge)
            if self.loops_written > before:  # Short loops, nested, can run for hours.
                self.primitive_poll()
            self.carry(regs, shapes)
            edge.block.targets = (header.block,)
        self.loops_written += 1

    def carry(self, regs: dict[Hashable, list[Reg]], shapes: dict[Hashable, Shape]) -> None:
        words = [word for key in regs for word in self.flatten(self.env[key], shapes[key])]
        self.assign([reg for group in regs.values() for reg in group], words)

    def generalize(
        self, header: Env, edges: list[Edge], shapes: dict[Hashable, Shape], lost: Env
    ) -> bool:
        """Widen a loop's variables to cover its back edges. Return whether any changed."""
        changed = False
        for key, value in header.items():
            values = [edge.env.get(key, UNBOUND) for edge in edges]
            if value is UNBOUND or all(same(value, other) for other in values):
                continue
            try:
                shape = self.common_shape(shapes.get(key), [value, *values], key)
                changed |= key not in shapes or shape is not shapes[key]
                shapes[key] = shape
            except Refusal:
                shapes.pop(key, None)
                lost[key], changed = UNBOUND, True
        return changed
