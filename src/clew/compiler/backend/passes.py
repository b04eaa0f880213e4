"""Small rewrites and analyses of translated functions."""

from collections import defaultdict

from clew.compiler.ir import Block, Function, Op, Operand, Reg, registers
from clew.compiler.operations import Trait, having

TESTS, WRITES = having(Trait.BOOLEAN), having(Trait.WRITES)


def loop_headers(blocks: list[Block]) -> set[Block]:
    order = {block: at for at, block in enumerate(blocks)}
    return {to for block in blocks for to in block.targets if order[to] <= order[block]}


def predecessors(blocks: list[Block]) -> dict[Block, list[Block]]:
    sources = defaultdict(list)
    for block in blocks:
        for target in block.targets:
            sources[target].append(block)
    return sources


def join_chains(function: Function) -> None:
    """Fold each block into the next, where that is the only way out of one and into the other."""
    sources, blocks = predecessors(function.blocks), function.blocks
    moved = {}
    for block in filter(sources.get, blocks[1:]):  # An entry stays where it is.
        alone = len(block.targets) == 1 and len(sources[block.targets[0]]) == 1
        if alone and not (block.escape or block.targets[0].escape):
            moved[block] = block.targets[0]
            moved[block].ops[:0] = block.ops
    for block in reversed(moved):
        moved[block] = moved.get(moved[block], moved[block])
    function.blocks = [block for block in blocks if block not in moved]
    for block in function.blocks:
        block.targets = tuple(moved.get(target, target) for target in block.targets)
        block.escape = block.escape and moved.get(block.escape, block.escape)


def drop_unused(function: Function) -> None:
    """Drop the ops whose results lead to no effect."""
    used: set[Operand | None] = {None, *(block.condition for block in function.blocks)}
    unsure, before = function.ops()[::-1], 0
    while len(unsure) != before:
        ops, unsure, before = unsure, [], len(unsure)
        for op in ops:
            if op.dest in used or op.name in WRITES:
                used.add(op.dest)
                used.add(op.guard)
                used.update(op.args)
            else:
                unsure.append(op)
    for block in function.blocks:
        block.ops = [op for op in block.ops if op.dest in used]


def is_test(op: Op) -> bool:
    return op.name in TESTS or bool(
        op.name == "load" and op.note and op.note.low >= 0 and op.note.high <= 1
    )


def truth_values(function: Function) -> set[Reg]:
    """The registers that only ever hold 0 or 1, and can be masks in lanes."""
    ops = [op for op in function.ops() if op.dest]
    found = {op.dest for op in ops if op.dest}

    def keeps_truth(op: Op) -> bool:
        values = op.args[1:] if op.name == "select" else op.args
        logical = op.name in ("and", "or", "xor", "move", "select")
        return is_test(op) or (logical and all(v in found or v in (0, 1) for v in values))

    while others := {op.dest for op in ops if op.dest in found and not keeps_truth(op)}:
        found -= others
    return found


def changes_memory(ops: list[Op]) -> bool:
    return any(op.name in WRITES for op in ops)


def lasting_registers(function: Function) -> set[Reg]:
    """Those that some block reads before it has assigned them."""
    found: set[Operand | None] = set()
    for block in function.blocks:
        live: set[Operand | None] = {block.condition}
        for op in reversed(block.ops):
            live.discard(op.dest)
            live.update(op.args, [op.guard])
        found |= live
    return set(registers(found))
