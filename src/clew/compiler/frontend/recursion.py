"""Decides how a Python function is called: inlined, or if that would not soon end, as a routine."""

from __future__ import annotations

import operator
from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from types import CodeType

from clew.bytecode import is_async, is_generator
from clew.compiler.frontend.builder import Builder, Edge
from clew.compiler.frontend.effects import Effects, cells_behind, roots, watching
from clew.compiler.frontend.flow import same
from clew.compiler.frontend.frames import is_internal, parameters
from clew.compiler.frontend.inlining import DEEPEST_CALL, enter_frame
from clew.compiler.frontend.iteration import in_any_order, iterate
from clew.compiler.frontend.listing import listing
from clew.compiler.frontend.routines import Routine
from clew.compiler.ir import Line
from clew.compiler.library import prelude
from clew.compiler.library.primitives import is_shuffled
from clew.compiler.values import Body, Closure, Ref, Refusal, Row, Stream, Value, Word
from clew.results import NotCompilable

UNFOLDED = {False: 1000, True: 20_000}  # instructions; in lanes, which have no routines, more
Variables = dict[str, Value]


class Way(Enum):
    """How a call is translated."""

    TRIAL = auto()  # inlined, unless it proves recursive and long
    INLINED = auto()  # however long, since no routine will do
    ROUTINE = auto()
    COLLECTED = auto()  # a generator, as a routine that returns a list


@dataclass(eq=False)
class Activation:
    """A call of one of the user's functions, while it is being translated."""

    function: Closure
    variables: Variables
    on_yield: Body | None
    site: tuple[Hashable, ...]
    instructions: int  # that had been followed before it
    way: Way = Way.TRIAL
    routine: Routine | None = None

    def is_of(self, function: Closure) -> bool:
        own = self.function
        alike = own.code is function.code and own.globals is function.globals
        return alike and all(map(operator.is_, own.cells, function.cells))


class Again(Exception):
    """A call that is in progress must be translated in another way."""

    def __init__(self, call: Activation, way: Way) -> None:
        self.call, self.way = call, way


def call_python(
    b: Builder, function: Closure, args: tuple[Value, ...], keywords: dict[str, Value]
) -> Value:
    """Translate a call of a Python function. A generator waits until something loops over it."""
    variables = parameters(b, function, args, keywords)
    if is_async(function.code):
        raise Refusal("calls an async function")
    if is_generator(function.code):
        if listing(function.code).has_handlers:  # which run when it is dropped half done
            raise Refusal(f"calls {function.code.co_name}, a generator that uses `try`")
        stream = Stream(lambda body: enter(b, function, variables, body), b.loops)
        if is_shuffled(b, source := variables.get(".0")):  # a generator expression
            stream.any_order = lambda body: enter(
                b, function, {".0": in_any_order(b, source)}, body
            )
        return stream
    return enter(b, function, variables, None)


def enter(b: Builder, function: Closure, variables: Variables, on_yield: Body | None) -> Value:
    """Translate a function's body here, or a call of the routine that has it."""
    if b.raw or is_internal(b, function):
        return enter_frame(b, function, variables, on_yield)
    site = b.site if b.in_hook else ()
    call = Activation(function, variables, on_yield, site, b.instructions)
    if ".0" in variables:  # A comprehension recurs only with the function around it.
        return follow(b, call, variables, on_yield)
    earlier = [other for other in b.callers if other.is_of(function)]
    if not earlier:
        return first_call(b, call)
    first = earlier[0]
    if first.way is Way.COLLECTED:
        assert first.routine and on_yield
        return iterate(b, first.routine.call(b, variables), on_yield)
    if first.routine:
        if on_yield is not first.on_yield:
            raise Again(first, Way.COLLECTED)
        return first.routine.call(b, variables)
    long = first.way is Way.TRIAL and b.instructions - first.instructions > UNFOLDED[b.in_lanes]
    endless = any(all(map(looks_same, c.variables.values(), variables.values())) for c in earlier)
    if long or endless or len(b.site) > DEEPEST_CALL - 12:
        raise Again(outermost_recurring(b, first), Way.ROUTINE)
    return follow(b, call, variables, on_yield)


