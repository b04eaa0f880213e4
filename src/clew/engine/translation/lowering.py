"""Writes a kernel and its steps as LLVM. Every step has the same signature:

    tallies = step(control, heap, first input, second input, out, back, count, room)

Inputs and pushed items are packed word after word, or for the batched walker in rows.
"""

from __future__ import annotations

from llvmlite import ir

from clew.compiler.backend.exactness import Exactness
from clew.compiler.backend.lower_raw import RawLowering
from clew.compiler.backend.lower_wide import WideLowering
from clew.compiler.backend.routines import routines
from clew.compiler.backend.words import I1, I64, LLVM, POINTER, suffix
from clew.compiler.frontend.translator import translate_raw
from clew.compiler.ir import Fault, Function
from clew.engine.abi import LOW_BITS, ROW, Tallies
from clew.engine.kernels.bins import add_to_bin
from clew.engine.translation.module import Module
from clew.engine.translation.passes import SMALL

TALLIES = ir.ArrayType(I64, len(Tallies._fields))
COUNTING = "tally", "push"
STEP = ir.FunctionType(TALLIES, [POINTER] * 6 + [I64] * 2)


def lower(plan: Module) -> LLVM:
    """An LLVM module in which the kernel is the function `entry`."""
    module, exactness = ir.Module(), Exactness(plan.functions, plan.nonnegative)
    ops = (op for function in plan.functions for op in function.ops())
    if binning := next((op for op in ops if op.name == "bin"), None):
        RawLowering(module, "bin", translate_raw(add_to_bin, len(binning.args) - 1)).write()
        module.globals["bin"].linkage = "internal"
    for function in plan.functions:
        StepLowering(plan, module, function, exactness).write()
    RawLowering(module, "entry", translate_raw(plan.kernel, plan.layout)).write()
    return module


