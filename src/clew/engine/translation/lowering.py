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
from clew.compiler.records import Runtime
from clew.engine.abi import LOW_BITS, ROW, Tallies
from clew.engine.kernels import bins
from clew.engine.translation.module import Module
from clew.engine.translation.passes import SMALL

TALLIES = ir.ArrayType(I64, len(Tallies._fields))
STAGED = 1024  # keys of a tally
PAGE = 4096
BINS = Runtime.bins.offset // 8  # type: ignore[attr-defined]
COUNTING = "tally", "push"
STEP = ir.FunctionType(TALLIES, [POINTER] * 6 + [I64] * 2)


def lower(plan: Module, triple: str) -> LLVM:
    """An LLVM module in which the kernel is the function `entry`."""
    module, exactness = ir.Module(), Exactness(plan.functions, plan.nonnegative)
    module.triple = triple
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
        self.bins: tuple[bins.Layout, LLVM, LLVM] | None = None  # staged keys, and their number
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
        if self.bins and self.lanes > 1:
            self.empty_stage(b.icmp_signed(">=", at, self.count))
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
            self.fault_if(self.compare(">=", amount, self.constant(1 << 64)), Fault.WIDE)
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
        """Lanes only stage their keys, without a branch. Those are added up many at a time."""
        b, signed = self.builder, self.format.signed
        if self.lanes == 1 or not self.bins:
            is_merging = self.function.name == "successors"
            amounts = {op.args[-1] for op in self.function.ops() if op.name == "bin"}
            row = STAGED + self.lanes if self.lanes > 1 else 1
            layout = bins.Layout(len(words) - 1, row, amounts != {1}, is_merging)
            rows = self.prologue.alloca(I64, row * len(words))
            if self.lanes > 1:  # Few keys stay near the start, where no store may span two pages.
                rows.align = PAGE
            rows.type, self.bins = POINTER, (layout, rows, self.variable(I64))
        layout, rows, counter = self.bins
        staged, more = b.load(counter), self.lanes_on()
        wanted = [*words] if layout.is_weighted else [*words[:-1]]
        for at, word in enumerate(self.compress(wanted, self.guard) if self.lanes > 1 else wanted):
            cell = self.resize(word, self.across(I64), signed)
            if self.format.bits > 64:
                is_cut = b.icmp_unsigned("!=", self.resize(cell, word.type, True), word)
                self.fault_if(is_cut, Fault.KEY)
            b.store(cell, self.address(rows, b.add(staged, I64(at * layout.row)), I64), align=8)
        b.store(staged := b.add(staged, more), counter)
        self.empty_stage(b.icmp_signed(">", staged, I64(layout.row - self.lanes)))

    def empty_stage(self, is_due: LLVM) -> None:
        assert self.bins
        b, (layout, rows, counter) = self.builder, self.bins
        name = f"bins {layout}"
        if name not in b.module.globals:
            RawLowering(b.module, name, translate_raw(bins.add_to_bins, layout)).write()
            b.module.globals[name].linkage = "internal"
        self.guard, due, done = None, b.append_basic_block(), b.append_basic_block()
        b.cbranch(is_due, due, done).set_weights([1, 1000])
        b.position_at_end(due)
        table = b.load(self.address(self.runtime, I64(BINS), I64), typ=POINTER)
        b.store(b.load(counter), self.address(table, I64(0), I64))
        status = b.call(b.module.globals[name], [table, rows])
        self.fault_if(self.spread(b.icmp_unsigned("!=", status, I64(0)), self.lanes), Fault.ROOM)
        b.store(I64(0), counter)
        b.branch(done)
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
