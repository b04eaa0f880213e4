"""The steps that the kernels take, written once over any problem `p`. They are translated with
the hooks inlined, and never run as they are.

A node is `(state, extra)`, where `extra` is `(weight,)` for a weighted problem and else `()`.
"""

from typing import Any

from clew.compiler.ir import Fault
from clew.compiler.library.prelude import bits
from clew.compiler.library.primitives import count_bits, lowest_bit, require
from clew.engine.translation.binning import add_to_bin
from clew.engine.translation.forms import LONGEST_MENU
from clew.engine.translation.primitives import (
    branch_free,
    filters,
    loosened,
    mask_of,
    menu_of,
    noted,
    pick,
    push,
    range_of,
    rarely,
    retracts,
    stack_top,
    stash,
    tally,
    unstash,
    with_bit,
)
from clew.engine.variants import Counted

LONG = Fault.LONG
OUT, BACK, TESTS, NODES = "out", "back", "tests", "nodes"  # fields of `Tallies`
LOW, SOLVED, OPEN = "low", "solved", "open"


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
    """Count a node if it is a solution that ends its branch."""
    if not p.is_solution(node[0]):
        return False
    score(p, node)
    return True


def score(p: Any, node: Any) -> None:
    state, extra = node
    weight = extra[0] if extra else 1
    tally(LOW, weight)
    if isinstance(p, Counted) and p.key is not None:
        add_to_bin(p.key(state), weight)


def count_in_passing(p: Any, node: Any) -> None:
    """Where solutions end no branch, each is counted as it is expanded. Depth first, that comes
    last in the step, since after a fault the node is entered again."""
    if isinstance(p, Counted) and not p.stops and p.inner.is_solution(node[0]):
        score(p, node)


# Depth first. `expand` tests a node's choices and makes a cursor over those that are allowed, and
# `take` moves that on. A mask is the quickest cursor, since it stays in a register.


def expand_list(p: Any, node: Any) -> None:
    first = at = stack_top()
    count = 0
    for choice in loosened(noted(p.choices(node[0]))):
        tally(TESTS, 1)
        allowed = branch_free(p.allows, node[0], choice) if filters() else True
        at, count = stash(at, choice, allowed), count + allowed
    stack_top(at)
    tally(NODES, count)
    push(OUT, "place", first, True)
    count_in_passing(p, node)


def take_list(p: Any, place: Any) -> None:
    choice, place = unstash(place)
    push(OUT, "choice", choice, True)
    push(BACK, "place", place, True)


def expand_bits(p: Any, node: Any) -> None:
    mask = mask_of(p.choices(node[0]))
    tally(TESTS, count_bits("popcount", mask))
    if filters():
        for bit in bits(mask):
            mask ^= bit * (not branch_free(p.allows, node[0], bit))
    tally(NODES, count_bits("popcount", mask))
    push(OUT, "cursor", mask, True)
    count_in_passing(p, node)


def take_bits(p: Any, mask: Any) -> None:
    bit = lowest_bit(mask)
    push(OUT, "choice", bit, True)
    push(BACK, "cursor", mask ^ bit, True)


def expand_menu(p: Any, node: Any) -> None:
    handle, menu = menu_of(p.choices(node[0]))
    require(len(menu) <= LONGEST_MENU, LONG)
    mask = 0 if filters() else (1 << len(menu)) - 1
    if filters():
        for at, choice in enumerate(menu):
            mask = with_bit(mask, at, branch_free(p.allows, node[0], choice))
    tally(TESTS, len(menu))
    tally(NODES, count_bits("popcount", mask))
    push(OUT, "cursor", (mask, handle), True)
    count_in_passing(p, node)


def take_menu(p: Any, cursor: Any) -> None:
    mask, handle = cursor
    push(OUT, "choice", pick(handle, count_bits("lowindex", mask)), True)
    push(BACK, "cursor", (mask ^ lowest_bit(mask), handle), True)


def enter(p: Any, node: Any, choice: Any) -> None:
    child = child_of(p, node, choice)
    push(OUT, "node", child, True)
    if counted(p, child):
        tally(SOLVED, 1)
    else:
        tally(OPEN, 1)


def enter_if_allowed(p: Any, node: Any, choice: Any) -> None:
    """Where testing changes data, `expand` tests nothing, and each choice is tested in its turn."""
    if p.allows(node[0], choice):
        enter(p, node, choice)


def retract(p: Any, node: Any, choice: Any) -> None:
    p.retract(node[0], choice)


# In lanes. A frame is a node with what it has left to try, and there is a `seed` to make one and a
# `step` to take it on for each kind of choices.


def descend(p: Any, node: Any, choice: Any, seed: Any) -> None:
    tally(NODES, 1)
    child = child_of(p, node, choice)
    if not counted(p, child):
        seed(p, child)
    if retracts():
        p.retract(node[0], choice)


def attempt(p: Any, node: Any, choice: Any, seed: Any) -> None:
    tally(TESTS, 1)
    if p.allows(node[0], choice):
        descend(p, node, choice, seed)


def next_bit(frame: Any) -> Any:
    """Take a frame's lowest bit, and put the frame back if it has more."""
    node, untried = frame
    bit = lowest_bit(untried)
    push(BACK, "frame", (node, untried ^ bit), untried != bit)
    return bit


def seed_bits(p: Any, node: Any) -> None:
    count_in_passing(p, node)
    mask = mask_of(p.choices(node[0]))
    push(OUT, "frame", (node, mask), mask != 0)


def step_bits(p: Any, frame: Any) -> None:
    attempt(p, frame[0], next_bit(frame), seed_bits)


def seed_menu(p: Any, node: Any) -> None:
    """Where every node has the same few choices, a mask records those that are allowed."""
    count_in_passing(p, node)
    mask = 0
    for at, choice in enumerate(p.choices(node[0])):
        tally(TESTS, 1)
        mask |= 1 << at if p.allows(node[0], choice) else 0
    push(OUT, "frame", (node, mask), mask != 0)


def step_menu(p: Any, frame: Any) -> None:
    choice = pick((), count_bits("bitlength", next_bit(frame)) - 1)
    descend(p, frame[0], choice, seed_menu)


def seed_range(p: Any, node: Any) -> None:
    count_in_passing(p, node)
    start, stop, step = range_of(p.choices(node[0]))
    push(OUT, "frame", (node, start, stop), start < stop if step > 0 else start > stop)


def step_range(p: Any, frame: Any) -> None:
    node, at, stop = frame
    step = range_of(())[2]
    push(BACK, "frame", (node, at + step, stop), at + step < stop if step > 0 else at + step > stop)
    attempt(p, node, at, seed_range)


def seed_all(p: Any, node: Any) -> None:
    count_in_passing(p, node)
    push(OUT, "frame", node, True)


def step_all(p: Any, node: Any) -> None:
    for choice in p.choices(node[0]):
        attempt(p, node, choice, seed_all)