class StepLowering(WideLowering):
    """Adds the ops by which a step talks to its kernel: `count`, `tally`, `bin` and `push`."""

    def __init__(
        self, plan: Module, module: LLVM, function: Function, exactness: Exactness
    ) -> None:
        target = ir.Function(module, STEP, function.name)
        target.linkage, self.in_rows = "internal", function.name == "step"
        # Inlined, the loop over rows would share the processor's registers with the kernel's
        # counters, and reload the addresses that it stores to on every turn.
        target.attributes.add("noinline" if self.in_rows else "alwaysinline")
        for address in target.args[:2] if self.in_rows else ():
            address.add_attribute("noalias")
        super().__init__(target, function, plan.format, plan.lanes if self.in_rows else 1)
        self.plan, self.exact_regs, self.nonnegative = plan, exactness.exact, plan.nonnegative
        self.runtime, self.heap, *self.sources, out, back, self.count, self.room = target.args
        self.channels = {"out": out, "back": back}
        self.tallies = {name: self.variable(I64) for name in Tallies._fields}
        self.sums: dict[str, LLVM] = {}  # of each lane, added up at the end
        if plan.narrow:
            self.bet_on(plan.narrow)
        own, *called = routines(function).values()
        self.make_slots(own)
        ops = [op for blocks in called for block in blocks for op in block.ops]
        named = {op.note[0] if op.name == "push" else op.note for op in ops if op.name in COUNTING}
        # The counters that routines add to, which must then stay in memory.
        self.shared = [name for name in self.tallies if name in named]
        self.shared += ["high"] * ("low" in named)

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
        b.ret(self.pack([b.load(tally) for tally in self.tallies.values()]))

    def status(self, fault: Fault) -> int:
        return self.plan.status(fault, self.op.line)

    def context(self) -> list[LLVM]:
        counters = [self.tallies[name] for name in self.shared]
        return [*super().context(), *self.channels.values(), self.count, self.room, *counters]

    def adopt(self, context: list[LLVM]) -> None:
        self.runtime, self.heap, out, back, self.count, self.room, *counters = context
        self.channels = {"out": out, "back": back}
        self.tallies = dict(zip(self.shared, counters, strict=True))

    def read_packed(self) -> None:
        """Load the inputs, and fault if one does not fit a narrower word."""
        b, source = self.builder, self.plan.source or self.format
        stored = ir.IntType(source.bits)
        for base, (shape, regs) in zip(self.sources, self.function.inputs.items(), strict=False):
            for at, reg in enumerate(regs):
                value = b.load(self.address(base, I64(at), stored), typ=stored, align=8)
                if at in self.plan.small.get(shape, ()):
                    if (self.function.name, shape) == ("enter", "choice"):
                        self.bet_on_small(value)
                    else:
                        self.limit(value, 0, SMALL - 1)
                word = self.resize(value, self.word)
                if self.plan.source and reg in self.exact_regs:
                    signed = self.format.signed and reg not in self.plan.nonnegative
                    lost = b.icmp_unsigned(
                        "!=", self.resize(word, stored, self.format.signed), value
                    )
                    negative = I1(0) if signed else self.compare("<", word, self.constant(0))
                    self.fault_if(b.or_(lost, negative), Fault.WIDE)
                self.assign(reg, word)

    def bet_on_small(self, word: LLVM) -> None:
        """See `small_words`."""
        self.fault_if(self.builder.icmp_unsigned(">=", word, self.constant(SMALL)), Fault.WIDE)

    def write_loop(self) -> None:
        """Run the body over `count` frames, a vector at a time."""
        b, cursor = self.builder, self.variable(I64)
        top, done = b.append_basic_block(), b.append_basic_block()
        b.branch(top)
        b.position_at_end(top)
        at = b.load(cursor)
        for reg in self.slots:  # nothing is carried from one vector to the next
            self.assign(reg, self.slots[reg].allocated_type(ir.Undefined))
        (regs,) = self.function.inputs.values()
        for row, reg in enumerate(regs):
            address = self.address(self.sources[0], b.add(at, I64(row * ROW)))
            self.assign(reg, b.load(address, typ=self.word, align=4))
        if self.lanes > 1:
            left = self.spread(self.resize(b.sub(self.count, at), self.element), self.lanes)
            self.active = self.op_below(self.word(list(range(self.lanes))), left)
        self.write_body()
        at = b.add(at, I64(self.lanes))
        b.store(at, cursor)
        b.cbranch(b.icmp_signed("<", at, self.count), top, done)
        b.position_at_end(done)

    def op_change(self, *words: LLVM) -> None:
        """One that `balancing` had no use for."""

    def op_count(self) -> LLVM:
        return self.resize(self.count, self.word)

    def add_to(self, counter: str, amount: LLVM) -> None:
        slot = self.tallies[counter]
        self.builder.store(self.builder.add(self.builder.load(slot), amount), slot)

    def lanes_on(self) -> LLVM:
        if self.guard is None:
            return I64(1)
        return self.builder.ctpop(self.builder.zext(self.lane_bits(self.guard), I64))

    def op_tally(self, amount: LLVM) -> None:
        """Add to a counter. Weights go to `low` and `high`, so that their sum fits."""
        (known,) = self.op.args
        if isinstance(known, int):
            return self.add_to(self.op.note, self.builder.mul(self.lanes_on(), I64(known)))
        if self.op.note != "low":
            return self.add_to(self.op.note, self.resize(amount, I64))
        if self.format.bits > 64:
            self.fault_if(self.compare(">=", amount, self.constant(1 << 64)), Fault.RAISES)
        b, wide = self.builder, self.across(I64)
        parts = {"low": self.resize(self.guarded(amount, 0), wide)}
        if self.format.bits > LOW_BITS:
            parts["high"] = b.lshr(parts["low"], self.constant(LOW_BITS, wide))
            parts["low"] = b.and_(parts["low"], self.constant((1 << LOW_BITS) - 1, wide))
        for counter, part in parts.items():
            if self.lanes > 1 and counter not in self.sums:
                self.sums[counter] = self.variable(wide)
            slot = self.sums.get(counter, self.tallies[counter])
            b.store(b.add(b.load(slot), part), slot)
        return None

    def op_bin(self, *words: LLVM) -> None:
        """One lane at a time, since several may have one key."""
        b, signed, cells = self.builder, self.format.signed, []
        for word in words:
            cells.append(cell := self.resize(word, self.across(I64), signed))
            if self.format.bits > 64:
                is_cut = b.icmp_unsigned("!=", self.resize(cell, word.type, True), word)
                self.fault_if(is_cut, Fault.RAISES)
        guard, self.guard, left = self.guard, None, self.variable(I64)
        lanes = guard if guard is None or self.lanes == 1 else self.lane_bits(guard)
        b.store(I64((1 << self.lanes) - 1) if lanes is None else b.zext(lanes, I64), left)
        key = self.prologue.alloca(I64, len(cells))
        top, body, done = (b.append_basic_block() for _ in range(3))
        b.branch(top)
        b.position_at_end(top)
        b.cbranch(b.icmp_unsigned("!=", mask := b.load(left), I64(0)), body, done)
        b.position_at_end(body)
        b.store(b.and_(mask, b.sub(mask, I64(1))), left)
        for at, cell in enumerate(cells):
            own = cell if self.lanes == 1 else b.extract_element(cell, b.cttz(mask, I1(1)))
            b.store(own, self.address(key, I64(at), I64))
        table = b.load(self.cell(), typ=POINTER)
        is_full = b.icmp_unsigned("!=", b.call(b.module.globals["bin"], [table, key]), I64(0))
        self.fault_if(self.spread(is_full, self.lanes), Fault.ROOM)
        b.branch(top)
        b.position_at_end(done)

    def op_push(self, *words: LLVM) -> None:
        """Store whether or not the guard holds, and move on only if it does: no branch."""
        b, channel, guard = self.builder, self.op.note[0], self.guard
        pushed = b.load(self.tallies[channel])
        self.add_to(channel, self.lanes_on())
        for at in self.plan.small.get("node", ()) if self.op.note[1] == "node" else ():
            self.bet_on_small(words[at])
        if channel == "out":
            self.guard = None
            self.fault_if(
                self.spread(b.icmp_signed(">=", pushed, self.room), self.lanes), Fault.ROOM
            )
        rows = self.compress(list(words), guard) if self.lanes > 1 else words
        first, stride = (pushed, ROW) if self.plan.source else (b.mul(pushed, I64(len(words))), 1)
        for at, row in enumerate(rows):
            b.store(
                row, self.address(self.channels[channel], b.add(first, I64(at * stride))), align=4
            )
