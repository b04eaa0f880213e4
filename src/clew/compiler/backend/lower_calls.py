"""Writes a function's routines as LLVM functions:

    status, results... = routine(parameters..., free registers..., context...)

A status other than 0 is a fault, which each caller passes on at once.
"""

from __future__ import annotations

import copy

from llvmlite import ir

from clew.compiler.backend.lower import Lowering
from clew.compiler.backend.routines import free_registers, routines
from clew.compiler.backend.words import I64, LLVM, POINTER
from clew.compiler.ir import Block, Fault
from clew.compiler.records import Runtime


class CallLowering(Lowering):
    """Adds the ops of calls. Each routine is written by a copy of the function's lowering."""

    def status(self, fault: Fault) -> int:
        """The number that tells of a fault in the current op."""
        raise NotImplementedError

    def give_up(self, status: LLVM) -> None:
        """Return a status from the function."""
        result = self.builder.function.ftype.return_type
        self.builder.ret(self.builder.insert_value(result(None), status, 0))

    def leave(self, fault: Fault) -> None:
        self.give_up(I64(self.status(fault)))

    def context(self) -> list[LLVM]:
        """What the ops of a routine need besides registers."""
        return [self.runtime, self.heap]

    def adopt(self, context: list[LLVM]) -> None:
        """The reverse of `context`."""
        self.runtime, self.heap = context

    def write_body(self) -> None:
        """Write the function's own blocks, and declare its routines as they are called."""
        self.bodies, self.targets = routines(self.function), dict[Block, LLVM]()
        self.free = free_registers(self.bodies) if len(self.bodies) > 1 else {}
        self.write_blocks(self.bodies[self.function.blocks[0]])

    def types_passed(self, name: str, entry: Block, count: int) -> list[LLVM]:
        """The types of the words of a routine's `invoke` or `return`."""
        return [self.word] * count

    def passing(self, words: tuple[LLVM, ...]) -> list[LLVM]:
        return [
            *map(self.convert, words, self.types_passed(self.op.name, self.op.note, len(words)))
        ]

    def declare(self, entry: Block, args: list[LLVM]) -> LLVM:
        returns = [op for block in self.bodies[entry] for op in block.ops if op.name == "return"]
        words = self.types_passed("return", entry, len(returns[0].args) if returns else 1)
        type = ir.FunctionType(ir.LiteralStructType([I64, *words]), [arg.type for arg in args])
        target = ir.Function(self.builder.module, type, f"{self.function.name}.{len(self.targets)}")
        target.linkage = "internal"
        target.attributes.add("nounwind")
        return target

    def write_routine(self, entry: Block, count: int) -> None:
        """On a copy of the caller's lowering, given the number of parameters."""
        target, free = self.targets[entry], self.free[entry]
        self.begin(target)
        self.make_slots(self.bodies[entry])
        self.parameters, context = target.args[:count], [*target.args[count + len(free) :]]
        for reg, value in zip(free, target.args[count:], strict=False):
            self.assign(reg, value)
        for address in context[:2]:
            address.add_attribute("noalias")
        self.adopt(context)
        self.write_blocks(self.bodies[entry])
        self.builder.unreachable()

    def op_invoke(self, *words: LLVM) -> LLVM:
        b, entry = self.builder, self.op.note
        args = [*self.passing(words), *map(self.contents, self.free[entry]), *self.context()]
        if entry not in self.targets:
            self.targets[entry] = self.declare(entry, args)
            copy.copy(self).write_routine(entry, len(words))
        whole = b.call(self.targets[entry], args)
        with b.if_then(self.truth(status := b.extract_value(whole, 0)), likely=False):
            self.give_up(status)
        return whole

    def op_parameter(self) -> LLVM:
        return self.parameters[self.op.note]

    def op_part(self, whole: LLVM) -> LLVM:
        return self.builder.extract_value(whole, 1 + self.op.note)

    def op_return(self, *words: LLVM) -> None:
        b = self.builder
        result = b.function.ftype.return_type(None)
        for at, word in enumerate(self.passing(words), 1):
            result = b.insert_value(result, word, at)
        b.ret(result)
        b.position_at_end(b.append_basic_block())

    def op_stack(self) -> LLVM:
        b = self.builder
        cell = b.gep(self.runtime, [I64(Runtime.stack_floor.offset // 8)], source_etype=I64)  # type: ignore[attr-defined]
        here = b.ptrtoint(self.intrinsic("llvm.stacksave.p0", POINTER), I64)
        return b.icmp_unsigned(">", here, b.load(cell, typ=I64))
