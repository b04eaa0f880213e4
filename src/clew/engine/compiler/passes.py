"""Rewrites and analyses of translated functions."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from clew.engine.compiler.ir import Block, Function, Line, Op, Operand, Reg

NOWHERE = Line("?", 0, "?")
# The low bits of these results depend only on the low bits of their operands.
MODULAR = {"add", "sub", "mul", "and", "or", "xor", "shl", "move", "select", "lowbit"}
COSTS = {"move": 0, "load": 12, "floordiv": 30, "mod": 30}  # in lanes, against 1 for the rest
WORTH_SKIPPING = 30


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


def costly_stretches(blocks: list[Block]) -> dict[Block, Block]:
    """The first and last blocks of the stretches that are worth skipping when no lane enters."""
    sources, order = predecessors(blocks), {block: at for at, block in enumerate(blocks)}
    stretches = {}
    for first, block in enumerate(blocks):
        if len(sources[block]) == 1:
            end = first + 1
            while end < len(blocks) and all(order[s] >= first for s in sources[blocks[end]]):
                end += 1
            ops = [op for inside in blocks[first:end] for op in inside.ops]
            if sum(COSTS.get(op.name, 1) for op in ops) >= WORTH_SKIPPING:
                stretches[block] = blocks[end - 1]
    return stretches


def predicate(blocks: list[Block], *, skipping: bool = False) -> list[Block]:
    """Turn branches into guards, so that lanes can take different ways through the same ops.

    Each block has a mask of the lanes that wait to run it. A loop goes round while any do.
    """
    headers = loop_headers(blocks)
    masked = shared_registers(blocks) if headers else reassigned_registers(blocks)
    stretches = costly_stretches(blocks) if skipping else {}
    result, restarts = [Block()], {}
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
        if block in stretches:
            result[-1].condition = waiting[block]
            skips[stretches[block]].append(result[-1])
            carry_on()
        active = emit("move", waiting[block])
        emit("move", 0, dest=waiting[block])
        for op in block.ops:
            guard = emit("and", active, op.guard) if op.guard else active
            dest = Reg() if op.dest in masked else op.dest
            result[-1].ops.append(Op(op.name, dest, op.args, op.line, op.note, guard))
            if dest and op.dest and dest is not op.dest:
                emit("select", guard, dest, op.dest, dest=op.dest)
        for target, sense in zip(block.targets, ("ne", "eq"), strict=False):
            going = (
                emit("and", active, emit(sense, block.condition, 0)) if block.condition else active
            )
            emit("or", waiting[target], going, dest=waiting[target])
            if target in restarts:
                result[-1].condition = waiting[target]
                carry_on(restarts[target])
        for skip in skips[block]:
            skip.targets += (carry_on(),)
    return result


def reassigned_registers(blocks: list[Block]) -> set[Reg]:
    counts = Counter(op.dest for block in blocks for op in block.ops if op.dest)
    return {reg for reg, count in counts.items() if count > 1}


def shared_registers(blocks: list[Block]) -> set[Reg]:
    homes = defaultdict(set)
    for block in blocks:
        for op in block.ops:
            for reg in registers([op.dest, op.guard, *op.args]):
                homes[reg].add(block)
        if block.condition:
            homes[block.condition].add(block)
    return {reg for reg, users in homes.items() if len(users) > 1}


def registers(operands: Iterable[Operand | None]) -> list[Reg]:
    return [operand for operand in operands if isinstance(operand, Reg)]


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


class Exactness:
    """Which values must be held exactly. The rest matter only in their low bits, so they may
    wrap: in `~(left << 1) & full`, what is shifted out of the word is never seen.

    That holds from node to node too, since a pushed word comes back as an input.
    """

    def __init__(self, functions: list[Function], signed: bool) -> None:
        self.signed = signed
        self.functions = functions
        self.ops = [op for function in functions for op in function.ops()]
        self.wild = self.find_wild()
        self.exact = set(registers(b.condition for f in functions for b in f.blocks))
        before = -1
        while len(self.exact) != before:
            before = len(self.exact)
            for op in reversed(self.ops):
                self.exact.update(registers([op.guard, *self.needs(op)]))

    def needs(self, op: Op) -> list[Operand]:
        """The operands that an op needs exactly."""
        if op.name == "push":
            return [arg for at, arg in enumerate(op.args) if self.is_read(op.note[1], at)]
        if op.name == "offset":
            return [*registers(op.args)]
        if op.name not in MODULAR:
            return list(op.args)
        if op.dest not in self.exact:
            return [op.args[1]] if op.name == "shl" else [op.args[0]] * (op.name == "select")
        if op.name == "and":  # An exact operand from 0 up clears all that the other lost.
            masks = [arg for arg in op.args if isinstance(arg, int) and arg >= 0]
            tame = [] if self.signed else [arg for arg in op.args if not self.is_wild(arg)]
            return [*(masks or tame or op.args)]
        return list(op.args)

    def is_read(self, shape: str, at: int) -> bool:
        readers = [f.inputs[shape][at] for f in self.functions if shape in f.inputs]
        return shape == "choice" or any(reg in self.exact for reg in readers)

    def is_wild(self, operand: Operand) -> bool:
        return operand < 0 if isinstance(operand, int) else operand in self.wild

    def find_wild(self) -> set[Reg | None]:
        """A guess at the values that an unsigned word cannot hold."""
        self.wild = set()
        for op in self.ops:
            spread = all if op.name == "and" else any
            negated = op.name == "sub" and op.args[0] == 0
            if (
                op.name == "shl"
                or negated
                or (op.name in MODULAR and spread(map(self.is_wild, op.args)))
            ):
                self.wild.add(op.dest)
        return self.wild

    def constants(self) -> list[int]:
        return [arg for op in self.ops for arg in self.needs(op) if isinstance(arg, int)]
