"""Writes translated functions as LLVM, with the one signature that the kernels call:

    tallies = hook(control, heap, first input, second input, out, back, count, room)

Inputs and pushed items are packed word after word, or for the batched walker in rows.
"""

from __future__ import annotations

from llvmlite import ir

from clew.compiler.exactness import Exactness
from clew.compiler.ir import FLOAT_OPS, NOWHERE, Fault, Function, Op, Operand, Reg
from clew.compiler.module import Module
from clew.compiler.passes import MODEST, is_test, truth_values
from clew.compiler.words import I1, I32, I64, LLVM, POINTER, Words, suffix
from clew.engine.abi import LAYOUT_SIZE, LOW_BITS, ROW, Control, Tally

TALLIES = ir.ArrayType(I64, len(Tally))
HOOK = ir.FunctionType(TALLIES, [POINTER] * 6 + [I64] * 2)


def lower(plan: Module) -> str:
    module, exactness = ir.Module("hooks"), Exactness(plan.functions, plan.natural)
    for function in plan.functions:
        Lowering(plan, module, function, exactness).write()
    constants = ir.ArrayType(I64, LAYOUT_SIZE)
    layout = ir.Function(module, ir.FunctionType(constants, []), "clew_layout")
    ir.IRBuilder(layout.append_basic_block()).ret(
        constants([*map(int, plan.layout), *[0] * LAYOUT_SIZE][:LAYOUT_SIZE])
    )
    return str(module)


