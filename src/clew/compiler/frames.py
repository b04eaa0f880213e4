"""Inlines a call by following its bytecode down every branch.

Bytecode is what Python really runs, and a function typed at a prompt has no other form.
"""

from __future__ import annotations

import builtins
import inspect
import sys
from abc import abstractmethod
from collections import defaultdict
from contextlib import suppress
from dis import Instruction
from typing import Any

from clew.compiler.calls import Calls
from clew.compiler.flow import Edge
from clew.compiler.listing import listing
from clew.compiler.values import (
    Body,
    Closure,
    Refusal,
    Stream,
    Unreachable,
    Value,
    make_tuple,
    tuple_items,
)

DEEPEST_CALL = 48
ITERATOR_SLOTS = 1 + (sys.version_info >= (3, 15))  # on the stack, where an index may lie above it
RETURNED = 1 << 30  # the position that returns jump to
RESULT = "return value"


def is_internal(function: Closure) -> bool:
    return function.globals.get("__package__") in (__package__, "clew.engine.translation")


class Frame:
    """One inlined call. Its variables are in the env, as `(frame, name)`; so is its stack,
    as `(frame, depth)`, except while a run of instructions is being followed."""

    def __init__(
        self, function: Closure, site: tuple[Any, ...], in_hook: bool, on_yield: Body | None
    ) -> None:
        self.code = function.code
        self.listing = listing(function.code)
        self.globals = function.globals
        self.cells = dict(zip(self.code.co_freevars, function.cells, strict=True))
        self.internal = is_internal(function)
        self.in_hook = in_hook or not self.internal
        # What is learned about a hook holds for every step that calls it.
        self.site = site if in_hook or self.internal else ()
        self.label = len(self.site), id(self.code)
        self.on_yield = on_yield
        self.waiting: defaultdict[int, list[Edge]] = defaultdict(list)  # edges, by their target
        self.stack: list[Value] = []
        self.keyword_names: tuple[str, ...] = ()
        self.at = 0

    def pop(self, count: int) -> list[Value]:
        values = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return values

    def load_global(self, name: str) -> Value:
        if name not in self.globals and not hasattr(builtins, name):
            raise Refusal(f"uses {name}, which is not defined")
        return self.globals[name] if name in self.globals else getattr(builtins, name)


