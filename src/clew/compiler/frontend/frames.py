"""One inlined call: its parameters, its stack, and the ways through it that wait to be followed."""

from __future__ import annotations

import builtins
import inspect
import os
import sys
from collections import defaultdict
from collections.abc import Hashable
from types import FunctionType
from typing import Any

from clew.compiler.frontend.builder import Builder, Edge
from clew.compiler.frontend.keywords import gathered
from clew.compiler.frontend.listing import listing
from clew.compiler.values import Body, Closure, Refusal, Value, make_tuple, tuple_items

ITERATOR_SLOTS = 1 + (sys.version_info >= (3, 15))  # on the stack, where an index may lie above it
RETURNED = 1 << 30  # the position that returns jump to
STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
STANDARD = os.path.join(os.path.dirname(os.__file__), "")
RESULT = "return value"


def is_internal(b: Builder, function: Closure) -> bool:
    """Whether a function is the library's, so that messages name its caller's line."""
    return str(function.globals.get("__name__")).startswith(b.library)


def is_installed(file: str) -> bool:
    """Whether a file is Python's or a library's."""
    return "site-packages" in file or "dist-packages" in file or file.startswith(STANDARD)


def closure_of(function: FunctionType) -> Closure:
    closure = Closure(function.__code__, function.__globals__)
    closure.defaults = function.__defaults__ or ()
    closure.keyword_defaults = function.__kwdefaults__ or {}
    closure.cells = function.__closure__ or ()
    return closure


class Frame:
    """One inlined call. Its variables are in the env, as `(frame, name)`; so is its stack,
    as `(frame, depth)`, except while a run of instructions is being followed."""

    def __init__(self, b: Builder, function: Closure, on_yield: Body | None) -> None:
        self.code = function.code
        self.listing = listing(function.code)
        self.globals = function.globals
        self.cells = dict(zip(self.code.co_freevars, function.cells, strict=True))
        self.internal = is_internal(b, function)
        self.in_hook = b.in_hook or not self.internal
        is_foreign = is_installed(self.code.co_filename) and not is_installed(b.line.file)
        self.is_named = not (self.internal or (is_foreign and b.in_hook))  # in messages
        # What is learned about a hook holds for every step that calls it.
        self.site: tuple[Hashable, ...] = b.site if b.in_hook or self.internal else ()
        self.label = len(self.site), id(self.code)
        self.on_yield, self.callers = on_yield, b.callers
        self.caller: Frame | None = b.running  # if an exception can be followed into it
        self.unordered = len(b.unordered)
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


def parameters(b: Builder, function: Closure, args: Any, keywords: dict[str, Value]) -> Any:
    """A call's first variables."""
    code = function.code
    positional = code.co_varnames[: code.co_argcount]
    is_plain = not (keywords or code.co_kwonlyargcount or code.co_flags & STARRED)
    if is_plain and len(args) == len(positional):
        return dict(zip(positional, args, strict=True))
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    defaults = zip(positional[::-1], (tuple_items(function.defaults) or ())[::-1], strict=False)
    others = {}
    if code.co_flags & inspect.CO_VARKEYWORDS:
        others = {k: v for k, v in keywords.items() if k not in named[code.co_posonlyargcount :]}
        keywords = {name: value for name, value in keywords.items() if name not in others}
    given = dict(zip(positional, args, strict=False))
    variables = dict(defaults) | function.keyword_defaults | given | keywords
    extra = args[len(positional) :]
    if code.co_flags & inspect.CO_VARARGS:
        variables[code.co_varnames[len(named)]], extra = make_tuple(extra), ()
    allowed = set(named[code.co_posonlyargcount :]) - given.keys()
    if extra or keywords.keys() - allowed or set(named) - variables.keys():
        name = code.co_name.partition("_")[2] if is_internal(b, function) else code.co_name
        raise Refusal(f"calls {name} with arguments that do not fit it")
    if code.co_flags & inspect.CO_VARKEYWORDS:
        name = code.co_varnames[len(variables)]
        variables[name] = gathered(b, code, name, others)
    return variables


def return_from(b: Builder, frame: Frame, result: Value) -> None:
    """Drop a frame's variables, and wait with the result for its other returns."""
    b.env = {key: v for key, v in b.env.items() if type(key) is not tuple or key[0] is not frame}
    b.env[frame, RESULT] = result
    frame.waiting[RETURNED].append(b.here())


def spill(b: Builder, frame: Frame) -> None:
    """Put the stack in the env, where joins can see it."""
    for depth, value in enumerate(frame.stack):
        b.env[frame, depth] = value


def unspill(b: Builder, frame: Frame) -> None:
    frame.stack = []
    while (frame, len(frame.stack)) in b.env:
        frame.stack.append(b.env.pop((frame, len(frame.stack))))


def jump(b: Builder, frame: Frame, target: int) -> None:
    """Leave the current edge waiting at an instruction."""
    spill(b, frame)
    for name in frame.listing.dead[target]:
        b.env.pop((frame, name), None)
    frame.waiting[target].append(b.here())
