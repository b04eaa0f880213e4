"""The steps of the walkers that keep states as keys. They are translated, and never run.

A step that packs gets its state's key in the heap. It pushes its children's keys to `out` a cell at
a time, and to `back` each one's length with the rest of its record.
"""

from typing import Any

from clew.compiler.frontend.memory import assemble, flatten
from clew.compiler.frontend.registry import primitive
from clew.compiler.ir import Op, Reg
from clew.compiler.library.primitives import require
from clew.compiler.shapes import Shape, parts, regions
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind, Row, Value, Word
from clew.engine.keys.bits import Reader, Writer, close
from clew.engine.keys.choosing import Samples, packer_for
from clew.engine.translation.primitives import StepTranslator, loosened, push, tally
from clew.engine.translation.steps import (
    BACK,
    NODES,
    OUT,
    TESTS,
    child_of,
    count_in_passing,
    counted,
)


class KeyedTranslator(StepTranslator):
    """A translator that also knows how states are packed."""

    library = (*StepTranslator.library, "clew.engine.keys.")
    has_trail = False
    parent: tuple[Reader, Reg]  # its key, and where its parts end in the arena

    def __init__(self, types: TypeState, samples: Samples) -> None:
        super().__init__(types)
        self.samples = samples  # of states, for the packers to bet on


def successors(p: Any, node: Any = None) -> None:
    """Push each child that is not a solution, and with it the caller's number for the parent."""
    state = unpacked() if node is None else node[0]
    unit = (1,) if is_weighted() else ()
    count_in_passing(p, (state, unit))
    for choice in loosened(p.choices(state)):
        tally(TESTS, 1)
        if p.allows(state, choice):
            tally(NODES, 1)
            child = child_of(p, (state, unit), choice)
            if not counted(p, child):
                require(not unit or child[1][0] >> 62 == 0)
                if node is None:
                    push_packed(child[0], child[1])
                else:
                    push(OUT, "node", child, True)
                    push(BACK, "parent", given_number(), True)
            p.retract(state, choice)


def moves(p: Any, node: Any = None, numbered: bool = False) -> None:
    """Push each child with its choice, or the number of that, and whether it is a solution."""
    state = unpacked() if node is None else node[0]
    for number, choice in enumerate(p.choices(state)):
        tally(TESTS, 1)
        if p.allows(state, choice):
            child = p.extend(state, choice)
            rest = conformed("label", number if numbered else choice), bool(p.is_solution(child))
            if node is None:
                push_packed(child, rest)
            else:
                push_record(as_state(child), rest)
            p.retract(state, choice)


@primitive
def unpacked(b: KeyedTranslator) -> Value:
    """The state whose key is at the address that the kernel passed."""
    source = Reader(b, b.emit("count"))
    state = as_state(b, call_packer(b, state_shape(b), b.samples, "read", source))
    b.parent = source, b.emit("get", note="arena_top")
    return state


@primitive
def push_packed(b: KeyedTranslator, state: Value, rest: Value) -> None:
    """Push a state's key, and then its length with some more words."""
    push(b, BACK, "rest", Row((packed(b, as_state(b, state)), rest)), True)


def packed(b: KeyedTranslator, state: Value) -> Word:
    return write_key(b, Writer(b, *b.parent), state, state_shape(b), b.samples)


def write_key(
    b: KeyedTranslator, out: Writer, value: Value, shape: Shape, samples: Samples
) -> Word:
    """Push the cells of a value, and return how many there are."""
    sorts = any(region.type is frozenset for region in regions(shape))
    if sorts or not b.types.changed:  # Otherwise this pass would learn nothing, and be thrown away.
        call_packer(b, shape, samples, "write", out, value)
    return close(b, out)


def call_packer(
    b: KeyedTranslator, shape: Shape, samples: Samples, method: str, *args: Value
) -> Value:
    site = b.site
    outline = tuple(part if isinstance(part, Kind) else type(part) for part in parts(shape))
    b.site = (*site, outline)  # since the lists that it sorted for a narrower shape no longer fit
    result = b.call(getattr(packer_for(shape, b.types, samples), method), *args)
    b.site = site
    return result


def state_shape(b: StepTranslator) -> Shape:
    node: Any = b.types.named["node"]
    return node.items[0]  # type: ignore[no-any-return]


def in_shape(b: StepTranslator, value: Value, shape: Shape) -> Value:
    return assemble([b.emit("move", word) for word in flatten(b, value, shape)], shape)


@primitive
def conformed(b: StepTranslator, name: str, value: Value) -> Value:
    """The same value, laid out in the shape of that name."""
    return in_shape(b, value, b.types.widen(name, value))


@primitive
def as_state(b: StepTranslator, state: Value) -> Value:
    """The same state, laid out as all the others."""
    b.types.widen("node", Row((state, (1,) * is_weighted(b))))
    return in_shape(b, state, state_shape(b))


@primitive
def push_record(b: StepTranslator, state: Value, rest: Value) -> None:
    """Push a state, which will come back as a node, and more words after it."""
    words = [*flatten(b, state, state_shape(b)), *flatten(b, rest, b.types.shape(rest))]
    b.block.ops.append(Op("push", None, tuple(words), b.line, (OUT, "node")))


@primitive
def is_weighted(b: StepTranslator) -> bool:
    node: Any = b.types.named["node"]
    return bool(node.items[1].items)


@primitive
def given_number(b: StepTranslator) -> Word:
    """The `count` that the kernel passed."""
    return Word(b.emit("count"))
