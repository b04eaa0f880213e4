"""Joins and loops: where several ways through the code meet, their variables become registers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any, TypeVar, cast

from clew.compiler.frontend.builder import Builder, Edge, Env
from clew.compiler.frontend.memory import assemble, flatten
from clew.compiler.ir import Fault, Operand, Reg
from clew.compiler.shapes import Shape, is_maybe, is_union, size
from clew.compiler.values import (
    ANYTHING,
    UNBOUND,
    Body,
    Cell,
    Either,
    Perhaps,
    Refusal,
    Row,
    Union,
    Unreachable,
    Value,
    Word,
)

Handler = TypeVar("Handler", bound=Callable[..., Any])
Shapes = dict[Hashable, Shape]  # of the variables that are in registers
UNSET = Row((False, ANYTHING), Perhaps)


def same(one: Value, other: Value) -> bool:
    return one is other or (type(one) is type(other) is int and one == other)


def label(key: Any) -> Hashable:
    """A name for a variable that stays the same when code is translated again."""
    return (key[0].label, key[1]) if isinstance(key, tuple) else getattr(key, "label", None)


def by_cases(function: Handler) -> Handler:
    """Let an operation take an `Either`. What it cannot do with None, Python cannot either."""

    @functools.wraps(function)
    def split(b: Builder, *args: Value) -> Value:
        has_none = False
        for at, arg in enumerate(args):
            has_none |= arg is None
            if isinstance(arg, Either):
                before, after = args[:at], args[at + 1 :]
                return cases(b, arg, lambda one: split(b, *before, one, *after))  # noqa: B023
        if not has_none:
            return function(b, *args)
        return or_fault(b, lambda: function(b, *args), Fault.RAISES, [])

    return cast(Handler, split)


def or_fault(
    b: Builder, write: Callable[[], Value], fault: Fault, refusals: list[Refusal]
) -> Value:
    """Write some code. If that is refused, add the reason to a list and write a fault instead."""
    entry, mark, line = Edge(b.block, dict(b.env)), len(b.blocks), b.line
    b.step_into_new_block()
    try:
        return write()
    except Refusal as refusal:
        refusals.append(refusal)
        b.discard_from(mark)
        b.resume(entry)
        b.block.targets, b.line = (), line
        raise b.fail(fault) from None


def join(b: Builder, edges: Iterable[Edge]) -> None:
    """Carry on from where several edges meet."""
    edges = [edge for edge in edges if not edge.block.discarded]
    if not edges:
        raise Unreachable
    env = edges[0].env if len(edges) == 1 else common_env(b, edges)
    target = b.new_block()  # always, so that blocks stay in the order they run
    for edge in edges:
        edge.block.targets = (target,)
    b.resume(Edge(target, env))


def common_env(b: Builder, edges: list[Edge]) -> Env:
    """The variables after a join. Those that differ between the edges get new registers."""
    first, *others = (edge.env for edge in edges)
    env = dict(first)
    differing: Env = {}
    for other in others:
        differing |= {key: None for key, value in other.items() if first.get(key, env) is not value}
        differing |= {key: None for key in first if key not in other}
    for key in differing:
        # A cell outlives its call, and is missing only where that call was never made.
        holders = [edge for edge in edges if key in edge.env or not isinstance(key, Cell)]
        values = alike([edge.env.get(key, absent(key)) for edge in holders])
        if all(same(value, values[0]) for value in values):
            env[key] = values[0]
        elif any(value is UNBOUND for value in values):
            env[key] = UNBOUND
        else:
            env[key] = meet(b, holders, values, key)
            if may_be_unset(values[0]) and not may_be_unset(env[key]):
                env[key] = UNBOUND  # No shape covers its values.
    return env


def absent(key: Any) -> Value:
    """What an edge that lacks a key has for it."""
    return UNSET if type(key) is tuple and type(key[1]) is str else UNBOUND


def may_be_unset(value: Value) -> bool:
    return type(value) is Row and value.cls is Perhaps


def alike(values: list[Value]) -> list[Value]:
    """If one of a variable's values may be unset, all must say whether they are."""
    if not any(map(may_be_unset, values)):
        return values
    return [v if v is UNBOUND or may_be_unset(v) else Row((True, v), Perhaps) for v in values]


def common_shape(b: Builder, shape: Shape, values: Iterable[Value], key: Hashable) -> Shape:
    """The least shape that covers a shape and some values."""
    for value in values:
        shape = b.types.unify(shape, b.types.shape(value), (b.site, label(key)))
    return shape


def meet(b: Builder, edges: list[Edge], values: list[Value], key: Hashable) -> Value:
    """One variable for the values that several edges bring."""
    try:
        shape: Any = common_shape(b, None, values, key)
        is_mixed = is_union(shape.items[1] if is_maybe(shape) else shape)
    except Refusal:
        is_mixed = True
    if is_mixed:
        tag = Reg()  # Each option stays as it is, so a constant is still folded.
        for number, edge in enumerate(edges):
            b.resume(edge)
            b.effect("move", number, dest=tag)
        return Either(tag, values)
    regs = [Reg() for _ in range(size(shape))]
    for edge, value in zip(edges, values, strict=True):
        b.resume(edge)
        assign(b, regs, flatten(b, value, shape))
    return assemble(regs, shape)


