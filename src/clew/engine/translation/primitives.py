"""The primitives that the steps use to talk to their kernel."""

from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from clew.compiler.backend.passes import changes_memory, loop_headers
from clew.compiler.backend.predication import predicate
from clew.compiler.frontend.builder import Edge
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.containers import unpack
from clew.compiler.frontend.flow import each_option, join
from clew.compiler.frontend.iteration import in_any_order, iterate
from clew.compiler.frontend.memory import assemble, displaced, flatten
from clew.compiler.frontend.operators import binary, compare, negation, require_true, truth_of
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int, as_value
from clew.compiler.frontend.translator import Translator
from clew.compiler.ir import Fault, Op
from clew.compiler.library.primitives import is_shuffled, peek
from clew.compiler.shapes import size
from clew.compiler.typestate import TypeState
from clew.compiler.values import (
    Body,
    Either,
    Span,
    Stream,
    Unreachable,
    Value,
    Word,
    bounds_of,
    make_tuple,
)
from clew.engine.presenting import Printer
from clew.engine.translation.forms import Form

CHEAP_TEST = 120  # ops


class StepTranslator(Translator):
    """A translator that can also answer what the steps ask about their problem."""

    library = (*Translator.library, "clew.engine.translation.")
    has_trail = True
    form = Form()
    filters = False  # whether `expand` is to call `allows`
    ordered = True  # whether the order of the choices matters, as it does not to a count
    retracts = False  # whether lanes must, since they hold `flags`
    printer: Printer | None = None  # whose lines are wanted in place of solutions
    writer: Any = None  # that has written a solution

    def __init__(self, types: TypeState) -> None:
        super().__init__(types)
        self.offers: list[Value] = []  # what `choices` may return
        self.called: set[CodeType] = set()

    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        if type(function) is FunctionType:
            self.called.add(function.__code__)
        return Translator.call(self, function, *args, **keywords)


@primitive
def push(b: StepTranslator, channel: str, name: str, value: Value, condition: Value) -> None:
    """If the condition holds, append a value to a channel, in the shape of that name."""
    shape = b.types.widen(name, value)
    words = flatten(b, value, shape) or [0]
    if condition is not False:
        guard = condition.reg if isinstance(condition, Word) else None
        b.block.ops.append(Op("push", None, tuple(words), b.line, (channel, name), guard))


@primitive
def tally(b: StepTranslator, counter: str, amount: Value) -> None:
    """Add to one of the `Tallies`."""
    b.effect("tally", as_int(b, amount), note=counter)


@primitive
def rarely(b: StepTranslator) -> None:
    """Lanes should skip this branch when none takes it."""
    b.effect("rare")


@primitive
def noted(b: StepTranslator, choices: Value) -> Value:
    """The same choices, having seen what kind they are."""
    if isinstance(choices, Either):
        for option in choices.options:
            noted(b, option)
    else:
        b.offers.append(choices)
    return choices


@primitive
def loosened(b: StepTranslator, choices: Value) -> Value:
    """The same choices, in any order if that does not matter."""

    def feed(body: Body, items: Value = choices) -> None:
        if isinstance(items, Either):
            return each_option(b, items, lambda option: feed(body, option))
        b.indifferent = body
        b.types.shuffled |= is_shuffled(b, items)
        return iterate(b, in_any_order(b, items), body)

    return choices if b.ordered else Stream(feed, b.loops)


@primitive
def branch_free(b: StepTranslator, function: Value, *args: Value) -> Value:
    """Run every branch of a cheap test and pick the result, which spares mispredictions.
    If that would fault, perhaps in a branch not taken, run the test again as written."""
    entry, mark, key = b.here(), len(b.blocks), object()

    def test(start: Edge) -> Edge:
        b.resume(Edge(start.block, dict(start.env)))
        b.step_into_new_block()
        result = truth_of(b, b.call(function, *args))
        b.env[key] = result
        return b.here()

    ways = [test(entry)]
    blocks = b.blocks[mark:]
    ops = [op for block in blocks for op in block.ops]
    cheap = len(ops) <= CHEAP_TEST and not loop_headers(blocks) and not changes_memory(ops)
    if cheap and any(block.condition for block in blocks):
        (quick,) = b.blocks[mark:] = entry.block.targets = tuple(predicate(blocks))
        ways = [Edge(quick, ways[0].env)]
        for op in quick.ops:
            op.guard = op.guard if op.args == (0,) else None
        quick.escape = b.new_block()
        with suppress(Unreachable):
            ways.append(test(Edge(quick.escape, entry.env)))
    join(b, ways)
    return b.env.pop(key)


