"""The IR: a small register language over integers of no fixed width. `print` lists a function."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple


class Reg:
    """A variable that holds one word."""

    __slots__ = ()


class Pointer:
    """The address that a constant sequence will have in the heap."""

    def __init__(self, value: Any, region: Any) -> None:
        self.value = value
        self.region = region


Operand = Reg | Pointer | int


class Fault(Enum):
    """Why compiled code gives up, as the phrase that a warning uses."""

    RAISES = "raises an exception"
    WIDE = "makes an integer too wide to compile"
    NARROW = "outgrows the bits that were set aside for it"
    ROOM = "runs out of working memory"
    LONG = "offers many choices"
    KEY = "meets a larger key than it was compiled for"
    INEXACT = "mixes floats with a large integer, or makes a float that only Python gets exactly"
    DIVISION = "divides a very wide integer"
    MIXED = "uses a value of one of its several types in a way that does not compile"
    REFUSED = "does something that does not compile"
    BORROWED = "changes an object that is not the problem's own"
    DEEP = "recurses too deeply"
    HALTED = "was halted"


class Line(NamedTuple):
    """A place in the user's source."""

    file: str
    number: int
    function: str

    def __str__(self) -> str:
        return f"{self.function} ({self.file}, line {self.number})"


NOWHERE = Line("?", 0, "?")


def registers(operands: Iterable[Operand | None]) -> list[Reg]:
    return [operand for operand in operands if type(operand) is Reg]


@dataclass(eq=False, slots=True)
class Op:
    """One of the `OPERATIONS`. With a guard, it has effects and faults only in the lanes where
    that is true."""

    name: str
    dest: Reg | None
    args: tuple[Operand, ...]
    line: Line
    note: Any = None
    guard: Reg | None = None
    place: Any = None  # the first note of a `load` or `store`, which laying out the heap replaces


@dataclass(eq=False, slots=True)
class Block:
    """Ops, then a jump to `targets[0]`, or to `targets[1]` if `condition` is false in all lanes."""

    ops: list[Op] = field(default_factory=list)
    condition: Reg | None = None
    targets: tuple[Block, ...] = ()  # none returns
    escape: Block | None = None  # where its faults go, instead of out of the function
    discarded: bool = False


@dataclass(eq=False)
class Function:
    """Its first block is the entry. A loop is a jump back to an earlier block. The blocks of the
    routines that it calls come after its own."""

    name: str
    inputs: dict[str, list[Reg]]  # by the name of their shape
    blocks: list[Block]
    exact: tuple[str, ...] = ()  # the shapes whose pushed words are also read by other code

    def ops(self) -> list[Op]:
        return [op for block in self.blocks for op in block.ops]

    def __str__(self) -> str:
        """A listing, with registers and blocks numbered as they come. It leaves out only lines."""
        numbers: dict[Reg, str] = {}
        labels = {block: f"b{at}" for at, block in enumerate(self.blocks)}

        def name(operand: Operand) -> str:
            if isinstance(operand, Reg):
                return numbers.get(operand) or numbers.setdefault(operand, f"r{len(numbers)}")
            return f"&{operand.region}" if isinstance(operand, Pointer) else str(operand)

        inputs = (" ".join([f"{shape}:", *map(name, regs)]) for shape, regs in self.inputs.items())
        lines = [f"{self.name}({', '.join(inputs)})"]
        for block, label in labels.items():
            lines.append(
                f"{label}:" + (f" on a fault {labels.get(block.escape)}" if block.escape else "")
            )
            for op in block.ops:
                words = [name(op.dest), "="] if op.dest else []
                words += op.name, *map(name, op.args)
                notes = op.note if type(op.note) is tuple else [op.note]
                notes = [labels.get(note) if type(note) is Block else note for note in notes]
                words += [f"[{note}]" for note in notes if note is not None]
                words += ["if", name(op.guard)] if op.guard else []
                lines.append("    " + " ".join(words))
            targets = " else ".join(labels.get(target, "?") for target in block.targets)
            test = f"if {name(block.condition)} " if block.condition else ""
            lines.append(f"    {test}goto {targets}" if targets else "    end")
        return "\n".join(lines)
