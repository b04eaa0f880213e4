"""Writes code for words of more than 64 bits so that each register costs only what it needs.

A narrow register is one 64-bit cell. Beyond 128 bits any other is a vector of cells, on which
masks are combined, shifted and counted whole. The remaining ops see both as wide integers.
"""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from llvmlite import ir

from clew.compiler.backend.exactness import FLOAT_OPS, SIGNED_CELL_OPS
from clew.compiler.backend.lower_calls import CallLowering
from clew.compiler.backend.narrowing import addresses
from clew.compiler.backend.routines import words_passed
from clew.compiler.backend.words import I1, I32, I64, LLVM, Words, suffix
from clew.compiler.heap import Format
from clew.compiler.ir import Block, Fault, Op, Operand, Reg, registers

CELL = Format(64)
SCANS, FEW_CELLS = {"popcount", "bitlength", "lowbit", "lowindex"}, 8  # faster a cell at a time


class WideLowering(CallLowering):
    """Without narrow registers, it writes what its base would."""

    narrow: Container[Operand | None] = ()
    on_cells = False  # whether the current op is being written in 64 bits

    def bet_on(self, narrow: set[Reg]) -> None:
        """Keep these registers in 64 bits, and so too a shifted word that is only masked."""
        ops, self.cells = self.function.ops(), self.format.bits // 64
        self.wide = ir.VectorType(I64, self.cells) if self.cells > 2 else self.word
        shifted = {*registers(op.dest for op in ops if op.name == "shr")}
        shifted -= {block.condition for block in self.function.blocks}
        for op in ops:
            only_masks = op.name == "and" and op.dest in narrow
            shifted -= {op.guard, op.dest if op.name != "shr" else None}
            shifted.difference_update(() if only_masks else op.args)
        self.narrow = narrow | self.truths | shifted
        self.pointers, self.passed = addresses(ops), words_passed(ops)

    # Registers

    def is_narrow(self, word: Operand | None) -> bool:
        return word.bit_length() < 64 if isinstance(word, int) else word in self.narrow

    def type_of(self, reg: Reg, value: LLVM) -> LLVM:
        if not self.narrow or reg in self.truths:
            return super().type_of(reg, value)
        return I64 if reg in self.narrow else self.wide

    def convert(self, value: LLVM, type: LLVM) -> LLVM:
        if not self.narrow or value.type == type:
            return super().convert(value, type)
        b, is_vector = self.builder, isinstance(value.type, ir.VectorType)
        if is_vector:
            is_short = type.width <= 64
            value = b.extract_element(value, I32(0)) if is_short else b.bitcast(value, type)
        if not isinstance(type, ir.VectorType):
            return self.resize(value, type, signed=value.type != I1)
        if value.type.width > 64:
            return b.bitcast(value, type)
        value = self.convert(value, I64)
        return b.insert_element(self.all_cells(b.ashr(value, I64(63))), value, I32(0))

    def operand(self, word: Operand, type: LLVM) -> LLVM:
        if isinstance(word, Reg):
            return self.convert(self.contents(word), type)
        assert isinstance(word, int)
        if isinstance(type, ir.VectorType):
            return type([self.constant(word >> 64 * at, I64) for at in range(self.cells)])
        return self.constant(word, type)

    def value(self, operand: Operand) -> LLVM:
        if not self.narrow or (self.op.name == "part" and operand in self.op.args):
            return super().value(operand)
        is_stored = self.op.name in ("push", "store") and operand in self.op.args
        return self.convert(self.operand(operand, self.wide if is_stored else self.word), self.word)

    def types_passed(self, name: str, entry: Block, count: int) -> list[LLVM]:
        if not self.narrow:
            return super().types_passed(name, entry, count)
        places = [*zip(*self.passed[name, entry], strict=True)] or [()] * count
        return [I64 if all(map(self.is_narrow, words)) else self.wide for words in places]

    # Ops

    def write_op(self, op: Op) -> None:
        if not self.narrow:
            return super().write_op(op)
        is_arithmetic = op.name in FLOAT_OPS or hasattr(Words, f"op_{op.name}")
        is_short = op.name in SIGNED_CELL_OPS or (op.name == "and" and op.dest in self.narrow)
        if is_arithmetic and (is_short or all(map(self.is_narrow, (op.dest, *op.args)))):
            return self.write_on_cells(op)
        self.op, self.exact = op, op.dest in self.exact_regs
        self.guard = op.guard and self.truth(self.value(op.guard))
        has_vectors = self.cells > (FEW_CELLS if op.name in SCANS else 2)
        method = (
            getattr(self, f"wide_{op.name}", None) if has_vectors or op.name == "load" else None
        )
        if not method or (result := method(*op.args)) is None:
            return super().write_op(op)
        assert op.dest
        return self.assign(op.dest, result)

    def write_on_cells(self, op: Op) -> None:
        """In 64 bits, where nothing may wrap."""
        saved = self.format, self.word, self.exact_regs
        self.format, self.word, self.exact_regs, self.on_cells = CELL, I64, [op.dest], True
        super().write_op(op)
        (self.format, self.word, self.exact_regs), self.on_cells = saved, False

    def fault_if(self, condition: LLVM, fault: Fault) -> None:
        is_lost_bet = self.on_cells and fault is Fault.WIDE
        super().fault_if(condition, Fault.NARROW if is_lost_bet else fault)

    def past_the_word(self, amount: LLVM) -> tuple[LLVM, LLVM]:
        too_far, less = super().past_the_word(amount)
        if self.format.bits.bit_count() > 1:  # so that no mask will do
            less = self.builder.select(too_far, self.constant(0), amount)
        return too_far, less

    def wide_load(self, address: Operand) -> LLVM:
        op, b = self.op, self.builder
        place = self.address(self.heap, self.guarded(self.operand(address, I64), 0))
        if op.dest not in self.narrow:
            return None if self.wide == self.word else b.load(place, typ=self.wide, align=8)
        cell = b.load(place, typ=I64, align=8)
        if op.note and self.guard is None:
            self.limit(cell, op.note.low, op.note.high)
        elif not op.note and op.dest not in self.pointers:
            whole = b.load(place, typ=self.wide, align=8)
            self.fault_if(self.differ(whole, self.convert(cell, self.wide)), Fault.NARROW)
        return cell

    # Vectors of cells. A method `wide_<name>` returns None to leave its op to wide integers.

    def vector(self, word: Operand) -> LLVM:
        return self.operand(word, self.wide)

    def all_cells(self, cell: LLVM) -> LLVM:
        return self.spread(cell, self.cells)

    def differing(self, x: LLVM, y: LLVM) -> LLVM:
        """A bit for each cell in which two vectors differ."""
        return self.builder.bitcast(self.builder.icmp_unsigned("!=", x, y), ir.IntType(self.cells))

    def differ(self, x: LLVM, y: LLVM) -> LLVM:
        if self.wide == self.word:
            return self.builder.icmp_unsigned("!=", x, y)
        return self.truth(self.differing(x, y))

    def wide_move(self, x: Operand) -> LLVM:
        return self.vector(x)

    def wide_and(self, x: Operand, y: Operand) -> LLVM:
        return self.builder.and_(self.vector(x), self.vector(y))

    def wide_or(self, x: Operand, y: Operand) -> LLVM:
        return self.builder.or_(self.vector(x), self.vector(y))

    def wide_xor(self, x: Operand, y: Operand) -> LLVM:
        return self.builder.xor(self.vector(x), self.vector(y))

    def wide_select(self, condition: Operand, yes: Operand, no: Operand) -> LLVM:
        return self.builder.select(self.truth(self.value(condition)), *map(self.vector, (yes, no)))

    def wide_ne(self, x: Operand, y: Operand) -> LLVM:
        return self.differ(self.vector(x), self.vector(y))

    def wide_eq(self, x: Operand, y: Operand) -> LLVM:
        return self.builder.not_(self.wide_ne(x, y))

    def wide_popcount(self, x: Operand) -> LLVM:
        counts = self.counted("ctpop", self.vector(x))
        return self.intrinsic(f"llvm.vector.reduce.add.{suffix(self.wide)}", I64, counts)

    def used_cells(self, x: LLVM) -> LLVM:
        return self.builder.zext(self.differing(x, self.vector(0)), I64)

    def wide_lowbit(self, word: Operand) -> LLVM:
        b, x, zero = self.builder, self.vector(word), self.vector(0)
        used = self.differing(x, zero)
        first = b.bitcast(b.and_(used, b.neg(used)), ir.VectorType(I1, self.cells))
        return b.select(first, b.and_(x, b.sub(zero, x)), zero)

    def wide_lowindex(self, word: Operand) -> LLVM:
        b, x = self.builder, self.vector(word)
        at = self.counted("cttz", b.or_(self.used_cells(x), I64(1 << self.cells - 1)))
        return b.add(b.shl(at, I64(6)), self.counted("cttz", b.extract_element(x, at)))

    def wide_bitlength(self, word: Operand) -> LLVM:
        b, x = self.builder, self.vector(word)
        at = b.sub(I64(63), self.counted("ctlz", b.or_(self.used_cells(x), I64(1))))
        end = b.shl(b.add(at, I64(1)), I64(6))
        return b.sub(end, self.counted("ctlz", b.extract_element(x, at)))

    def funnel(self, name: str, high: LLVM, low: LLVM, amount: LLVM) -> LLVM:
        """The cell that `fshl` or `fshr` takes from two that are shifted as one."""
        return self.intrinsic(f"llvm.{name}.{suffix(low.type)}", low.type, high, low, amount)

    def shifted(self, x: LLVM, places: int) -> LLVM:
        """`x >> places`, or a shift to the left if that is negative."""
        b, (cells, bits) = self.builder, divmod(places, 64)
        top = b.extract_element(x, I32(self.cells - 1))
        fill = self.all_cells(b.ashr(top, I64(63))) if places >= 0 else self.vector(0)

        def moved(first: int) -> LLVM:
            picks = range(first, first + self.cells)
            order: Any = [at if 0 <= at < self.cells else self.cells for at in picks]
            return b.shuffle_vector(x, fill, ir.VectorType(I32, self.cells)(order))

        return self.funnel("fshr", moved(cells + 1), moved(cells), self.constant(bits, self.wide))

    def wide_shr(self, word: Operand, places: Operand) -> LLVM:
        b, x = self.builder, self.vector(word)
        if isinstance(places, int):
            return self.shifted(x, places)
        if self.op.dest not in self.narrow or places not in self.narrow:
            return None
        amount, last = self.operand(places, I64), I64(self.cells - 1)
        first, sign = b.lshr(amount, I64(6)), b.ashr(b.extract_element(x, last), I64(63))
        pair = []
        for at in b.add(first, I64(1)), first:
            is_inside = b.icmp_unsigned("<=", at, last)
            cell = b.extract_element(x, b.select(is_inside, at, last))
            pair.append(b.select(is_inside, cell, sign))
        return self.funnel("fshr", pair[0], pair[1], amount)

    def wide_shl(self, word: Operand, places: Operand) -> LLVM:
        b = self.builder
        if isinstance(places, int):
            result = self.shifted(x := self.vector(word), -places)
            if self.exact:
                self.fault_if(self.differ(self.shifted(result, places), x), Fault.WIDE)
            return result
        if not (self.is_narrow(word) and places in self.narrow):
            return None
        x, amount = self.operand(word, I64), self.operand(places, I64)
        sign, at = b.ashr(x, I64(63)), self.all_cells(b.lshr(amount, I64(6)))
        if self.exact:
            room = b.add(self.counted("ctlz", b.xor(x, sign)), I64(self.format.bits - 64))
            self.fault_if(b.icmp_unsigned(">=", amount, room), Fault.WIDE)
        numbers, result = self.wide([*range(self.cells)]), self.vector(0)
        following = b.add(at, self.constant(1, self.wide))
        for symbol, where, cell in [
            ("==", at, self.funnel("fshl", x, I64(0), amount)),
            ("==", following, self.funnel("fshl", sign, x, amount)),
            (">", following, sign),
        ]:
            result = b.select(b.icmp_signed(symbol, numbers, where), self.all_cells(cell), result)
        return result
