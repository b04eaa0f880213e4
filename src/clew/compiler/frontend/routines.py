"""Writes a recursive function once, as a routine that calls itself.

A routine is written like a loop. Its arguments, and the variables around it, are taken to stay as
they are until a recursive call shows otherwise, and then it is written again. Those that differ at
a call are its parameters, and those that differ at a return are its results. It reads the rest
where they are, so a constant stays a constant, and a function can be an argument.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import NamedTuple

from clew.compiler.frontend.builder import Builder, Edge, Env
from clew.compiler.frontend.effects import Effects, watching
from clew.compiler.frontend.flow import (
    Shapes,
    assembled,
    common_shape,
    flattened,
    generalize,
    label,
    new_registers,
    same,
)
from clew.compiler.frontend.memory import displaced, lower_oldest
from clew.compiler.ir import Block, Fault, Line, Operand, Reg
from clew.compiler.shapes import regions, size
from clew.compiler.values import UNBOUND, Refusal, Symbolic, Unreachable, Value, Word

MAX_TRIALS = 30
# How deep Python surely lets builtins and generators nest, whatever its recursion limit.
C_DEPTH = {(3, 11): sys.maxsize, (3, 12): 400}.get(sys.version_info[:2], 1000)
Ending = tuple[Block, list[Operand]]  # where a routine returns, and what


class Call(NamedTuple):
    """A call whose ops wait until the routine's shapes have settled."""

    before: Edge
    line: Line
    frames_left: Operand
    results: list[Reg]  # the first says which way the routine ended
    unwinding: Block | None  # where a generator goes once the loop over it has been left
    after: Block


class Exit(NamedTuple):
    """A `break` or `return` out of a loop over a generator, whose body is inside the routine."""

    edge: Edge
    waiting: list[Edge]  # where it belongs
    shapes: Shapes  # of the variables that are returned to it


