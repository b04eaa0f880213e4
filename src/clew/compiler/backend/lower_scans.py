"""Goes through a stretch of the heap a vector at a time.

Most lists in a search are short and of ever different lengths. One masked vector covers such a
list, where a loop over its items would be mispredicted as it ends.
"""

from __future__ import annotations

from collections.abc import Callable

from llvmlite import ir

from clew.compiler.backend.lower import Lowering
from clew.compiler.backend.words import I1, I64, LLVM, suffix
from clew.compiler.ir import Fault

SMALL_BITS = 35  # No list is so long that numbers of this size could add up to more than a word.


class ScanLowering(Lowering):
    """Adds the ops `find`, `sum` and `copy`."""

    vector_bits = 0  # that the processor has

    @property
    def stride(self) -> LLVM:
        return ir.VectorType(
            self.element, max(1, self.vector_bits // 64 * (self.format.bits == 64))
        )

    def everywhere(self, value: LLVM) -> LLVM:
        empty, count = ir.VectorType(value.type, self.stride.count)(None), self.stride.count
        first = self.builder.insert_element(empty, value, I64(0))
        return self.builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), count)(None))

    def scan(self, address: LLVM, count: LLVM, body: Callable[[LLVM, LLVM, LLVM], LLVM]) -> None:
        """Call `body(at, mask, items)` on each vector until it says to stop, and at least once."""
        b, vector, cursor = self.builder, self.stride, self.variable(I64)
        first, count = (self.resize(word, I64) for word in (address, count))
        top, done = b.append_basic_block(), b.append_basic_block()
        b.store(I64(0), cursor)
        b.branch(top)
        b.position_at_end(top)
        places = ir.VectorType(I64, vector.count)(list(range(vector.count)))
        mask = b.icmp_signed("<", places, self.everywhere(b.sub(count, at := b.load(cursor))))
        name, place = (
            f"llvm.masked.load.{suffix(vector)}.p0",
            self.address(self.heap, b.add(first, at)),
        )
        stops = body(at, mask, self.intrinsic(name, vector, place, mask, vector(None)))
        b.store(at := b.add(at, I64(vector.count)), cursor)
        b.cbranch(b.or_(stops, b.icmp_signed(">=", at, count)), done, top)
        b.position_at_end(done)

    def op_find(self, address: LLVM, count: LLVM, wanted: LLVM) -> LLVM:
        b, found = self.builder, self.variable(I64)

        def look(at: LLVM, mask: LLVM, items: LLVM) -> LLVM:
            hits = b.and_(mask, b.icmp_signed("==", items, self.everywhere(wanted)))
            bits = self.resize(b.bitcast(hits, ir.IntType(self.stride.count)), I64)
            place = b.add(at, self.intrinsic("llvm.cttz.i64", I64, bits, I1(0)))
            b.store(b.select(self.truth(bits), place, I64(-1)), found)
            return self.truth(bits)

        self.scan(address, count, look)
        return self.resize(b.load(found), self.word, signed=True)

    def op_sum(self, address: LLVM, count: LLVM) -> LLVM:
        b, total = self.builder, self.variable(self.word)
        b.store(self.constant(0), total)

        def add(at: LLVM, mask: LLVM, items: LLVM) -> LLVM:
            if self.stride.count > 1:
                biased = b.add(items, self.constant(self.format.signed << SMALL_BITS, self.stride))
                large = b.icmp_unsigned(">", biased, self.constant(2 << SMALL_BITS, self.stride))
                self.fault_if(
                    self.truth(b.bitcast(large, ir.IntType(self.stride.count))), Fault.WIDE
                )
            part = self.intrinsic(f"llvm.vector.reduce.add.{suffix(self.stride)}", self.word, items)
            b.store(self.checked("add", b.load(total), part), total)
            return I1(0)

        self.scan(address, count, add)
        return b.load(total)

    def op_copy(self, *words: LLVM) -> None:
        if isinstance(words[2], ir.Constant) or self.stride.count < 8:
            return super().op_copy(*words)
        b, to = self.builder, self.resize(words[0], I64)

        def store(at: LLVM, mask: LLVM, items: LLVM) -> LLVM:
            name, place = (
                f"llvm.masked.store.{suffix(self.stride)}.p0",
                self.address(self.heap, b.add(to, at)),
            )
            self.intrinsic(name, ir.VoidType(), items, place, mask)
            return I1(0)

        return self.scan(words[1], words[2], store)
