"""The primitives that the steps use to talk to their kernel."""

from collections.abc import Callable
from contextlib import suppress

from clew.compiler.facts import Facts
from clew.compiler.flow import Edge
from clew.compiler.ir import Fault, Op, Operand, Reg
from clew.compiler.opcodes import Translator
from clew.compiler.passes import changes_memory, loop_headers
from clew.compiler.predication import predicate
from clew.compiler.shapes import size
from clew.compiler.values import (
    Body,
    Either,
    Ref,
    Row,
    Span,
    Stream,
    Unreachable,
    Value,
    Word,
    is_text,
    make_tuple,
)
from clew.engine.translation.forms import Form
from clew.results import NotCompilable

CHEAP_TEST = 120  # ops


class StepTranslator(Translator):
    def __init__(self, facts: Facts, in_lanes: bool, form: Form, filters: bool, keys: bool) -> None:
        super().__init__(facts)
        self.in_lanes, self.form, self.filters = in_lanes, form, filters
        self.keys = keys  # whether states are kept as keys
        self.allocates = False
        self.offers: list[Value] = []  # what `choices` may return

    def allocate(self, words: Operand) -> Reg:
        if self.in_lanes:  # No need to translate the rest.
            raise NotCompilable("lanes have no arena")
        self.allocates = True
        return super().allocate(words)

    def primitive_push(self, channel: str, name: str, value: Value, condition: Value) -> None:
        shape = self.facts.widen(name, value)
        words = self.flatten(value, shape) or [0]
        if condition is not False:
            guard = condition.reg if isinstance(condition, Word) else None
            self.block.ops.append(Op("push", None, tuple(words), self.line, (channel, name), guard))

    def primitive_tally(self, counter: str, amount: Value) -> None:
        self.effect("tally", self.number(amount), note=counter)

    def primitive_rarely(self) -> None:
        self.effect("rare")

    def primitive_shaped_like(self, child: Value, parent: Value) -> Value:
        """Bet that `tuple(board)` or `row[:i] + (x,) + row[i + 1 :]` keeps a state's lengths."""
        if not self.keys or type(parent) is not Row:
            return child
        if parent.cls is str and is_text(child):
            child = Row((self.code_points(child),), str)
        if type(child) is Ref and child.region.type is parent.cls is tuple:
            even = self.compare("==", self.length(child), len(parent.items))
            self.primitive_require(even, Fault.UNEVEN)
            child = Row(tuple(self.unpack(child, len(parent.items))))
        if type(child) is not Row or len(child.items) != len(parent.items):
            return child
        return Row(tuple(map(self.primitive_shaped_like, child.items, parent.items)), child.cls)

    def primitive_noted(self, choices: Value) -> Value:
        if isinstance(choices, Either):
            for option in choices.options:
                self.primitive_noted(option)
        else:
            self.offers.append(choices)
        return choices

    def primitive_loosened(self, choices: Value) -> Value:
        def feed(body: Body, items: Value = choices) -> None:
            if isinstance(items, Either):
                return self.each_option(items, lambda option: feed(body, option))
            self.indifferent = body
            self.facts.shuffled |= self.primitive_is_shuffled(items)
            return self.iterate(self.primitive_any_order(items), body)

        return choices if self.facts.ordered else Stream(feed, self.loops)

    def primitive_branch_free(self, function: Value, *args: Value) -> Value:
        """Run every branch of a cheap test and pick the result, which spares mispredictions.
        If that would fault, perhaps in a branch not taken, run the test again as written."""
        entry, mark, key = self.here(), len(self.blocks), object()

        def test(start: Edge) -> Edge:
            self.resume(Edge(start.block, dict(start.env)))
            self.step_into_new_block()
            result = self.truth(self.call(function, *args))
            self.env[key] = result
            return self.here()

        ways = [test(entry)]
        blocks = self.blocks[mark:]
        ops = [op for block in blocks for op in block.ops]
        cheap = len(ops) <= CHEAP_TEST and not loop_headers(blocks) and not changes_memory(ops)
        if cheap and any(block.condition for block in blocks):
            (quick,) = self.blocks[mark:] = entry.block.targets = tuple(predicate(blocks))
            ways = [Edge(quick, ways[0].env)]
            for op in quick.ops:
                op.guard = op.guard if op.args == (0,) else None
            quick.escape = self.new_block()
            with suppress(Unreachable):
                ways.append(test(Edge(quick.escape, entry.env)))
        self.join(ways)
        return self.env.pop(key)

    def each_kind(self, choices: Value, take: Callable[[Value], Value], empty: Value) -> Value:
        """What `take` makes of the choices. Where it returns None, there must be none."""
        key = object()

        def visit(option: Value) -> None:
            if isinstance(option, Either):
                return self.each_option(option, visit)
            if (result := take(option)) is None:
                sized = self.sequence_type(option) or type(option) in (range, Span)
                self.primitive_require(bool(sized) and self.negation(option))
            self.env[key] = empty if result is None else result
            return None

        visit(choices)
        return self.env.pop(key)

    def primitive_mask_of(self, choices: Value) -> Value:
        def mask(option: Value) -> Value:
            if not isinstance(option, Stream) or option.mask is None or option.used_in:
                return None
            self.primitive_require(self.compare(">=", option.mask, 0))
            return option.mask

        return self.each_kind(choices, mask, 0)

    def primitive_bounds_of(self, choices: Value) -> Value:
        def bounds(option: Value) -> Value:
            fits = type(option) in (range, Span) and self.bounds(option)[2] == self.form.step
            return make_tuple(self.bounds(option)[:2]) if fits else None

        return make_tuple(
            [*self.unpack(self.each_kind(choices, bounds, (0, 0)), 2), self.form.step]
        )

    def primitive_menu_of(self, choices: Value) -> Value:
        constant = self.form.constant is not None
        if constant and type(choices) in (range, tuple, list):
            return make_tuple([(), choices])
        if self.form.name == "range":
            start, stop, step = self.unpack(self.primitive_bounds_of(choices), 3)
            return make_tuple([() if constant else start, Span(start, stop, step)])
        table = self.each_kind(choices, lambda o: o if self.sequence_type(o) else None, ())
        return make_tuple([() if constant else table, table])

    def primitive_pick(self, handle: Value, at: Word) -> Value:
        form = self.form
        if form.name == "table":
            return self.primitive_peek(handle if form.constant is None else form.constant, at)
        if form.constant and not all(0 <= end < 1 << 31 for end in self.bounds(form.constant)):
            return self.binary("+", form.constant.start, self.binary("*", at, form.step))
        start = handle if form.constant is None else form.constant.start
        return Word(self.emit("offset", self.number(start), self.emit("scale", at.reg, form.step)))

    def primitive_with_bit(self, mask: Value, at: Value, truth: Value) -> Word:
        bit = self.emit("place", self.number(truth), self.number(at))
        return Word(self.emit("or", self.number(mask), bit))

    def primitive_given_number(self) -> Word:
        return Word(self.emit("count"))

    def primitive_filters(self) -> bool:
        return self.filters

    def primitive_stack_top(self, *address: Value) -> Value:
        if address:
            return self.effect("set", self.number(*address), note="arena_end")
        return Word(self.emit("get", note="arena_end"))

    def primitive_stash(self, address: Word, choice: Value, keep: Value) -> Word:
        words = self.flatten(choice, self.facts.widen("choice", choice))
        below = self.offset(address.reg, -len(words))
        self.check(self.emit("le", self.emit("get", note="arena_top"), below), Fault.ROOM)
        self.effect("set", below, note="arena_end")  # keeps new sequences clear of it
        for at, word in enumerate(words):
            self.effect("store", self.offset(below, at), word)
        return Word(
            self.emit("offset", address.reg, self.emit("scale", self.number(keep), -len(words)))
        )

    def primitive_unstash(self, address: Word) -> Value:
        shape = self.facts.named.get("choice")
        below = self.offset(address.reg, -size(shape))
        words = [self.emit("load", self.offset(below, at)) for at in range(size(shape))]
        return make_tuple([self.assemble(words, shape), self.word(below)])
