"""Turns branches into guards, so that lanes can take different ways through the same ops."""

from collections import Counter, defaultdict

from clew.compiler.backend.passes import loop_headers, predecessors
from clew.compiler.ir import NOWHERE, Block, Op, Operand, Reg, registers
from clew.compiler.operations import OPERATIONS

WORTH_SKIPPING = 30


def predicate(blocks: list[Block], *, skipping: bool = False) -> list[Block]:
    """Each block gets a mask of the lanes that wait to run it. A loop goes round while any do."""
    headers = loop_headers(blocks)
    masked = shared_registers(blocks) if headers else reassigned_registers(blocks)
    twins = {} if headers else reunions(blocks)
    stretches = costly_stretches(blocks) if skipping else {}
    result, restarts, assigned = [Block()], {}, set[Reg | None]()
    skips = defaultdict(list)  # by the last block skipped

    def emit(name: str, *args: Operand, dest: Reg | None = None) -> Reg:
        dest = dest or Reg()
        result[-1].ops.append(Op(name, dest, args, NOWHERE))
        return dest

    def carry_on(*others: Block) -> Block:
        result.append(Block())
        result[-2].targets = (*others, result[-1])
        return result[-1]

    waiting = {block: emit("move", 0) for block in blocks[1:]}
    waiting[blocks[0]] = emit("active")
    for block in blocks:
        if block in headers:
            restarts[block] = carry_on()
        active = emit("move", waiting[twins.get(block, block)])
        if headers:
            emit("move", 0, dest=waiting[block])
        if block in stretches and block not in twins:
            result[-1].condition = active
            skips[stretches[block]].append(result[-1])
            carry_on()
        for op in block.ops:
            guard = emit("and", active, op.guard) if op.guard else active
            dest = Reg() if op.dest in masked and (headers or op.dest in assigned) else op.dest
            assigned.add(op.dest)
            result[-1].ops.append(Op(op.name, dest, op.args, op.line, op.note, guard))
            if dest and op.dest and dest is not op.dest:
                emit("select", guard, dest, op.dest, dest=op.dest)
        for target, sense in zip(block.targets, ("ne", "eq"), strict=False):
            taken = emit(sense, block.condition, 0) if block.condition else 1
            emit("or", waiting[target], emit("and", active, taken), dest=waiting[target])
            if target in restarts:
                result[-1].condition = waiting[target]
                carry_on(restarts[target])
        for skip in skips[block]:
            skip.targets += (carry_on(),)
    return result


def reunions(blocks: list[Block]) -> dict[Block, Block]:
    """In code without loops, the blocks that run in just the same lanes as an earlier one."""
    sources, doomed = predecessors(blocks), {*blocks, Block()}
    before: dict[Block, set[Block]] = {}  # on every way here
    after: dict[Block, set[Block]] = {}  # on every way on that does not fault
    for block in blocks:
        ways = [before[source] for source in sources[block]]
        before[block] = {block} | (set.intersection(*ways) if ways else set())
    for block in reversed(blocks):
        faults = any(op.name == "check" and op.args == (0,) for op in block.ops)
        ways = [after[target] for target in block.targets] or [doomed if faults else set()]
        after[block] = {block} | set.intersection(*ways)
    twins: dict[Block, Block] = {}
    for block in blocks:
        for later in after[block] - {block}:
            if not doomed <= after[block] and block in before[later]:
                twins.setdefault(later, block)
    return twins


def costly_stretches(blocks: list[Block]) -> dict[Block, Block]:
    """The first and last blocks of the stretches that are worth skipping when no lane enters."""
    sources, order = predecessors(blocks), {block: at for at, block in enumerate(blocks)}
    stretches = {}
    for first, block in enumerate(blocks):
        if len(sources[block]) == 1:
            end = first + 1
            while end < len(blocks) and all(order[s] >= first for s in sources[blocks[end]]):
                if any(order[target] < first for target in blocks[end - 1].targets):
                    break  # Lanes may wait beyond this while others go round again.
                end += 1
            ops = [op for inside in blocks[first:end] for op in inside.ops]
            if sum(OPERATIONS[op.name].cost for op in ops) >= WORTH_SKIPPING:
                stretches[block] = blocks[end - 1]
    return stretches


def reassigned_registers(blocks: list[Block]) -> set[Reg]:
    counts = Counter(op.dest for block in blocks for op in block.ops if op.dest)
    return {reg for reg, count in counts.items() if count > 1}


def shared_registers(blocks: list[Block]) -> set[Reg]:
    """Those that more than one block names."""
    homes = defaultdict(set)
    for block in blocks:
        for op in block.ops:
            for reg in registers([op.dest, op.guard, *op.args]):
                homes[reg].add(block)
        if block.condition:
            homes[block.condition].add(block)
    return {reg for reg, users in homes.items() if len(users) > 1}
