"""The steps that the kernels take, written once over any problem `p`. They are translated with
the hooks inlined, and never run as they are.

A node is `(state, extra)`, where `extra` is `(weight,)` for a weighted problem and else `()`.
"""

from typing import Any

from clew.engine.abi import Tally
from clew.engine.compiler.prelude import lowest_bit, primitive, require

push = primitive("push")  # (channel, name of a shape, value, condition)
tally = primitive("tally")  # (counter, amount)
branch_free = primitive("branch_free")  # (function, *args): its truth, if cheap without jumps
rarely = primitive("rarely")  # (): lanes should skip this branch when none takes it
mask_of = primitive("mask_of")  # (choices): the mask behind `bits`, or a fault

OUT, BACK, TESTS, NODES = Tally.OUT, Tally.BACK, Tally.TESTS, Tally.NODES
LOW, SOLVED, OPEN = Tally.LOW, Tally.SOLVED, Tally.OPEN


def child_of(p: Any, node: Any, choice: Any) -> Any:
    state, extra = node
    if extra:
        weight = p.weight(state, choice)
        if weight != 1:
            rarely()
            require(weight >= 0)
            extra = (extra[0] * weight,)
    return p.extend(state, choice), extra


def counted(p: Any, node: Any) -> bool:
    """Count a node if it is a solution."""
    state, extra = node
    if not p.is_solution(state):
        return False
    tally(LOW, extra[0] if extra else 1)
    return True


# Depth first


def expand(p: Any, node: Any) -> None:
    for choice in p.choices(node[0]):
        tally(TESTS, 1)
        push(OUT, "choice", choice, branch_free(p.allows, node[0], choice))


def enter(p: Any, node: Any, choice: Any) -> None:
    child = child_of(p, node, choice)
    push(OUT, "node", child, True)
    if counted(p, child):
        tally(SOLVED, 1)
    else:
        tally(OPEN, 1)


def retract(p: Any, node: Any, choice: Any) -> None:
    p.retract(node[0], choice)


# In lanes


def attempt(p: Any, node: Any, choice: Any, keep: Any) -> None:
    tally(TESTS, 1)
    if p.allows(node[0], choice):
        tally(NODES, 1)
        child = child_of(p, node, choice)
        if not counted(p, child):
            keep(p, child)


def seed_bits(p: Any, node: Any) -> None:
    mask = mask_of(p.choices(node[0]))
    push(OUT, "masked", (node, mask), mask != 0)


def step_bits(p: Any, frame: Any) -> None:
    """Try one choice of a node, and put the node back if it has more."""
    node, untried = frame
    bit = lowest_bit(untried)
    push(BACK, "masked", (node, untried ^ bit), untried != bit)
    attempt(p, node, bit, seed_bits)


def seed_all(p: Any, node: Any) -> None:
    push(OUT, "node", node, True)


def step_all(p: Any, node: Any) -> None:
    """Try every choice of a node."""
    for choice in p.choices(node[0]):
        attempt(p, node, choice, seed_all)
