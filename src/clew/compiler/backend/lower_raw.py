"""Writes raw code as LLVM. A register has the type of its first value, such as an address."""

from __future__ import annotations

from llvmlite import ir

from clew.compiler.backend.lower import Lowering
from clew.compiler.backend.words import I1, I8, I32, I64, LLVM, POINTER, suffix
from clew.compiler.heap import Format
from clew.compiler.ir import Fault, Function, Reg
from clew.compiler.raw import HALF, VECTOR

EIGHT, DOUBLE = ir.VectorType(I64, 8), ir.IntType(128)


class RawLowering(Lowering):
    """The LLVM function promises that no two of its addresses lead to the same cells."""

    def __init__(self, module: LLVM, name: str, function: Function) -> None:
        (regs,) = function.inputs.values()
        target = ir.Function(module, ir.FunctionType(I64, [POINTER] * len(regs)), name)
        target.attributes.add("nounwind")
        super().__init__(target, function, Format(64))
        for reg, address in zip(regs, target.args, strict=True):
            address.add_attribute("noalias")
            self.assign(reg, address)

    def write(self) -> None:
        self.write_body()
        self.builder.unreachable()

    def type_of(self, reg: Reg, value: LLVM) -> LLVM:
        return I1 if reg in self.truths else value.type

    def fault_if(self, condition: LLVM, fault: Fault) -> None:
        """Raw code never faults."""

    def op_shl(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.shl(x, self.past_the_word(y)[1])

    def op_shr(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.ashr(x, self.past_the_word(y)[1])

    def op_return(self, value: LLVM) -> None:
        self.builder.ret(value)
        self.builder.position_at_end(self.builder.append_basic_block())

    def op_call(self, *args: LLVM) -> LLVM:
        return self.builder.call(self.builder.module.globals[self.op.note], args)

    def op_part(self, whole: LLVM) -> LLVM:
        return self.builder.extract_value(whole, self.op.note)

    def op_advance(self, address: LLVM, distance: LLVM) -> LLVM:
        return self.address(address, distance, I8)

    def op_pointer(self, number: LLVM) -> LLVM:
        return self.builder.inttoptr(number, POINTER)

    def op_prefetch(self, address: LLVM) -> None:
        manner = I32(1), I32(3), I32(1)  # to write, to keep, and data
        self.intrinsic("llvm.prefetch.p0", ir.VoidType(), address, *manner)

    def op_read(self, address: LLVM, index: LLVM) -> LLVM:
        item = EIGHT if self.op.note == VECTOR else ir.IntType(self.op.note)
        value = self.builder.load(self.address(address, index, item), typ=item, align=1)
        return self.builder.zext(value, I64) if self.op.note == HALF else value

    def op_write(self, address: LLVM, index: LLVM, value: LLVM) -> None:
        item = EIGHT if self.op.note == VECTOR else ir.IntType(self.op.note)
        self.builder.store(self.resize(value, item), self.address(address, index, item), align=1)

    def op_muladd(self, *cells: LLVM) -> LLVM:
        b = self.builder
        x, y, first, second = (b.zext(cell, DOUBLE) for cell in cells)
        total = b.add(b.add(b.mul(x, y), first), second)
        return self.pack([b.trunc(half, I64) for half in (total, b.lshr(total, DOUBLE(64)))])

    def op_spread(self, cell: LLVM) -> LLVM:
        return self.spread(cell, 8)

    def op_total(self, vector: LLVM) -> LLVM:
        return self.intrinsic(f"llvm.vector.reduce.add.{suffix(EIGHT)}", I64, vector)

    def op_zeros(self, vector: LLVM) -> LLVM:
        b = self.builder
        return b.zext(b.bitcast(b.icmp_unsigned("==", vector, EIGHT(None)), I8), I64)

    def op_compress(self, vector: LLVM, mask: LLVM) -> LLVM:
        picks = self.builder.bitcast(self.builder.trunc(mask, I8), ir.VectorType(I1, 8))
        name = f"llvm.experimental.vector.compress.{suffix(EIGHT)}"
        return self.intrinsic(name, EIGHT, vector, picks, EIGHT(ir.Undefined))
