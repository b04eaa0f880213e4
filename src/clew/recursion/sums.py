"""Finds the counters: ints in the heap that code only adds to, and so may begin at 0."""

from collections import Counter

from clew.compiler.backend.narrowing import place_of
from clew.compiler.ir import Block, Function, Op, Operand, Reg
from clew.compiler.shapes import Region
from clew.compiler.values import Kind

CHANGING = {"store", "copy", "clear", "invoke", "set"}


def only_added_to(function: Function, lists: set[Region]) -> set[Region]:
    """Those of some regions whose items are read and written only as in `counts[i] += x`."""
    found = {r for r in lists if r.item is Kind.INT and not (r.resized or r.allocated)}
    ops = function.ops()
    uses = Counter(arg for op in ops for arg in (*op.args, op.guard))
    uses.update(block.condition for block in function.blocks)
    for block in function.blocks:
        additions = {op for pair in additions_in(block, uses) for op in pair}
        for op in block.ops:
            if op.place and op.place[1] is not None and op not in additions:
                found.discard(op.place[0].find())
    return found


def additions_in(block: Block, uses: Counter[Operand | None]) -> list[tuple[Op, Op]]:
    """Each load and store between which a word is just added to."""
    numbers: dict[object, object] = {}  # the same for registers that surely have the same value
    sources: dict[Operand, Op] = {}  # of the registers assigned since memory last changed
    addresses: dict[Op, object] = {}
    pairs, epoch = [], 0

    def number(word: Operand) -> object:
        return numbers.get(word, word)

    for op in block.ops:
        if op.name == "store" and (total := sources.get(op.args[1])) and uses[total.dest] == 1:
            terms = {"add": total.args, "sub": total.args[:1]}.get(total.name, ())
            for load in filter(None, map(sources.get, terms)):
                is_there = addresses.get(load) == number(op.args[0])
                if is_there and place_of(load) == place_of(op) and uses[load.dest] == 1:
                    pairs.append((load, op))
                    break
        if op.name in CHANGING:
            sources, epoch = {}, epoch + 1
        if op.name == "load":
            addresses[op] = number(op.args[0])
        if op.dest:
            when = epoch if op.name == "load" else op if op.note is not None else None
            key = op.name, when, op.guard, *map(number, op.args)
            numbers[op.dest], sources[op.dest] = numbers.setdefault(key, Reg()), op
    return pairs
