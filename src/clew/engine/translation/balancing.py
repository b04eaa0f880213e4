"""Makes compiled code notice a `retract` that does not undo its `extend`.

Compiled code tests all of a node's choices at once, and the plain walk tests each after the last
one's `retract`. They agree only if that restores what `allows` reads. So both steps add up the
numbers that they put there and take away, and the kernel sees to it that the sums cancel.
"""

from typing import Any

from clew.compiler.ir import NOWHERE, Op, Reg
from clew.compiler.shapes import Region, leaves, regions
from clew.compiler.values import Kind
from clew.engine.data.workspace import Workspace
from clew.engine.translation.labels import labeled
from clew.engine.translation.program import Program
from clew.results import NotCompilable


def add_balance(program: Program, space: Workspace) -> None:
    """Tally the words that `enter` and `retract` overwrite, where `expand` reads them."""
    expand, _, *steps = program.listed
    read = {op.note[0].find() for op in expand.ops() if op.name == "load" and op.note}
    found = [(label, region) for label, _, _, region in labeled(program.types, space.survey)]
    found = [
        (label, region) for label, region in found if label and region.altered and region in read
    ]
    excused = {
        r for label, r in found if label in space.unsteady or not space.changes.matters(label)
    }
    built = {r for r in regions(program.shape("node")) if r.altered and r.allocated and r in read}
    watched = ({r for _, r in found} | built) - excused
    notes = (op.note for step in steps for op in step.ops() if op.name == "change")
    valued = watched - {region.find() for region, sign in notes if not sign}
    for step in steps:
        top = Op("get", Reg(), (), NOWHERE, "arena_top")
        for block in step.blocks:
            block.ops = [new for op in block.ops for new in tallied(op, watched, top.dest)]
            block.ops = [new for op in block.ops for new in value_tallied(op, valued, top.dest)]
        if any(top.dest in op.args for op in step.ops()):
            step.blocks[0].ops.insert(0, top)


def refuse_passed_scratch(program: Program, space: Workspace) -> None:
    """Scratch that `choices` fills for another hook is overwritten further down, before the later
    choices are tested. No replay has it as the walk does then, and no check looks at it."""
    _, _, *steps = program.listed
    read = {op.note[0].find() for s in steps for op in s.ops() if op.name == "load" and op.note}
    filled = {region.find() for region in program.translators["expand"].writes}
    for label, _, _, region in labeled(program.types, space.survey):
        if label in space.scratch and region in read & filled:
            raise NotCompilable(
                f"{region.written} leaves {label} for a later hook (put that in the choices)"
            )


def tallied(op: Op, watched: set[Region], top: Any) -> list[Op]:
    """An op, after those that count what it changes. `top` is where this step's new lists begin."""
    if not (op.name == "store" and op.note and is_counted(op.note[0].find(), op.note[1], watched)):
        return [op]
    address, new = op.args
    ops = [Op("load", old := Reg(), (address,), op.line)]
    if op.note[0].find().allocated:  # Filling in a new list is no change.
        ops.append(Op("lt", is_old := Reg(), (address, top), op.line))
        ops.append(Op("select", chosen := Reg(), (is_old, old, new), op.line))
        old = chosen
    return [
        *ops,
        Op("tally", None, (old,), op.line, "lost"),
        Op("tally", None, (new,), op.line, "gained"),
        op,
    ]


def value_tallied(op: Op, watched: set[Region], top: Any) -> list[Op]:
    """Likewise for a dict, whose entries move about, and so are counted as they come and go."""
    if op.name != "change" or op.note[0].find() not in watched:
        return [op]
    address, word = op.args
    return [
        Op("lt", is_old := Reg(), (address, top), op.line),
        Op("select", amount := Reg(), (is_old, word, 0), op.line),
        Op("tally", None, (amount,), op.line, "gained" if op.note[1] > 0 else "lost"),
    ]


def is_counted(region: Region, word: int | None, watched: set[Region]) -> bool:
    """Whether an exact `retract` must restore this word of an item, or for None the length.

    Items move about in what is resized, a dict may keep a zero, and floats round.
    """
    if region not in watched:
        return False
    if word is None:
        return not issubclass(region.type, dict)
    kind = leaves(region.item)[word]
    return not (
        region.resized or regions(region.item) or not isinstance(kind, Kind) or kind & Kind.REAL
    )
