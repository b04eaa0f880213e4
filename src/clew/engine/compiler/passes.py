"""Small rewrites and analyses of translated functions."""

from collections import defaultdict

from clew.engine.compiler.ir import Block, Function, Op, Reg, registers

TESTS = {"eq", "ne", "lt", "le", "below", "active"}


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
    for block in blocks[1:]:
        if len(block.targets) == 1 and len(sources[block.targets[0]]) == 1:
            moved[block] = block.targets[0]
            moved[block].ops[:0] = block.ops
    for block in reversed(moved):
        moved[block] = moved.get(moved[block], moved[block])
    function.blocks = [block for block in blocks if block not in moved]
    for block in function.blocks:
        block.targets = tuple(moved.get(target, target) for target in block.targets)


def drop_unused(function: Function) -> None:
    ops = function.ops()[::-1]
    used = set(registers(block.condition for block in function.blocks))
    before = -1
    while len(used) != before:
        before = len(used)
        for op in ops:
            if op.dest is None or op.dest in used:
                used.update(registers([op.guard, *op.args]))
    for block in function.blocks:
        block.ops = [op for op in block.ops if op.dest is None or op.dest in used]


def truth_values(function: Function) -> set[Reg]:
    """The registers that only ever hold 0 or 1, and can be masks in lanes."""
    ops = [op for op in function.ops() if op.dest]
    found = {op.dest for op in ops if op.dest}

    def keeps_truth(op: Op) -> bool:
        values = op.args[1:] if op.name == "select" else op.args
        logical = op.name in ("and", "or", "xor", "move", "select")
        return op.name in TESTS or (logical and all(v in found or v in (0, 1) for v in values))

    while others := {op.dest for op in ops if op.dest in found and not keeps_truth(op)}:
        found -= others
    return found


def changes_memory(ops: list[Op]) -> bool:
    return any(op.name in ("store", "set") for op in ops)
