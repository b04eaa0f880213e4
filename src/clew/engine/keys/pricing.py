"""The step of the walkers that compare states by price. It is translated, and never run.

A child's price is its cost if it is a solution, and else its bound. Prices and amounts travel as
ranks: ints in the order of the floats that equal them.

For each child under the ceiling, the step pushes words to `back`: its rank and its label, which is
twice the number of its choice, plus 1 for a solution. For any other it goes on with the amounts,
and then the key of `dominance`, and pushes the state to `out`. Where states are packed, `out` has
the cells of that key and then the state's, and `back` has the length of each. The last word is
the least rank that was not under the ceiling.
"""

from typing import Any

from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.memory import flatten
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_float
from clew.compiler.ir import Op
from clew.compiler.library.primitives import require
from clew.compiler.values import Refusal, Value, Word
from clew.engine.abi import CHOICE_BITS, HIGHEST_RANK, LOWEST_RANK
from clew.engine.keys.bits import Writer
from clew.engine.keys.steps import (
    KeyedTranslator,
    as_state,
    conformed,
    packed,
    push_record,
    unpacked,
    write_key,
)
from clew.engine.translation.primitives import push, tally
from clew.engine.translation.steps import BACK, NODES, TESTS
from clew.engine.walkers.prices import Pricing


def offers(p: Any, ceiling: int, node: Any = None, *, pricing: Pricing) -> None:
    state, beyond = unpacked() if node is None else node[0], HIGHEST_RANK
    for number, choice in enumerate(p.choices(state)):
        tally(TESTS, 1)
        if p.allows(state, choice):
            tally(NODES, 1)
            require(number >> CHOICE_BITS == 0)
            child = p.extend(state, choice)
            if solved := bool(p.is_solution(child)):
                price = ranked(p.cost(child) if pricing.cost else 0)
            else:
                price = ranked(p.bound(child)) if pricing.bound else LOWEST_RANK
            if price < ceiling:
                push_words(price, 2 * number + solved)
                if not solved:
                    push_open(p, child, pricing.amounts, node is None)
            else:
                beyond = min(beyond, price)
            p.retract(state, choice)
    push_words(beyond)


def push_open(p: Any, child: Any, count: int | None, packs: bool) -> None:
    if count is not None:
        key, amounts = p.dominance(child)
        require(len(amounts) == count)
        for amount in amounts:
            push_words(ranked(amount))
        push_key(conformed("key", key), packs)
    push_state(as_state(child), packs)


@primitive
def ranked(b: KeyedTranslator, number: Value) -> Word:
    """A number's rank. It faults on an int that no float equals."""
    if sequence_type(number) in (tuple, list):
        raise Refusal("has a cost of several numbers, or such a bound or amount")
    bits = b.emit("fadd", as_float(b, number), 0)  # which takes the sign off -0.0
    b.check(b.emit("feq", bits, bits))
    below = b.emit("and", b.emit("shr", bits, 63), (1 << 63) - 1)
    return Word(b.emit("xor", bits, below))


@primitive
def push_words(b: KeyedTranslator, *words: Value) -> None:
    for word in words:
        push(b, BACK, "word", word, True)


@primitive
def push_key(b: KeyedTranslator, key: Value, packs: bool) -> None:
    shape = b.types.named["key"]
    if packs:  # The parent's bits are another packer's, so none are copied.
        push_words(b, write_key(b, Writer(b, b.parent[0], b.emit("move", 0)), key, shape, ()))
    else:
        for word in flatten(b, key, shape):
            b.block.ops.append(Op("push", None, (word,), b.line, (BACK, "word")))


@primitive
def push_state(b: KeyedTranslator, state: Value, packs: bool) -> None:
    if packs:
        push_words(b, packed(b, state))
    else:
        push_record(b, state, ())
