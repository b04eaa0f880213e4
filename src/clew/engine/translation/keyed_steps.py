"""The steps of the walkers that keep states as keys. They are translated, and never run."""

from functools import partial
from typing import Any

from clew.compiler.frontend.containers import unpack
from clew.compiler.frontend.memory import spelling_of
from clew.compiler.frontend.operators import (
    compare,
    length_of,
    require_true,
)
from clew.compiler.frontend.registry import primitive
from clew.compiler.ir import Fault
from clew.compiler.library.primitives import require
from clew.compiler.values import (
    Ref,
    Row,
    Value,
    Word,
    is_text,
)
from clew.engine.translation.primitives import StepTranslator, push, tally
from clew.engine.translation.steps import BACK, NODES, OUT, TESTS, child_of, counted


@primitive
def shaped_like(b: StepTranslator, child: Value, parent: Value) -> Value:
    """Bet that `tuple(board)` or `row[:i] + (x,) + row[i + 1 :]` keeps a state's lengths."""
    if type(parent) is not Row:
        return child
    if parent.cls is str and is_text(child):
        child = Row((spelling_of(b, child),), str)
    if type(child) is Ref and child.region.type is parent.cls is tuple:
        even = compare(b, "==", length_of(b, child), len(parent.items))
        require_true(b, even, Fault.UNEVEN)
        child = Row(tuple(unpack(b, child, len(parent.items))))
    if type(child) is not Row or len(child.items) != len(parent.items):
        return child
    return Row(tuple(map(partial(shaped_like, b), child.items, parent.items)), child.cls)


@primitive
def given_number(b: StepTranslator) -> Word:
    """The `count` that the kernel passed."""
    return Word(b.emit("count"))


def successors(p: Any, node: Any) -> None:
    """Push each child that is not a solution, and with it the caller's number for the parent."""
    state, unit = node[0], (1,) if node[1] else ()
    for choice in p.choices(state):
        tally(TESTS, 1)
        if p.allows(state, choice):
            tally(NODES, 1)
            child = child_of(p, (state, unit), choice)
            child = shaped_like(child[0], state), child[1]
            if not counted(p, child):
                require(not unit or child[1][0] >> 62 == 0)
                push(OUT, "node", child, True)
                push(BACK, "parent", given_number(), True)
            p.retract(state, choice)


def moves(p: Any, node: Any) -> None:
    """Push each child with its choice, whether it is a solution, and room for its parent."""
    state = node[0]
    for choice in p.choices(state):
        tally(TESTS, 1)
        if p.allows(state, choice):
            child = shaped_like(p.extend(state, choice), state)
            push(OUT, "move", (state, choice, False, 0), False)  # lays a child out like a node
            push(OUT, "move", (child, choice, bool(p.is_solution(child)), 0), True)
            p.retract(state, choice)
