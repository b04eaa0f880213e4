"""Finds the routines in a function.

A routine is the blocks that can be reached from one that an `invoke` names. Each call has its own
copy of the registers that the routine assigns. It may read those of its callers.
"""

from collections import defaultdict

from clew.compiler.ir import Block, Function, Op, Operand, Reg, registers


def routines(function: Function) -> dict[Block, list[Block]]:
    """The blocks of the function itself and of each routine, by their first. Callers come first."""
    entries, found = function.blocks[:1], {}
    if not any(op.name == "invoke" for op in function.ops()):
        return {entries[0]: function.blocks}
    for entry in entries:
        reached, waiting = set(), [entry]
        while waiting:
            if (block := waiting.pop()) not in reached:
                reached.add(block)
                waiting += [*block.targets, block.escape or block]
        found[entry] = [block for block in function.blocks if block in reached]
        entries += [callee for callee in callees(found[entry]) if callee not in entries]
    return found


def callees(blocks: list[Block]) -> list[Block]:
    return [*{op.note: None for block in blocks for op in block.ops if op.name == "invoke"}]


def free_registers(bodies: dict[Block, list[Block]]) -> dict[Block, list[Reg]]:
    """The registers of its callers that each routine needs, for itself or to pass on."""
    free: dict[Block, dict[Reg, None]] = {entry: {} for entry in bodies}
    before = -1
    while before != (before := sum(map(len, free.values()))):
        for entry, blocks in bodies.items():
            ops = [op for block in blocks for op in block.ops]
            read = [arg for op in ops for arg in (*op.args, op.guard)]
            read += [block.condition for block in blocks]
            read += [reg for callee in callees(blocks) for reg in free[callee]]
            own = {op.dest for op in ops}
            free[entry] |= {reg: None for reg in registers(read) if reg not in own}
    return {entry: [*regs] for entry, regs in free.items()}


def words_passed(ops: list[Op]) -> dict[tuple[str, Block], list[tuple[Operand, ...]]]:
    """The operands of each "invoke" and each "return" of each routine."""
    sources = defaultdict(list)
    for op in ops:
        if op.name in ("invoke", "return"):
            sources[op.name, op.note].append(op.args)
    return sources


def data_flow(function: Function) -> list[Op]:
    """Its ops for an analysis, with a `move` for each word that is passed or returned."""
    ops = function.ops()
    called = {op.dest: op.note for op in ops if op.name == "invoke"}
    if not called:
        return ops
    sources = words_passed(ops)
    entries = {op: block for block in function.blocks for op in block.ops}
    flow = []
    for op in ops:
        if op.name in ("parameter", "part"):
            key = ("return", called[op.args[0]]) if op.args else ("invoke", entries[op])  # type: ignore[index]
            flow += [Op("move", op.dest, (words[op.note],), op.line) for words in sources[key]]
        elif op.name not in ("invoke", "return"):
            flow.append(op)
    return flow