class Frames(Calls):
    in_hook = False

    @abstractmethod
    def execute(self, frame: Frame, instruction: Instruction) -> bool:
        """Follow one instruction. Return whether the next one follows it."""

    @abstractmethod
    def leave_loop(self, frame: Frame) -> None:
        """Leave on the stack what the code after an exhausted `for` expects."""

    def inline(
        self, function: Closure, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        variables = self.parameters(function, args, keywords)
        flags = function.code.co_flags
        if flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
            raise Refusal("calls an async function")
        if flags & inspect.CO_GENERATOR:
            if listing(function.code).has_handlers:  # which run when it is dropped half done
                raise Refusal(f"calls {function.code.co_name}, a generator that uses `try`")
            stream = Stream(lambda body: self.enter(function, variables, body), self.loops)
            if self.primitive_is_shuffled(source := variables.get(".0")):  # a generator expression
                stream.any_order = lambda body: self.enter(
                    function, {".0": self.primitive_any_order(source)}, body
                )
            return stream
        return self.enter(function, variables, None)

    def parameters(self, function: Closure, args: Any, keywords: dict[str, Value]) -> Any:
        code = function.code
        if code.co_flags & inspect.CO_VARKEYWORDS:
            raise Refusal(f"calls {code.co_name}, which takes **keywords")
        positional = code.co_varnames[: code.co_argcount]
        named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        defaults = zip(positional[::-1], (tuple_items(function.defaults) or ())[::-1], strict=False)
        given = dict(zip(positional, args, strict=False))
        variables = dict(defaults) | function.keyword_defaults | given | keywords
        extra = args[len(positional) :]
        if code.co_flags & inspect.CO_VARARGS:
            variables[code.co_varnames[len(named)]], extra = make_tuple(extra), ()
        allowed = set(named[code.co_posonlyargcount :]) - given.keys()
        if extra or keywords.keys() - allowed or set(named) - variables.keys():
            name = code.co_name.partition("_")[2] if is_internal(function) else code.co_name
            raise Refusal(f"calls {name} with arguments that do not fit it")
        return variables

    def enter(self, function: Closure, variables: dict[str, Value], on_yield: Body | None) -> Any:
        if len(self.site) > DEEPEST_CALL:
            raise Refusal("is recursive")
        site, line, piling, in_hook = self.site, self.line, self.piling, self.in_hook
        self.piling &= on_yield is not None  # Only a generator's loops add to the pile.
        frame = Frame(function, site, in_hook, on_yield)
        self.env |= {(frame, name): value for name, value in variables.items()}
        frame.waiting[0].append(self.here())
        try:
            self.follow(frame, 0, RETURNED - 1)
            self.site = (*frame.site, id(frame.code))
            self.join(frame.waiting[RETURNED])
        except Refusal:
            line = self.line  # the message names where it happened
            raise
        finally:
            self.site, self.line, self.piling, self.in_hook = site, line, piling, in_hook
        return self.env.pop((frame, RESULT))

    def finish(self, frame: Frame, result: Value) -> None:
        self.env = {
            key: value
            for key, value in self.env.items()
            if not (isinstance(key, tuple) and key[0] is frame)
        }
        self.env[frame, RESULT] = result
        frame.waiting[RETURNED].append(self.here())

    def spill(self, frame: Frame) -> None:
        self.env |= {(frame, depth): value for depth, value in enumerate(frame.stack)}

    def unspill(self, frame: Frame) -> None:
        frame.stack = []
        while (frame, len(frame.stack)) in self.env:
            frame.stack.append(self.env.pop((frame, len(frame.stack))))

    def jump(self, frame: Frame, target: int) -> None:
        self.spill(frame)
        for name in frame.listing.dead[target]:
            self.env.pop((frame, name), None)
        frame.waiting[target].append(self.here())

    def follow(self, frame: Frame, first: int, last: int) -> None:
        """Continue, in order, every edge that waits between two positions."""
        while ready := [at for at in frame.waiting if first <= at <= last]:
            at = min(ready)
            with suppress(Unreachable):
                self.locate(frame, at)
                self.join(frame.waiting.pop(at))
                if at not in frame.listing.loop_ends:
                    self.run_straight(frame, at)
                elif any(at < other <= frame.listing.loop_ends[at] for other in frame.waiting):
                    raise Refusal("jumps into the middle of a loop")
                elif frame.listing.instructions[at].opname == "FOR_ITER":
                    self.run_for(frame, at)
                else:
                    self.run_while(frame, at)

    def locate(self, frame: Frame, at: int) -> None:
        frame.at, self.in_hook = at, frame.in_hook
        self.site = (*frame.site, (id(frame.code), at))
        if not frame.internal:
            self.line = frame.listing.lines[at] or self.line

    def run_straight(self, frame: Frame, at: int) -> None:
        self.unspill(frame)
        if frame.listing.only_raises(at):
            self.locate(frame, at)
            raise self.fail()
        while True:
            self.locate(frame, at)
            self.spend()
            if frame.stack and type(frame.stack[-1]).__module__ == "numpy":
                frame.stack[-1] = self.numpy_scalar(frame.stack[-1])
            if not self.execute(frame, frame.listing.instructions[at]):
                return None
            at += 1
            if at in frame.listing.labels:
                return self.jump(frame, at)

    def run_while(self, frame: Frame, first: int) -> None:
        def body() -> list[Edge]:
            with suppress(Unreachable):
                if not frame.internal:
                    self.primitive_poll()
                self.run_straight(frame, first)
            self.follow(frame, first + 1, frame.listing.loop_ends[first])
            self.locate(frame, first)
            return frame.waiting.pop(first, [])

        self.loop(body)

    def for_each(self, frame: Frame, items: Value, body: Body) -> None:
        self.iterate(items, body)

    def run_for(self, frame: Frame, first: int) -> None:
        def body(item: Value) -> None:
            site, in_hook = self.site, self.in_hook
            self.unspill(frame)
            frame.stack.append(item)
            self.jump(frame, first + 1)
            try:
                self.follow(frame, first + 1, frame.listing.loop_ends[first])
                self.locate(frame, first)
                self.join(frame.waiting.pop(first, []))
            finally:
                self.site, self.in_hook = site, in_hook

        self.unspill(frame)
        self.spill(frame)
        self.for_each(frame, frame.stack[-ITERATOR_SLOTS], body)
        self.unspill(frame)
        self.leave_loop(frame)
        self.jump(frame, frame.listing.jumps[first])