def looks_same(one: Value, other: Value) -> bool:
    """Whether nothing that is known of two values could make a recursion end for only one."""
    if type(one) is type(other) is Row:
        return len(one.items) == len(other.items) and all(map(looks_same, one.items, other.items))
    return same(one, other) or (type(one) is type(other) and type(one) in (Word, Ref))


def outermost_recurring(b: Builder, call: Activation) -> Activation:
    """Where functions call each other, one routine for the first is enough."""
    for at, other in enumerate(b.callers[: b.callers.index(call)]):
        is_candidate = other.way is Way.TRIAL and ".0" not in other.variables
        if is_candidate and any(later.is_of(other.function) for later in b.callers[at + 1 :]):
            return other  # type: ignore[no-any-return]
    return call


def follow(b: Builder, call: Activation, variables: Variables, on_yield: Body | None) -> Value:
    callers, b.callers = b.callers, (*b.callers, call)
    try:
        return enter_frame(b, call.function, variables, on_yield)
    finally:
        b.callers = callers


def skip_trial(b: Builder, code: CodeType) -> None:
    """The first function to be called is known to need a routine."""
    b.types.long_loops.add((((), id(code), b.in_lanes), Way.ROUTINE))


def first_call(b: Builder, call: Activation) -> Value:
    """Translate a call in the first way that works. Later passes start from that one."""
    block, env, mark, line = b.block, dict(b.env), len(b.blocks), b.line
    key = call.site, id(call.function.code), b.in_lanes
    known = [way for way in (Way.COLLECTED, Way.ROUTINE) if (key, way) in b.types.long_loops]
    call.way = (*known, Way.TRIAL)[0]
    refusal: tuple[Refusal, Line] | None = None
    while True:
        try:
            return translate(b, call)
        except Again as again:
            if again.call is not call:
                raise
            if refusal:
                break
            call.way = again.way
            b.types.long_loops.add((key, call.way))
        except Refusal as error:
            if refusal:
                break
            if not call.routine or b.types.changed:
                raise
            call.way, refusal = Way.INLINED, (error, b.line)
        b.discard_from(mark)
        b.resume(Edge(block, dict(env)))
        b.line, call.routine = line, None
    reason, b.line = refusal  # why no routine would do, which says more than why inlining failed
    raise reason


def translate(b: Builder, call: Activation) -> Value:
    if call.way in (Way.TRIAL, Way.INLINED):
        return follow(b, call, call.variables, call.on_yield)
    if b.in_lanes:
        raise NotCompilable("lanes have no recursion")
    if call.way is Way.COLLECTED:
        return collected(b, call)
    name, yields = call.function.code.co_name, call.on_yield is not None
    call.routine = Routine(b, name, lambda new: follow(b, call, new, call.on_yield), yields)
    return call.routine.write(b, call.variables)


def collected(b: Builder, call: Activation) -> None:
    """Run a generator to its end, and then loop over what it gave. That is the same if the
    generator changes nothing, and the loop nothing that the generator reads."""

    def as_list(variables: Variables) -> Value:
        items = Stream(lambda body: follow(b, call, variables, body), b.loops)
        return b.call(prelude.collect, list, items)

    def body(item: Value) -> None:
        assert call.on_yield
        with watching(b) as effects:
            turns.append(effects)
            call.on_yield(item)
        if not all(same(b.env.get(cell), value) for cell, value in cells.items()):
            raise refusal

    name, turns = call.function.code.co_name, list[Effects]()
    refusal = Refusal(f"loops over {name} within {name} while data changes (use `yield from`)")
    cells = {cell: b.env[cell] for cell in cells_behind(b, call.function, *call.variables.values())}
    call.routine = routine = Routine(b, name, as_list, yields=False)
    items = routine.write(b, call.variables)
    if routine.effects.written or routine.effects.assigns:
        raise refusal
    try:
        iterate(b, items, body)
    finally:
        if any(roots(turn.written) & roots(routine.effects.measured) for turn in turns):
            raise refusal
