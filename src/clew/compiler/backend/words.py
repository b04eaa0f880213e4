"""Arithmetic on words in LLVM, one at a time or in vector lanes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from llvmlite import ir

from clew.compiler.heap import Format
from clew.compiler.ir import Fault

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
F64, POINTER = ir.DoubleType(), ir.PointerType()
FLOAT_TESTS = {"feq": "==", "flt": "<", "fle": "<="}
LLVM = Any  # a value or type of llvmlite's


def suffix(type: LLVM) -> str:
    return f"v{type.count}{type.element}" if isinstance(type, ir.VectorType) else str(type)


class Words(ABC):
    """A method `op_<name>` writes the op of that name, and faults if `exact` and it overflows."""

    def __init__(self, builder: LLVM, format: Format, lanes: int) -> None:
        self.builder = builder
        self.format = format
        self.lanes = lanes
        self.word = self.across(ir.IntType(format.bits))
        self.exact = True
        self.guard: LLVM = None

    @abstractmethod
    def fault_if(self, condition: LLVM, fault: Fault) -> None:
        """Leave the function if the condition holds in a lane that the guard lets through."""

    def across(self, element: LLVM) -> LLVM:
        return ir.VectorType(element, self.lanes) if self.lanes > 1 else element

    def constant(self, number: int, type: LLVM = None) -> LLVM:
        type = type or self.word
        half = 1 << (type.element if isinstance(type, ir.VectorType) else type).width - 1
        number = (int(number) + half) % (2 * half) - half
        return type([number] * type.count if isinstance(type, ir.VectorType) else number)

    def intrinsic(self, name: str, result: LLVM, *args: LLVM) -> LLVM:
        module = self.builder.module
        if name not in module.globals:
            ir.Function(module, ir.FunctionType(result, [arg.type for arg in args]), name)
        return self.builder.call(module.globals[name], args)

    def resize(self, value: LLVM, type: LLVM, signed: bool = False) -> LLVM:
        old, new = (getattr(t, "element", t).width for t in (value.type, type))
        if old > new:
            return self.builder.trunc(value, type)
        return (self.builder.sext if signed else self.builder.zext)(value, type)

    def truth(self, value: LLVM) -> LLVM:
        return self.builder.icmp_unsigned("!=", value, self.constant(0, value.type))

    def compare(self, symbol: str, x: LLVM, y: LLVM) -> LLVM:
        b = self.builder
        return (b.icmp_signed if self.format.signed else b.icmp_unsigned)(symbol, x, y)

    def lane_bits(self, mask: LLVM) -> LLVM:
        return self.builder.bitcast(mask, ir.IntType(self.lanes))

    def guarded(self, value: LLVM, otherwise: int) -> LLVM:
        if self.guard is None:
            return value
        return self.builder.select(self.guard, value, self.constant(otherwise, value.type))

    def checked(self, name: str, x: LLVM, y: LLVM) -> LLVM:
        """Add, subtract or multiply, and fault if a result that must be exact overflows."""
        if not self.exact:
            return getattr(self.builder, name)(x, y)
        name = f"llvm.{'s' if self.format.signed else 'u'}{name}.with.overflow.{suffix(self.word)}"
        pair = self.intrinsic(name, ir.LiteralStructType([self.word, self.across(I1)]), x, y)
        self.fault_if(self.builder.extract_value(pair, 1), Fault.WIDE)
        return self.builder.extract_value(pair, 0)

    def op_add(self, x: LLVM, y: LLVM) -> LLVM:
        return self.checked("add", x, y)

    def op_sub(self, x: LLVM, y: LLVM) -> LLVM:
        return self.checked("sub", x, y)

    def op_mul(self, x: LLVM, y: LLVM) -> LLVM:
        return self.checked("mul", x, y)

    def op_offset(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.add(x, y)

    def op_scale(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.mul(x, y)

    def op_place(self, bit: LLVM, at: LLVM) -> LLVM:
        return self.builder.shl(bit, self.past_the_word(at)[1])

    def op_wrap(self, x: LLVM, y: LLVM, name: str) -> LLVM:
        """Whatever the word's width, on its low 64 bits. A count of bits ignores `y`."""
        x, y = (self.resize(word, self.across(I64)) for word in (x, y))
        if name in ("ctpop", "cttz"):
            result = self.counted(name, x)
        else:
            result = getattr(self.builder, name)(x, y)
        return self.resize(result, self.word, signed=True)

    def op_and(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.and_(x, y)

    def op_or(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.or_(x, y)

    def op_xor(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.xor(x, y)

    def shift_right(self, x: LLVM, y: LLVM) -> LLVM:
        return (self.builder.ashr if self.format.signed else self.builder.lshr)(x, y)

    def past_the_word(self, amount: LLVM) -> tuple[LLVM, LLVM]:
        """Whether a shift is by a word or more, and the amount cut down to less."""
        last = self.constant(self.format.bits - 1)
        return self.builder.icmp_unsigned(">", amount, last), self.builder.and_(amount, last)

    def op_shl(self, x: LLVM, y: LLVM) -> LLVM:
        b = self.builder
        too_far, amount = self.past_the_word(y)
        value = b.shl(x, amount)
        if not self.exact:
            return b.select(too_far, self.constant(0), value)
        lost = b.icmp_unsigned("!=", self.shift_right(value, amount), x)
        self.fault_if(b.or_(too_far, lost), Fault.WIDE)
        return value

    def op_shr(self, x: LLVM, y: LLVM) -> LLVM:
        b = self.builder
        too_far, amount = self.past_the_word(y)
        if self.format.signed:
            return b.ashr(x, b.select(too_far, self.constant(self.format.bits - 1), amount))
        return b.select(too_far, self.constant(0), b.lshr(x, amount))

    def divide(self, x: LLVM, y: LLVM) -> tuple[LLVM, LLVM]:
        """Python's quotient and remainder."""
        b, constant = self.builder, self.constant
        if self.format.signed:
            lowest = self.compare("==", x, constant(1 << self.format.bits - 1))
            self.fault_if(b.and_(lowest, self.compare("==", y, constant(-1))), Fault.WIDE)
        if not isinstance(y, ir.Constant) or y in (constant(0), constant(-1)):
            y = self.guarded(y, 1)
        quotient = self.quotient(x, y)
        remainder = b.sub(x, b.mul(quotient, y))
        # The processor rounds toward zero, and Python down.
        off = b.and_(self.truth(remainder), self.compare("<", b.xor(x, y), constant(0)))
        return (
            b.sub(quotient, b.zext(off, self.word)),
            b.add(remainder, b.select(off, y, constant(0))),
        )

    def quotient(self, x: LLVM, y: LLVM) -> LLVM:
        """The processor's quotient, rounded toward zero."""
        b = self.builder
        if self.format.bits <= 64:
            return (b.sdiv if self.format.signed else b.udiv)(x, y)
        # Wide words divide a bit at a time, but it is seldom the wide numbers that are divided.
        biased = b.or_(*(b.add(word, self.constant(1 << 62)) for word in (x, y)))
        is_short = b.icmp_unsigned("<", biased, self.constant(1 << 63))
        if self.format.bits > 128:  # where Python is faster
            self.fault_if(b.not_(is_short), Fault.DIVISION)
        operands = (b.trunc(b.select(is_short, word, self.constant(1)), I64) for word in (x, y))
        short, before = b.sext(b.sdiv(*operands), self.word), b.block
        if self.format.bits > 128:
            return short
        with b.if_then(b.not_(is_short)):
            long = b.sdiv(x, y), b.block
        result = b.phi(self.word)
        result.add_incoming(short, before)
        result.add_incoming(*long)
        return result

    def op_floordiv(self, x: LLVM, y: LLVM) -> LLVM:
        return self.divide(x, y)[0]

    def op_mod(self, x: LLVM, y: LLVM) -> LLVM:
        return self.divide(x, y)[1]

    def op_eq(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.zext(self.compare("==", x, y), self.word)

    def op_ne(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.zext(self.compare("!=", x, y), self.word)

    def op_lt(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.zext(self.compare("<", x, y), self.word)

    def op_le(self, x: LLVM, y: LLVM) -> LLVM:
        return self.builder.zext(self.compare("<=", x, y), self.word)

    def op_below(self, x: LLVM, limit: LLVM) -> LLVM:
        return self.builder.zext(self.builder.icmp_unsigned("<", x, limit), self.word)

    def counted(self, name: str, x: LLVM) -> LLVM:
        """`ctpop`, `ctlz` or `cttz`, each of which is defined for 0."""
        flags = [] if name == "ctpop" else [I1(0)]
        return self.intrinsic(f"llvm.{name}.{suffix(x.type)}", x.type, x, *flags)

    def op_popcount(self, x: LLVM) -> LLVM:
        return self.counted("ctpop", x)

    def op_bitlength(self, x: LLVM) -> LLVM:
        return self.builder.sub(self.constant(self.format.bits), self.counted("ctlz", x))

    def op_lowindex(self, x: LLVM) -> LLVM:
        return self.counted("cttz", x)

    def op_lowbit(self, x: LLVM) -> LLVM:
        return self.builder.and_(x, self.builder.sub(self.constant(0), x))

    def op_move(self, x: LLVM) -> LLVM:
        return x

    def op_select(self, condition: LLVM, yes: LLVM, no: LLVM) -> LLVM:
        b, condition = self.builder, self.truth(condition)
        if yes.type == condition.type:
            return b.or_(b.and_(condition, yes), b.and_(b.not_(condition), no))
        chosen = b.select(condition, yes, no)
        chosen.set_metadata("unpredictable", b.module.add_metadata([]))  # or it becomes a branch
        return chosen

    def as_float(self, x: LLVM) -> LLVM:
        return self.builder.bitcast(self.resize(x, self.across(I64)), self.across(F64))

    def as_word(self, x: LLVM) -> LLVM:
        return self.resize(self.builder.bitcast(x, self.across(I64)), self.word, signed=True)

    def on_floats(self, name: str, *words: LLVM) -> LLVM:
        """An operation on words that hold the bits of floats."""
        b, floats = self.builder, [self.as_float(word) for word in words]
        if name in FLOAT_TESTS:
            return b.zext(b.fcmp_ordered(FLOAT_TESTS[name], *floats), self.word)
        if name == "float":
            return self.as_word(b.sitofp(self.resize(words[0], self.across(I64)), floats[0].type))
        count = f"v{self.lanes}" * (self.lanes > 1)
        if name in ("sqrt", "fabs", "floor", "copysign"):
            return self.as_word(self.intrinsic(f"llvm.{name}.{count}f64", floats[0].type, *floats))
        if name == "trunc":
            name = f"llvm.fptosi.sat.{count}i64.{count}f64"
            return self.resize(self.intrinsic(name, self.across(I64), *floats), self.word, True)
        if name in ("fadd", "fsub", "fmul", "fdiv"):
            return self.as_word(getattr(b, name)(*floats))
        return self.as_word(self.call_c("pow" if name == "fpow" else name, *floats))

    def call_c(self, name: str, *floats: LLVM) -> LLVM:
        """The C library's function, as in Python. LLVM's shortcuts round in other ways."""
        b, result = self.builder, floats[0]
        if isinstance(result.type, ir.VectorType):
            for lane in map(I32, range(self.lanes)):
                one = self.call_c(name, *(b.extract_element(x, lane) for x in floats))
                result = b.insert_element(result, one, lane)
        else:
            result = self.intrinsic(name, F64, *floats)
            result.callee.attributes.add("nobuiltin")
        return result

    def look_up(self, table: list[LLVM], index: LLVM) -> LLVM:
        """Index a table of a few AVX-512 vectors by permuting them, which beats a gather."""
        b, size = self.builder, "d" if self.format.bits == 32 else "q"
        name = f"llvm.x86.avx512.vpermi2var.{size}.512"
        result = None
        for at in range(0, len(table), 2):
            part = self.intrinsic(name, self.word, table[at], index, table[at : at + 2][-1])
            later = b.icmp_signed(">=", index, self.constant(at * self.lanes))
            result = b.select(later, part, result) if at else part
        return result

    def compress(self, rows: list[LLVM], mask: LLVM) -> list[LLVM]:
        """Move the lanes that a mask picks to the front of each row."""
        b, bits = self.builder, self.lanes * self.format.bits
        if bits == 512:
            name = f"llvm.experimental.vector.compress.{suffix(self.word)}"
            return [self.intrinsic(name, self.word, row, mask, self.constant(0)) for row in rows]
        # AVX2 and NEON have no such instruction, but can permute by a table.
        eight, halves = ir.VectorType(I32, 8), self.format.bits // 32
        if "orders" not in b.module.globals:
            picks = range(1 << self.lanes)
            orders = [sorted(range(8), key=lambda i: ~pick >> i // halves & 1) for pick in picks]
            table = ir.GlobalVariable(b.module, ir.ArrayType(I8, 8 * len(picks)), "orders")
            table.initializer = table.value_type(bytearray(i for order in orders for i in order))
            table.global_constant, table.linkage = True, "private"
        entry = ir.VectorType(I8, 8)
        index = b.zext(self.lane_bits(mask), I64)
        address = b.gep(b.module.globals["orders"], [index], source_etype=entry)
        address.type = POINTER
        order = b.zext(b.load(address, typ=entry, align=1), eight)
        return [b.bitcast(self.permute(b.bitcast(row, eight), order), self.word) for row in rows]

    def permute(self, eight: LLVM, order: LLVM) -> LLVM:
        """Reorder eight halves of 32 bits. NEON moves their bytes, into one register at a time."""
        b, sixteen = self.builder, ir.VectorType(I8, 16)
        if b.module.triple.startswith("x86"):
            return self.intrinsic("llvm.x86.avx2.permd", eight.type, eight, order)

        def picked(first: LLVM, second: LLVM, places: range) -> LLVM:
            return b.shuffle_vector(first, second, ir.VectorType(I32, len(places))([*places]))

        def registers(vector: LLVM) -> list[LLVM]:
            return [b.bitcast(picked(vector, vector, range(at, at + 4)), sixteen) for at in (0, 4)]

        starts = b.mul(order, self.constant(0x04040404, order.type))
        places = b.add(starts, self.constant(0x03020100, order.type))
        low, high = (
            self.intrinsic("llvm.aarch64.neon.tbl2.v16i8", sixteen, *registers(eight), part)
            for part in registers(places)
        )
        return picked(low, high, range(32))