class Routine:
    """`body` translates the function on some arguments, and there `call` stands for each call of
    itself. A generator's routine holds the body of the loop over it."""

    def __init__(
        self, b: Builder, name: str, body: Callable[[dict[str, Value]], Value], yields: bool
    ) -> None:
        self.name, self.body, self.yields = name, body, yields
        self.site, self.line, self.label = b.site, b.line, (len(b.site), name)
        self.parameters: Shapes = {}
        self.results: Shapes = {}  # under the key `self`, what it returns
        self.lost: Env = {}  # the variables that no shape covers at the calls
        self.spoiled: Env = {}  # likewise at the returns
        self.effects = Effects()
        self.is_recursive = False  # whether it ever came to call itself

    def write(self, b: Builder, arguments: dict[str, Value]) -> Value:
        """Translate the first call, and with it the routine."""
        self.names = [*arguments]
        b.step_into_new_block()
        start, mark = Edge(b.block, self.passing(b, arguments)), len(b.blocks)
        seen = b.types.varying.setdefault(self.site, set())
        for key, value in start.env.items():
            if type(value) in (int, bool, Word) and label(key) in seen:
                self.parameters[key] = b.types.shape(value)
        for _ in range(MAX_TRIALS):
            returned, effects = self.try_body(b, start.env)
            exits = self.take_exits(b, {*b.blocks[mark:]})
            if not self.widen(b, returned, effects):
                break
            seen.update(map(label, self.parameters))
            b.discard_from(mark)
        else:
            raise Refusal(f"calls {self.name}, whose values nest without end")
        endings = [self.ending(b, returned, b.blocks[mark:])] if returned else []
        exits = [self.leave(b, way, start.env, at, endings) for at, way in enumerate(exits, 1)]
        width = max((len(words) for _, words in endings), default=1)
        for block, words in endings:
            b.block = block
            b.effect("return", *words, *[0] * (width - len(words)), note=self.entry)
        for call in self.calls:
            self.complete(b, call, width, bool(exits))
        return self.first_call(b, start, width, exits)

    def passing(self, b: Builder, arguments: dict[str, Value]) -> Env:
        return b.env | {(self, name): value for name, value in arguments.items()}

    # Finding the shapes

    def try_body(self, b: Builder, start: Env) -> tuple[Edge | None, Effects]:
        """Write the body for the shapes so far. Return the way out of it, and its effects."""
        self.entry, self.calls = b.new_block(), list[Call]()
        b.resume(Edge(self.entry, start | self.lost))
        b.line, b.running = self.line, None  # Each level would have its own handlers.
        count = 1 + sum(map(size, self.parameters.values()))
        self.frames_left, *regs = (b.emit("parameter", note=at) for at in range(count))
        b.env |= assembled(regs, self.parameters)
        self.header = dict(b.env)
        arguments = {name: b.env.pop((self, name)) for name in self.names}
        loops, routines = b.loops, b.routines
        b.loops, b.routines = (*loops, self.entry), (*routines, self)
        try:
            with watching(b) as effects, suppress(Unreachable):
                result = self.body(arguments)
                return Edge(b.block, b.env | {self: result}), effects
        finally:
            b.loops, b.routines = loops, routines
        return None, effects

    def widen(self, b: Builder, returned: Edge | None, effects: Effects) -> bool:
        """Cover what the last trial passed and returned. Return whether anything changed."""
        self.calls = [call for call in self.calls if not call.after.discarded]
        self.is_recursive |= bool(self.calls)
        edges = [call.before for call in self.calls]
        changed = generalize(b, self.header, edges, self.parameters, self.lost)
        for name in self.names:
            if (self, name) in self.lost:
                raise Refusal(f"passes values of several types as {name} of {self.name}")
        changed |= self.effects.add(effects)
        return self.widen_results(b, returned) or changed

    def widen_results(self, b: Builder, returned: Edge | None) -> bool:
        old, self.results, spoiled = self.results, {}, len(self.spoiled)
        if not returned:
            return bool(old)
        self.results[self] = common_shape(b, old.get(self), [returned.env[self]], self)
        for key, before in self.header.items():
            value = returned.env.get(key, UNBOUND)
            if before is UNBOUND or key in self.spoiled or self.is_argument(key):
                continue
            if key in old or not same(value, before):
                try:
                    self.results[key] = common_shape(b, old.get(key), [value], key)
                except Refusal:
                    self.spoiled[key] = UNBOUND
        grew = any(key not in old or old[key] is not shape for key, shape in self.results.items())
        return grew or len(self.results) != len(old) or len(self.spoiled) != spoiled

    def is_argument(self, key: Hashable) -> bool:
        return isinstance(key, tuple) and key[0] is self

    def take_exits(self, b: Builder, blocks: set[Block]) -> list[Exit]:
        """Take from the calls around the routine the edges that come out of it."""
        exits = []
        for waiting in (edges for frame in b.frames for edges in frame.waiting.values()):
            exits += [Exit(edge, waiting, {}) for edge in waiting if edge.block in blocks]
            waiting[:] = [edge for edge in waiting if edge.block not in blocks]
        return exits

    # Calls

    def call(self, b: Builder, arguments: dict[str, Value]) -> Value:
        """Translate a recursive call, as far as that can be done yet."""
        frames_left = descend(b)
        b.step_into_new_block()
        before, line = Edge(b.block, self.passing(b, arguments)), b.line
        results = [Reg(), *new_registers(self.results)]
        unwinding = b.new_block() if self.yields and b.routines[-1] is self else None
        b.block = b.new_block()
        before.block.targets = (b.block,)
        self.calls.append(Call(before, line, frames_left, results, unwinding, b.block))
        self.effects.repeat(b)
        b.loops_written += 1
        return self.received(b, results[1:])

    def received(self, b: Builder, regs: list[Reg]) -> Value:
        """Update the variables after a call that has returned, and give its result."""
        if self not in self.results:
            raise b.fail()
        unknown = [key for key, value in self.header.items() if value is UNBOUND]
        b.env |= dict.fromkeys([*unknown, *self.spoiled], UNBOUND) | assembled(regs, self.results)
        return b.env.pop(self)

    def invoke(self, b: Builder, frames_left: Operand, results: list[Reg]) -> None:
        words = flattened(b, b.env, self.parameters)
        whole = b.emit("invoke", frames_left, *words, note=self.entry)
        for at, reg in enumerate(results):
            b.effect("part", whole, dest=reg, note=at)

    def complete(self, b: Builder, call: Call, width: int, has_exits: bool) -> None:
        """Write the ops of a recursive call."""
        b.resume(call.before)
        b.line = call.line
        results = call.results + [Reg() for _ in range(width - len(call.results))]
        self.invoke(b, call.frames_left, results)
        b.block.targets = (call.after,)
        if has_exits:
            if not call.unwinding:
                raise Refusal(f"leaves a loop over {self.name}, which is recursive in two ways")
            b.block.condition, b.block.targets = results[0], (call.unwinding, call.after)
            b.block = call.unwinding
            b.effect("return", *results, note=self.entry)

    def first_call(self, b: Builder, start: Edge, width: int, exits: list[Exit]) -> Value:
        """Write the call from outside, and carry on in whichever way it ends."""
        b.resume(start)
        b.line = self.line
        ending, *regs = results = [Reg() for _ in range(width)]
        self.invoke(b, descend(b), results)
        b.env = {key: value for key, value in b.env.items() if not self.is_argument(key)}
        for number, way in enumerate(exits, 1):
            taken, others = b.fork(b.emit("eq", ending, number))
            way.waiting.append(Edge(taken.block, way.edge.env | assembled(regs, way.shapes)))
            b.resume(others)
        b.step_into_new_block()
        b.loops_written += 1
        return self.received(b, regs)

    # Returns

    def ending(self, b: Builder, edge: Edge, blocks: list[Block]) -> Ending:
        """A plain return. What the call allocated is freed, if nothing can lead to it."""
        b.resume(edge)
        words = flattened(b, edge.env, self.results)
        allocates = any(op.name == "set" for block in blocks for op in block.ops)
        hands_out = self.yields or any(map(regions, self.results.values()))
        if allocates and not hands_out:
            self.free(b)
        return b.block, [0, *words]

    def free(self, b: Builder) -> None:
        """Take the arena back, unless the call has changed an older container to point into it."""
        last, b.block = b.block, self.entry
        mark, before = (b.emit("get", note=cell) for cell in ("arena_top", "arena_oldest"))
        b.effect("set", mark, note="arena_oldest")
        b.block = last
        top, floor, oldest = (b.emit("get", note=f"arena_{c}") for c in ("top", "floor", "oldest"))
        is_held = b.emit("or", b.emit("lt", oldest, mark), b.emit("lt", mark, floor))
        b.effect("set", b.emit("select", is_held, top, mark), note="arena_top")
        lower_oldest(b, before)

    def leave(self, b: Builder, way: Exit, start: Env, number: int, endings: list[Ending]) -> Exit:
        """Add the ending for an exit. Return that exit as it looks from outside."""
        b.resume(way.edge)
        env, shapes = dict(b.env), Shapes()
        for key, value in b.env.items():
            if isinstance(value, Symbolic) and value is not start.get(key):
                env[key] = UNBOUND
                with suppress(Refusal):
                    shapes[key] = b.types.shape(value)
        words = flattened(b, b.env, shapes)
        endings.append((b.block, [number, *words]))
        return Exit(Edge(b.block, env), way.waiting, shapes)


def descend(b: Builder) -> Operand:
    """Fault unless there is room for a call. Return how many frames Python would then have left."""
    left, frames = b.frames_left, 0
    if starts := [at for at, call in enumerate(b.callers) if call.routine]:
        chain = b.callers[starts[-1] :]  # the user's calls since the last real one
        left, frames = chain[0].routine.frames_left, len(b.site) - len(chain[0].site)
        through_c = frames - sum(call.on_yield is None for call in chain)
        frames += max(0, through_c) * max(1, sys.getrecursionlimit() // C_DEPTH)
    b.poll()
    b.check(b.emit("le", frames, left), Fault.DEEP)
    b.check(b.emit("stack"), Fault.DEEP)
    return displaced(b, left, -frames)