def each_kind(
    b: StepTranslator, choices: Value, take: Callable[[Value], Value], empty: Value
) -> Value:
    """What `take` makes of the choices. Where it returns None, there must be none."""
    key = object()

    def visit(option: Value) -> None:
        if isinstance(option, Either):
            return each_option(b, option, visit)
        if (result := take(option)) is None:
            sized = sequence_type(option) or type(option) in (range, Span)
            require_true(b, bool(sized) and negation(b, option))
        b.env[key] = empty if result is None else result
        return None

    visit(choices)
    return b.env.pop(key)


@primitive
def mask_of(b: StepTranslator, choices: Value) -> Value:
    """The mask behind `bits`, or a fault."""

    def mask(option: Value) -> Value:
        if not isinstance(option, Stream) or option.mask is None or option.used_in:
            return None
        require_true(b, compare(b, ">=", option.mask, 0))
        return option.mask

    return each_kind(b, choices, mask, 0)


@primitive
def range_of(b: StepTranslator, choices: Value) -> Value:
    """The start, stop and step of a range, or a fault."""

    def bounds(option: Value) -> Value:
        fits = type(option) in (range, Span) and bounds_of(option)[2] == b.form.step
        return make_tuple(bounds_of(option)[:2]) if fits else None

    return make_tuple([*unpack(b, each_kind(b, choices, bounds, (0, 0)), 2), b.form.step])


@primitive
def menu_of(b: StepTranslator, choices: Value) -> Value:
    """The handle that `pick` needs, and the choices as one range or table."""
    constant = b.form.constant is not None
    if constant and type(choices) in (range, tuple, list):
        return make_tuple([(), choices])
    if b.form.name == "range":
        start, stop, step = unpack(b, range_of(b, choices), 3)
        return make_tuple([() if constant else start, Span(start, stop, step)])
    table = each_kind(b, choices, lambda o: o if sequence_type(o) else None, ())
    return make_tuple([() if constant else table, table])


@primitive
def pick(b: StepTranslator, handle: Value, at: Word) -> Value:
    """The choice at a place in a menu, unchecked."""
    form = b.form
    if form.name == "table":
        return peek(b, handle if form.constant is None else form.constant, at)
    if form.constant and not all(0 <= end < 1 << 31 for end in bounds_of(form.constant)):
        return binary(b, "+", form.constant.start, binary(b, "*", at, form.step))
    start = handle if form.constant is None else form.constant.start
    return Word(b.emit("offset", as_int(b, start), b.emit("scale", at.reg, form.step)))


@primitive
def with_bit(b: StepTranslator, mask: Value, at: Value, truth: Value) -> Word:
    """`mask | truth << at`, unchecked."""
    bit = b.emit("place", as_int(b, truth), as_int(b, at))
    return Word(b.emit("or", as_int(b, mask), bit))


@primitive
def filters(b: StepTranslator) -> bool:
    return b.filters


@primitive
def retracts(b: StepTranslator) -> bool:
    return b.retracts


@primitive
def stack_top(b: StepTranslator, *address: Value) -> Value:
    """Read or move the top of the choices, which are stacked down from the arena's end."""
    if address:
        return b.effect("set", as_int(b, *address), note="arena_end")
    return Word(b.emit("get", note="arena_end"))


@primitive
def stash(b: StepTranslator, address: Word, choice: Value, keep: Value) -> Word:
    """Write a choice below an address. Return the next address, which moves if it is kept."""
    words = flatten(b, choice, b.types.widen("choice", choice))
    below = displaced(b, address.reg, -len(words))
    b.check(b.emit("le", b.emit("get", note="arena_top"), below), Fault.ROOM)
    b.effect("set", below, note="arena_end")  # keeps new sequences clear of it
    for at, word in enumerate(words):
        b.effect("store", displaced(b, below, at), word)
    return Word(b.emit("offset", address.reg, b.emit("scale", as_int(b, keep), -len(words))))


@primitive
def unstash(b: StepTranslator, address: Word) -> Value:
    """The choice below an address, and the next address."""
    shape = b.types.named.get("choice")
    below = displaced(b, address.reg, -size(shape))
    words = [b.emit("load", displaced(b, below, at)) for at in range(size(shape))]
    return make_tuple([assemble(words, shape), as_value(below)])