class Lowering(Words):
    def __init__(
        self, plan: Module, module: LLVM, function: Function, exactness: Exactness
    ) -> None:
        self.target = ir.Function(module, HOOK, f"clew_{function.name}")
        self.target.attributes.add("alwaysinline")
        self.in_rows = function.name == "step"
        lanes = plan.lanes if self.in_rows else 1
        super().__init__(ir.IRBuilder(self.target.append_basic_block()), plan.format, lanes)
        self.plan, self.function, self.exactness = plan, function, exactness
        self.element = ir.IntType(plan.format.bits)
        self.control, self.heap, *self.sources, out, back, self.count, self.room = self.target.args
        self.channels = {Tally.OUT: out, Tally.BACK: back}
        regs = [reg for group in function.inputs.values() for reg in group]
        regs += [op.dest for op in function.ops() if op.dest]
        truths = truth_values(function)
        self.slots = {
            reg: self.builder.alloca(self.across(I1) if reg in truths else self.word)
            for reg in dict.fromkeys(regs)
        }
        self.tallies = [self.variable(I64) for _ in Tally]
        self.sums: dict[Tally, LLVM] = {}  # of each lane, added up at the end
        self.active = self.constant(1)
        self.escape: LLVM = None
        self.op = Op("input", None, (), NOWHERE)

    def variable(self, type: LLVM) -> LLVM:
        with self.builder.goto_entry_block():
            slot = self.builder.alloca(type)
            self.builder.store(self.constant(0, type), slot)
        return slot

    def write(self) -> None:
        b = self.builder
        if self.in_rows:
            self.write_loop()
        else:
            self.read_packed()
            self.write_body()
        for counter, slot in self.sums.items():
            name = f"llvm.vector.reduce.add.{suffix(self.across(I64))}"
            self.add_to(counter, self.intrinsic(name, I64, b.load(slot)))
        b.ret(self.pack([b.load(tally) for tally in self.tallies]))

    def pack(self, values: list[LLVM]) -> LLVM:
        result = TALLIES(None)
        for at, value in enumerate(values):
            result = self.builder.insert_value(result, value, at)
        return result

    def address(self, base: LLVM, index: LLVM, element: LLVM = None) -> LLVM:
        return self.builder.gep(base, [index], source_etype=element or self.element)

    def read_packed(self) -> None:
        b, source = self.builder, self.plan.source or self.format
        stored = ir.IntType(source.bits)
        for base, (shape, regs) in zip(self.sources, self.function.inputs.items(), strict=False):
            for at, reg in enumerate(regs):
                value = b.load(self.address(base, I64(at), stored), typ=stored, align=8)
                if at in self.plan.modest.get(shape, ()):
                    if (self.function.name, shape) == ("enter", "choice"):
                        self.bet_on_modest(value)
                    else:
                        self.limit(value, 0, MODEST - 1)
                word = self.resize(value, self.word)
                if self.plan.source and reg in self.exactness.exact:
                    signed = self.format.signed and reg not in self.plan.natural
                    lost = b.icmp_unsigned(
                        "!=", self.resize(word, stored, self.format.signed), value
                    )
                    negative = I1(0) if signed else self.compare("<", word, self.constant(0))
                    self.fault_if(b.or_(lost, negative), Fault.WIDE)
                b.store(word, self.slots[reg])

    def bet_on_modest(self, word: LLVM) -> None:
        self.fault_if(self.builder.icmp_unsigned(">=", word, self.constant(MODEST)), Fault.WIDE)

    def limit(self, load: LLVM, low: int, high: int) -> None:
        """Tell LLVM what a load can give."""
        if high - low + 1 < 1 << self.format.bits:
            ends = [self.constant(end, self.element) for end in (low, high + 1)]
            load.set_metadata("range", self.builder.module.add_metadata(ends))

    def write_loop(self) -> None:
        """Run the body over `count` frames, a vector at a time."""
        b, cursor = self.builder, self.variable(I64)
        top, done = b.append_basic_block(), b.append_basic_block()
        b.branch(top)
        b.position_at_end(top)
        at = b.load(cursor)
        for slot in self.slots.values():  # nothing is carried from one vector to the next
            b.store(slot.allocated_type(ir.Undefined), slot)
        (regs,) = self.function.inputs.values()
        for row, reg in enumerate(regs):
            address = self.address(self.sources[0], b.add(at, I64(row * ROW)))
            b.store(b.load(address, typ=self.word, align=4), self.slots[reg])
        if self.lanes > 1:
            left = self.spread(self.resize(b.sub(self.count, at), self.element))
            self.active = self.op_below(self.word(list(range(self.lanes))), left)
        self.write_body()
        at = b.add(at, I64(self.lanes))
        b.store(at, cursor)
        b.cbranch(b.icmp_signed("<", at, self.count), top, done)
        b.position_at_end(done)

    def spread(self, value: LLVM) -> LLVM:
        if self.lanes == 1:
            return value
        empty = self.constant(0, self.across(value.type))
        first = self.builder.insert_element(empty, value, I32(0))
        return self.builder.shuffle_vector(first, empty, self.constant(0, self.across(I32)))

    def write_body(self) -> None:
        b = self.builder
        labels = {block: b.append_basic_block() for block in self.function.blocks}
        done = b.append_basic_block()
        b.branch(labels[self.function.blocks[0]])
        for block in self.function.blocks:
            b.position_at_end(labels[block])
            self.escape = block.escape and labels[block.escape]
            for op in block.ops:
                self.write_op(op)
            targets = [labels[target] for target in block.targets] or [done]
            if block.condition:
                b.cbranch(self.any(self.truth(self.value(block.condition))), *targets)
            else:
                b.branch(targets[0])
        b.position_at_end(done)

    def value(self, operand: Operand) -> LLVM:
        if isinstance(operand, Reg):
            return self.resize(self.builder.load(self.slots[operand]), self.word)
        assert isinstance(operand, int)
        return self.constant(operand)

    def write_op(self, op: Op) -> None:
        self.op, self.exact = op, op.dest in self.exactness.exact
        self.guard = op.guard and self.truth(self.value(op.guard))
        args = [self.value(arg) for arg in op.args]
        if (
            op.name in ("lt", "le")
            and 0 in op.args
            and op.args[op.name == "le"] in self.plan.natural
        ):
            args = [self.constant(0)] * 2  # `x < 0` or `0 <= x`, which LLVM cannot see through
        slot = self.slots[op.dest] if op.dest else None
        if slot and slot.allocated_type != self.word and not is_test(op):
            args = [self.truth(arg) for arg in args]
        if op.name in FLOAT_OPS:
            result = self.on_floats(op.name, *args)
        else:
            result = getattr(self, f"op_{op.name}")(*args)
        if slot:
            self.builder.store(self.resize(result, slot.allocated_type), slot)

    def any(self, mask: LLVM) -> LLVM:
        return self.truth(self.lane_bits(mask))

    def fault_if(self, condition: LLVM, fault: Fault) -> None:
        b, status = self.builder, self.plan.status(fault, self.op.line)
        if self.guard is not None:
            condition = b.and_(self.guard, condition)
        leave, stay = b.append_basic_block(), b.append_basic_block()
        branch = b.cbranch(self.any(condition), leave, stay)
        branch.set_weights([1, 100_000])
        if self.guard is not None:  # or LLVM would branch on the guard again
            branch.set_metadata("unpredictable", b.module.add_metadata([]))
        b.position_at_end(leave)
        if self.escape:
            b.branch(self.escape)
        else:
            b.ret(TALLIES([status] + [0] * (len(Tally) - 1)))
        b.position_at_end(stay)

    def op_count(self) -> LLVM:
        return self.resize(self.count, self.word)

    def op_active(self) -> LLVM:
        return self.active

    def op_rare(self) -> None:
        pass

    def op_check(self, condition: LLVM) -> None:
        self.fault_if(self.compare("==", condition, self.constant(0)), self.op.note)

    def op_load(self, address: LLVM) -> LLVM:
        b, address = self.builder, self.guarded(address, 0)
        if self.lanes == 1:
            value = b.load(
                self.address(self.heap, self.resize(address, I64)), typ=self.word, align=4
            )
            if self.op.note and self.guard is None:
                self.limit(value, self.op.note.low, self.op.note.high)
            return value
        table = self.op.note and self.op.note.addresses
        if table and len(table) <= 8 * self.lanes and self.lanes * self.format.bits == 512:
            starts = (self.address(self.heap, I64(at)) for at in table[:: self.lanes])
            vectors = [b.load(start, typ=self.word, align=4) for start in starts]
            return self.look_up(vectors, b.sub(address, self.constant(table.start)))
        pointers = self.address(self.heap, address)
        pointers.type = self.across(POINTER)
        name = f"llvm.masked.gather.{suffix(self.word)}.v{self.lanes}p0"
        everywhere = self.constant(1, self.across(I1))
        return self.intrinsic(name, self.word, pointers, everywhere, self.constant(0))

    def op_store(self, address: LLVM, value: LLVM) -> None:
        self.builder.store(value, self.address(self.heap, self.resize(address, I64)), align=8)

    def op_copy(self, *words: LLVM) -> None:
        to, source, count = (self.resize(word, I64) for word in words)
        ends = (self.address(self.heap, address) for address in (to, source))
        length = self.builder.mul(count, I64(self.format.bits // 8))
        self.intrinsic("llvm.memcpy.p0.p0.i64", ir.VoidType(), *ends, length, I1(0))

    def cell(self) -> LLVM:
        return self.address(self.control, I64(int(self.op.note)), I64)

    def op_get(self) -> LLVM:
        if self.op.note is Control.HALT:  # another thread sets it
            value = self.builder.load_atomic(self.cell(), "monotonic", 8, typ=I64)
        else:
            value = self.builder.load(self.cell(), typ=I64)
        return self.spread(self.resize(value, self.element, signed=True))

    def op_set(self, value: LLVM) -> None:
        self.builder.store(self.resize(value, I64), self.cell())

    def add_to(self, counter: Tally, amount: LLVM) -> None:
        slot = self.tallies[counter]
        self.builder.store(self.builder.add(self.builder.load(slot), amount), slot)

    def lanes_on(self) -> LLVM:
        if self.guard is None:
            return I64(1)
        return self.builder.ctpop(self.builder.zext(self.lane_bits(self.guard), I64))

    def op_tally(self, amount: LLVM) -> None:
        (known,) = self.op.args
        if isinstance(known, int):
            return self.add_to(self.op.note, self.builder.mul(self.lanes_on(), I64(known)))
        if self.op.note is not Tally.LOW:
            return self.add_to(self.op.note, self.resize(amount, I64))
        if self.format.bits > 64:
            self.fault_if(self.compare(">=", amount, self.constant(1 << 64)), Fault.RAISES)
        b, wide = self.builder, self.across(I64)
        parts = {Tally.LOW: self.resize(self.guarded(amount, 0), wide)}
        if self.format.bits > LOW_BITS:
            parts[Tally.HIGH] = b.lshr(parts[Tally.LOW], self.constant(LOW_BITS, wide))
            parts[Tally.LOW] = b.and_(parts[Tally.LOW], self.constant((1 << LOW_BITS) - 1, wide))
        for counter, part in parts.items():
            if self.lanes > 1 and counter not in self.sums:
                self.sums[counter] = self.variable(wide)
            slot = self.sums.get(counter, self.tallies[counter])
            b.store(b.add(b.load(slot), part), slot)
        return None

    def op_push(self, *words: LLVM) -> None:
        """Store whether or not the guard holds, and move on only if it does: no branch."""
        b, channel, guard = self.builder, self.op.note[0], self.guard
        pushed = b.load(self.tallies[channel])
        self.add_to(channel, self.lanes_on())
        for at in self.plan.modest.get("node", ()) if self.op.note[1] == "node" else ():
            self.bet_on_modest(words[at])
        if channel is Tally.OUT:
            self.guard = None
            self.fault_if(self.spread(b.icmp_signed(">=", pushed, self.room)), Fault.ROOM)
        rows = self.compress(list(words), guard) if self.lanes > 1 else words
        first, stride = (pushed, ROW) if self.plan.source else (b.mul(pushed, I64(len(words))), 1)
        for at, row in enumerate(rows):
            b.store(
                row, self.address(self.channels[channel], b.add(first, I64(at * stride))), align=4
            )
