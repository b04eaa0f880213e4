"""Small rewrites and analyses of translated functions."""

from collections import defaultdict

from clew.compiler.ir import Block, Function, Op, Operand, Reg, registers

TESTS = {"eq", "ne", "lt", "le", "below", "active", "feq", "flt", "fle"}
INDEXING = {"add", "sub", "mul", "offset", "move", "floordiv", "mod"}
MODEST = 1 << 24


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
    used: set[Operand | None] = {None, *(block.condition for block in function.blocks)}
    unsure, before = function.ops()[::-1], 0
    while len(unsure) != before:
        ops, unsure, before = unsure, [], len(unsure)
        for op in ops:
            if op.dest in used or op.name == "call":
                used.add(op.dest)
                used.add(op.guard)
                used.update(op.args)
            else:
                unsure.append(op)
    for block in function.blocks:
        block.ops = [op for op in block.ops if op.dest in used]


def drop_idle_rows(seed: Function, step: Function) -> None:
    """Leave out of a frame the words that only served to find its choices."""
    pushes = [op for op in seed.ops() + step.ops() if op.name == "push"]
    frame = step.inputs["frame"]
    used = {arg for op in step.ops() if op.name != "push" for arg in op.args}
    used |= {
        arg for op in pushes for arg, own in zip(op.args, frame, strict=True) if arg is not own
    }
    used |= {op.guard for op in step.ops() if op.guard}
    kept = [at for at, reg in enumerate(frame) if reg in used] or [0]
    step.inputs["frame"] = [frame[at] for at in kept]
    for op in pushes:
        op.args = tuple(op.args[at] for at in kept)
    drop_unused(seed)
    drop_unused(step)


def is_test(op: Op) -> bool:
    return op.name in TESTS or bool(
        op.name == "load" and op.note and op.note.low >= 0 and op.note.high <= 1
    )


def modest_words(functions: list[Function], root: list[int]) -> dict[str, list[int]]:
    """The words of each shape that go into indexes. Betting that they stay small and from 0 up
    costs one test a node, and lets LLVM drop most of the tests on each index."""
    ops = [op for function in functions for op in function.ops()][::-1]
    used = {arg for op in ops if op.name in ("load", "store") for arg in registers(op.args[:1])}
    before = -1
    while len(used) != before:
        before = len(used)
        for op in ops:
            if op.dest in used and op.name in INDEXING:
                used.update(registers(op.args))
            elif op.dest in used and op.name in ("shr", "and") and isinstance(op.args[1], int):
                used.update(registers(op.args) if op.args[1] < 16 else ())  # a division in disguise
    lost = immodest_words(ops[::-1], root)
    words: dict[str, set[int]] = {"node": set(), "choice": set()}
    for function in functions:
        for shape in words.keys() & function.inputs:
            regs = enumerate(function.inputs[shape])
            words[shape] |= {at for at, reg in regs if reg in used and (shape, at) not in lost}
    return {shape: sorted(positions) for shape, positions in words.items() if positions}


def immodest_words(ops: list[Op], root: list[int]) -> set[tuple[str, int]]:
    """Those that may get a constant such as -1, for "none". A lost bet costs a second compile."""
    marked: set[Operand | None] = set()

    def is_marked(word: Operand) -> bool:
        return not 0 <= word < MODEST if isinstance(word, int) else word in marked

    words = {("node", at) for at, word in enumerate(root) if is_marked(word)}
    for op in ops:
        if op.name in ("move", "select") and any(map(is_marked, op.args)):
            marked.add(op.dest)
        elif op.name == "push":
            words |= {(op.note[1], at) for at, word in enumerate(op.args) if is_marked(word)}
    return words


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
    return any(op.name in ("store", "copy", "set") for op in ops)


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
