"""Writes a translated function's blocks as LLVM. A subclass gives it a calling convention."""

from __future__ import annotations

from collections.abc import Container

from llvmlite import ir

from clew.compiler.backend.exactness import FLOAT_OPS
from clew.compiler.backend.passes import is_test, lasting_registers, truth_values
from clew.compiler.backend.words import I1, I8, I32, I64, LLVM, POINTER, Words, suffix
from clew.compiler.heap import Format
from clew.compiler.ir import NOWHERE, Block, Fault, Function, Op, Operand, Reg
from clew.compiler.records import Runtime


class Lowering(Words):
    """A register that lives within one block is an LLVM value. Any other has a slot on the stack,
    which LLVM then turns back into values."""

    runtime: LLVM  # the address of a `Runtime` record
    heap: LLVM
    exact_regs: Container[Reg | None] = ()  # see `Exactness`
    nonnegative: Container[Operand] = ()

    def __init__(self, target: LLVM, function: Function, format: Format, lanes: int = 1) -> None:
        self.begin(target)
        super().__init__(self.builder, format, lanes)
        self.function, self.element = function, ir.IntType(format.bits)
        self.truths = truth_values(function)
        self.lasting = lasting_registers(function)
        self.active = self.constant(1)  # the lanes in use
        self.escape: LLVM = None
        self.op = Op("input", None, (), NOWHERE)

    def begin(self, target: LLVM) -> None:
        """Start on an empty LLVM function."""
        self.prologue = ir.IRBuilder(target.append_basic_block())
        self.builder = ir.IRBuilder(target.append_basic_block())
        self.prologue.position_before(self.prologue.branch(self.builder.block))
        self.slots: dict[Reg, LLVM] = {}
        self.values: dict[Reg, LLVM] = {}

    def make_slots(self, blocks: list[Block]) -> None:
        """Lanes that skip a stretch, and calls, may read what was never assigned."""
        for op in (op for block in blocks for op in block.ops):
            if op.dest in self.lasting and op.dest not in self.slots:
                self.slots[op.dest] = self.prologue.alloca(self.type_of(op.dest, None))

    def leave(self, fault: Fault) -> None:
        """Return from the function, because the current op faults."""
        raise NotImplementedError

    def variable(self, type: LLVM) -> LLVM:
        slot = self.prologue.alloca(type)
        self.prologue.store(self.constant(0, type), slot)
        return slot

    def type_of(self, reg: Reg, value: LLVM) -> LLVM:
        """How a register holds a value that it is given."""
        return self.across(I1) if reg in self.truths else self.word

    def convert(self, value: LLVM, type: LLVM) -> LLVM:
        return value if value.type == type else self.resize(value, type)

    def assign(self, reg: Reg, value: LLVM) -> None:
        """Give a register a value."""
        value = self.convert(value, type := self.type_of(reg, value))
        if reg not in self.lasting:
            self.values[reg] = value
            return
        if reg not in self.slots:
            self.slots[reg] = self.prologue.alloca(type)
        self.builder.store(value, self.slots[reg])

    def value(self, operand: Operand) -> LLVM:
        """What an operand holds now."""
        if not isinstance(operand, Reg):
            assert isinstance(operand, int)
            return self.constant(operand)
        value = self.contents(operand)
        return self.resize(value, self.word) if operand in self.truths else value

    def contents(self, reg: Reg) -> LLVM:
        """A register's value, in the register's own type."""
        return self.builder.load(self.slots[reg]) if reg in self.lasting else self.values[reg]

    def pack(self, cells: list[LLVM]) -> LLVM:
        result = ir.ArrayType(I64, len(cells))(None)
        for at, cell in enumerate(cells):
            result = self.builder.insert_value(result, cell, at)
        return result

    def address(self, base: LLVM, index: LLVM, element: LLVM = None) -> LLVM:
        element = element or self.element
        if getattr(element, "width", 0) > 128:  # which LLVM might pad
            element = ir.ArrayType(I64, element.width // 64)
        return self.builder.gep(base, [index], source_etype=element)

    def limit(self, load: LLVM, low: int, high: int) -> None:
        """Tell LLVM what a load can give."""
        if high - low + 1 < 1 << load.type.width:
            ends = [self.constant(end, load.type) for end in (low, high + 1)]
            load.set_metadata("range", self.builder.module.add_metadata(ends))

    def spread(self, value: LLVM, lanes: int) -> LLVM:
        """The same value in every lane."""
        if lanes == 1:
            return value
        empty = ir.VectorType(value.type, lanes)(None)
        first = self.builder.insert_element(empty, value, I32(0))
        return self.builder.shuffle_vector(first, empty, ir.VectorType(I32, lanes)(None))

    def write_body(self) -> None:
        self.write_blocks(self.function.blocks)

    def write_blocks(self, blocks: list[Block]) -> None:
        """Write every block, and carry on from where they end."""
        b = self.builder
        labels = {block: b.append_basic_block() for block in blocks}
        done = b.append_basic_block()
        b.branch(labels[blocks[0]])
        for block in blocks:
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

    def write_op(self, op: Op) -> None:
        """Write one op, by its method `op_<name>`."""
        self.op, self.exact = op, op.dest in self.exact_regs
        self.guard = op.guard and self.truth(self.value(op.guard))
        args = [self.value(arg) for arg in op.args]
        if (
            op.name in ("lt", "le")
            and 0 in op.args
            and op.args[op.name == "le"] in self.nonnegative
        ):
            args = [self.constant(0)] * 2  # `x < 0` or `0 <= x`, which LLVM cannot see through
        if op.dest in self.truths and not is_test(op):
            args = [self.truth(arg) for arg in args]
        if op.name in FLOAT_OPS:
            result = self.on_floats(op.name, *args)
        elif op.name == "wrap":
            result = self.op_wrap(args[0], args[1], op.note)
        else:
            result = getattr(self, f"op_{op.name}")(*args)
        if op.dest and op.name == "invoke":  # whose parts are taken at once
            self.values[op.dest] = result
        elif op.dest:
            self.assign(op.dest, result)

    def any(self, mask: LLVM) -> LLVM:
        return self.truth(self.lane_bits(mask))

    def fault_if(self, condition: LLVM, fault: Fault) -> None:
        b = self.builder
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
            self.leave(fault)
        b.position_at_end(stay)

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
        return self.intrinsic(name, self.word, pointers, I32(4), everywhere, self.constant(0))

    def op_store(self, address: LLVM, value: LLVM) -> None:
        self.builder.store(value, self.address(self.heap, self.resize(address, I64)), align=8)

    def op_copy(self, *words: LLVM) -> None:
        to, source, count = (self.resize(word, I64) for word in words)
        ends = (self.address(self.heap, address) for address in (to, source))
        length = self.builder.mul(count, I64(self.format.bits // 8))
        self.intrinsic("llvm.memcpy.p0.p0.i64", ir.VoidType(), *ends, length, I1(0))

    def op_clear(self, address: LLVM, count: LLVM) -> None:
        start = self.address(self.heap, self.resize(address, I64))
        length = self.builder.mul(self.resize(count, I64), I64(self.format.bits // 8))
        self.intrinsic("llvm.memset.p0.i64", ir.VoidType(), start, I8(0), length, I1(0))

    def cell(self) -> LLVM:
        return self.address(self.runtime, I64(getattr(Runtime, self.op.note).offset), I8)

    def op_get(self) -> LLVM:
        if self.op.note == "halt":  # another thread sets it
            value = self.builder.load_atomic(self.cell(), "monotonic", 8, typ=I64)
        else:
            value = self.builder.load(self.cell(), typ=I64)
        return self.spread(self.resize(value, self.element, signed=True), self.lanes)

    def op_set(self, value: LLVM) -> None:
        self.builder.store(self.resize(value, I64), self.cell())
