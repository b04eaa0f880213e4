"""Lets lanes count a problem whose hooks change only a few short lists of truth values.

Each lane gets its own copy of those flags, as the bits of some more words in its frame. A step then
runs `retract` too, and faults unless that brings back the bits that it began with. So by induction,
each node has the flags that the plain walk would give it.
"""

from __future__ import annotations

from typing import NamedTuple

from clew.compiler.backend.passes import changes_memory, loop_headers
from clew.compiler.heap import HeapImage
from clew.compiler.ir import NOWHERE, Fault, Function, Op, Operand, Reg
from clew.compiler.shapes import Region
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind

WORD_BITS, MOST_WORDS = 31, 8  # so that they fit the narrowest lanes
LARGEST_TABLE = 128  # words; a lane looks up anything larger more slowly than the plain loop does


class Stretch(NamedTuple):
    """The words of the heap whose low bits make up one word of flags."""

    start: int
    length: int


def are_flags(regions: set[Region], types: TypeState) -> bool:
    """Whether these hold only lists of truth values, of fixed lengths, and few enough."""
    if any(region.resized or region.allocated for region in regions):
        return False
    lists = (value for value, region in types.constants.values() if region.find() in regions)
    are_truths = all(region.type is list and region.item is Kind.BOOL for region in regions)
    return are_truths and sum(map(len, lists)) <= WORD_BITS * MOST_WORDS


class Flags:
    """The loads and stores of flags in a `seed` and a `step`, before the heap is laid out."""

    def __init__(self, functions: list[Function], regions: set[Region]) -> None:
        self.functions, self.regions = functions, regions
        ops = [op for function in functions for op in function.ops()]
        noted = (op for op in ops if op.name in ("load", "store") and op.note)
        self.accesses = {
            op: op.note[0].find()
            for op in noted
            if op.note[0].find() in regions and op.note[1] is not None
        }
        self.stretches: list[Stretch] = []
        self.held: dict[Region, list[int]] = {}  # the places of a region's stretches among those

    def move_to_frames(self, image: HeapImage) -> bool:
        """Rewrite the functions, unless lanes would be no gain. Return whether it did."""
        self.lay_out(image)
        if len(self.stretches) > MOST_WORDS or not all(map(self.is_light, self.functions)):
            return False
        for function in self.functions:
            self.rewrite(function)
        return True

    def lay_out(self, image: HeapImage) -> None:
        """Cover each region's lists, which share a word while they fit."""
        for region in sorted(self.regions, key=lambda region: image.spans[region]):
            ends, stretches = image.spans[region], list[Stretch]()
            for first, end in sorted(zip(ends[::2], ends[1::2], strict=True)):
                if stretches and end - stretches[-1].start <= WORD_BITS:
                    first = stretches.pop().start
                starts = range(first, end, WORD_BITS)
                stretches += [Stretch(at, min(WORD_BITS, end - at)) for at in starts]
            self.held[region] = [len(self.stretches) + at for at in range(len(stretches))]
            self.stretches += stretches

    def is_light(self, function: Function) -> bool:
        """Whether it has no loop, and touches nothing but flags and small tables."""
        others = [op for op in function.ops() if op not in self.accesses]
        tables = (op.note and op.note.addresses for op in others if op.name == "load")
        small = all(table and len(table) <= LARGEST_TABLE for table in tables)
        return small and not (changes_memory(others) or loop_headers(function.blocks))

    def rewrite(self, function: Function) -> None:
        given, words = ([Reg() for _ in self.stretches] for _ in range(2))
        (inputs,) = function.inputs.values()
        inputs += given
        for block in function.blocks:
            block.ops = [new for op in block.ops for new in self.rewritten(op, words)]
            for word, before in zip(words, given, strict=True) if not block.targets else ():
                block.ops.append(Op("eq", same := Reg(), (word, before), NOWHERE))
                block.ops.append(Op("check", None, (same,), NOWHERE, Fault.RAISES))
        pairs = zip(words, given, strict=True)
        function.blocks[0].ops[:0] = [Op("move", word, (one,), NOWHERE) for word, one in pairs]

    def rewritten(self, op: Op, words: list[Reg]) -> list[Op]:
        """The ops that do to the words what this one did to the heap."""
        if op.name == "push":
            op.args += (*words,)
        if op not in self.accesses:
            return [op]
        ops: list[Op] = []

        def emit(name: str, *args: Operand, dest: Reg | None = None) -> Reg:
            ops.append(Op(name, dest := dest or Reg(), args, op.line))
            return dest

        places = self.held[self.accesses[op]]
        found: Operand = 0
        for at in places:
            word, (start, length) = words[at], self.stretches[at]
            place = emit("offset", op.args[0], -start)
            if op.name == "load":  # A shift by a place in another word leaves nothing.
                found = emit("or", found, emit("shr", word, place))
            else:
                bit = emit("place", emit("below", place, length) if places[1:] else 1, place)
                raised = emit("or", word, bit)
                emit("select", op.args[1], raised, emit("xor", raised, bit), dest=word)
        if op.name == "load":
            emit("ne", emit("and", found, 1), 0, dest=op.dest)
        return ops