def each_option(b: Builder, either: Either, body: Body) -> None:
    """Branch on which option holds, write the body for each, and join.

    Code seldom expects all the types that a `Union` has, so one that does not suit it only faults.
    """
    done: list[Edge] = []
    refusals: list[Refusal] = []
    for number, option in enumerate(either.options):
        last = number == len(either.options) - 1
        this, others = [b.here()] * 2 if last else b.fork(b.emit("eq", either.tag, number))
        b.resume(this)
        with suppress(Unreachable):
            if type(either) is Union:
                or_fault(b, functools.partial(body, option), Fault.MIXED, refusals)
            else:
                body(option)
            done.append(b.here())
        b.resume(others)
    if refusals and not done:
        raise refusals[-1]
    join(b, done)


def cases(b: Builder, either: Either, function: Callable[[Value], Value]) -> Value:
    """What a function makes of whichever option holds."""
    key = object()

    def one(option: Value) -> None:
        result = function(option)
        b.env[key] = result

    each_option(b, either, one)
    return b.env.pop(key)


def new_registers(shapes: Shapes) -> list[Reg]:
    return [Reg() for _ in range(sum(map(size, shapes.values())))]


def flattened(b: Builder, env: Env, shapes: Shapes) -> list[Operand]:
    return [word for key, shape in shapes.items() for word in flatten(b, env[key], shape)]


def assembled(regs: Iterable[Reg], shapes: Shapes) -> Env:
    regs = iter(regs)
    return {key: assemble(regs, shape) for key, shape in shapes.items()}


def assign(b: Builder, regs: list[Reg], words: list[Operand]) -> None:
    """Assign several registers at once."""
    # Copy first: a loop may swap its variables.
    copies = [b.emit("move", word) if word in regs else word for word in words]
    for reg, word in zip(regs, copies, strict=True):
        b.effect("move", word, dest=reg)


def write_loop(b: Builder, body: Callable[[], list[Edge]], assigned: set[Any]) -> None:
    """Write a loop around a body that returns its back edges.

    A variable is taken to be constant until a back edge shows otherwise, and then the body is
    written again. To save that, numbers that the loop is seen to assign vary from the start.
    """
    entry, mark, outer = b.here(), len(b.blocks), b.loops
    shapes: Shapes = {}
    lost: dict[Hashable, Value] = {}
    site, expected = b.site, assigned | b.looping
    seen = b.types.varying.get(site, ())
    for key, value in entry.env.items():
        if type(value) in (int, bool, Word) and (key in expected or (seen and label(key) in seen)):
            shapes[key] = b.types.shape(value)
    while True:
        b.resume(Edge(entry.block, entry.env | lost))
        b.step_into_new_block()
        assign(b, regs := new_registers(shapes), flattened(b, b.env, shapes))
        b.env |= assembled(regs, shapes)
        b.step_into_new_block()
        header = Edge(b.block, dict(b.env))
        b.loops, before = (*outer, header.block), b.loops_written
        try:
            edges = [edge for edge in body() if not edge.block.discarded]
        finally:
            b.loops = outer
        # What the body sets for a later turn, or for after the loop, starts out unset.
        new: set[Any] = {key for edge in edges for key in edge.env.keys() - header.env.keys()}
        new = {key for key in new if absent(key) is UNSET and key[0] in b.frames}
        entry.env.update(dict.fromkeys(sorted(new, key=lambda key: key[1]), UNSET))
        if not (generalize(b, header.env, edges, shapes, lost) or new):
            break
        b.types.varying.setdefault(site, set()).update(map(label, shapes))
        b.discard_from(mark)
    for edge in edges:
        b.resume(edge)
        if b.loops_written > before:  # Short loops, nested, can run for hours.
            b.poll()
        assign(b, regs, flattened(b, b.env, shapes))
        edge.block.targets = (header.block,)
    b.loops_written += 1


def generalize(b: Builder, header: Env, edges: list[Edge], shapes: Shapes, lost: Env) -> bool:
    """Widen a loop's variables to cover its back edges. Return whether any changed."""
    changed = False
    for key, value in header.items():
        if may_be_unset(value):
            for edge in edges:
                edge.env[key] = alike([UNSET, edge.env.get(key, UNSET)])[1]
        values = [edge.env.get(key, UNBOUND) for edge in edges]
        if value is UNBOUND or all(same(value, other) for other in values):
            continue
        try:
            shape = common_shape(b, shapes.get(key), [value, *values], key)
            changed |= key not in shapes or shape is not shapes[key]
            shapes[key] = shape
        except Refusal:
            shapes.pop(key, None)
            lost[key], changed = UNBOUND, True
    return changed
