"""Rewrites and analyses that know what a node, a choice and a frame are."""

from __future__ import annotations

from clew.compiler.backend.passes import drop_unused
from clew.compiler.ir import Function, Op, Operand, registers
from clew.compiler.operations import Trait, having

INDEXING = having(Trait.INDEXING)
SMALL = 1 << 24


def drop_idle_rows(seed: Function, step: Function) -> None:
    """Leave out of a frame the words that only served to find its choices."""
    pushes = [op for op in seed.ops() + step.ops() if op.name == "push"]
    frame = step.inputs["frame"]
    used = {arg for op in step.ops() if op.name != "push" for arg in op.args}
    used |= {
        arg for op in pushes for arg, own in zip(op.args, frame, strict=True) if arg is not own
    }
    used |= {op.guard for op in step.ops() if op.guard}
    kept = [at for at, reg in enumerate(frame) if reg in used] or [0]
    step.inputs["frame"] = [frame[at] for at in kept]
    for op in pushes:
        op.args = tuple(op.args[at] for at in kept)
    drop_unused(seed)
    drop_unused(step)


def fold_known_loads(function: Function) -> None:
    """Spare lanes the loads that can give only one number, such as the length of a row."""
    for op in function.ops():
        if op.name == "load" and op.note and op.note.low == op.note.high:
            op.name, op.args, op.note = "move", (op.note.low,), None


def small_words(functions: list[Function], root: list[int]) -> dict[str, list[int]]:
    """The words of each shape that go into indexes. Betting that they stay small and from 0 up
    costs one test a node, and lets LLVM drop most of the tests on each index."""
    ops = [op for function in functions for op in function.ops()][::-1]
    used = {arg for op in ops if op.name in ("load", "store") for arg in registers(op.args[:1])}
    before = -1
    while len(used) != before:
        before = len(used)
        for op in ops:
            if op.dest in used and op.name in INDEXING:
                used.update(registers(op.args))
            elif op.dest in used and op.name in ("shr", "and") and isinstance(op.args[1], int):
                used.update(registers(op.args) if op.args[1] < 16 else ())  # a division in disguise
    lost = large_words(ops[::-1], root)
    words: dict[str, set[int]] = {"node": set(), "choice": set()}
    for function in functions:
        for shape in words.keys() & function.inputs:
            regs = enumerate(function.inputs[shape])
            words[shape] |= {at for at, reg in regs if reg in used and (shape, at) not in lost}
    return {shape: sorted(positions) for shape, positions in words.items() if positions}


def large_words(ops: list[Op], root: list[int]) -> set[tuple[str, int]]:
    """Those that may get a constant such as -1, for "none". A lost bet costs a second compile."""
    marked: set[Operand | None] = set()

    def is_marked(word: Operand) -> bool:
        return not 0 <= word < SMALL if isinstance(word, int) else word in marked

    words = {("node", at) for at, word in enumerate(root) if is_marked(word)}
    for op in ops:
        if op.name in ("move", "select") and any(map(is_marked, op.args)):
            marked.add(op.dest)
        elif op.name == "push":
            words |= {(op.note[1], at) for at, word in enumerate(op.args) if is_marked(word)}
    return words
