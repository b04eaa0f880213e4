"""The steps that write solutions out, so that a listing need not call `solution` in Python."""

from __future__ import annotations

import gc
from typing import Any

from clew.compiler.frontend.constants import is_written
from clew.compiler.frontend.memory import assemble, flatten, new_sequence
from clew.compiler.frontend.registry import primitive
from clew.compiler.library.primitives import add
from clew.compiler.shapes import Fixed, Region, Shape, is_portable, parts, regions, size
from clew.compiler.values import Kind, Ref, Refusal, Value, Word, atom_kind, is_plain_object
from clew.engine.data.outlines import is_known_by_identity
from clew.engine.data.survey import ATOMIC, CODE
from clew.engine.translation.pickling import CONTAINERS, Pickler
from clew.engine.translation.primitives import StepTranslator, stack_top, stash, unstash
from clew.engine.translation.spelling import Speller, is_spellable

# The steps


def stack(p: Any, choice: Any) -> None:
    """The kernel hands over a path by this, from its last choice to its first."""
    stash(stack_top(), choice, True)


def stacked_path() -> Any:
    path, place = empty_path(), stack_top()
    for _ in range(depth()):
        place += choice_words()
        add(path, unstash(place)[0])
    return path


def write_path(p: Any) -> None:
    write(stacked_path())


def write_solution(p: Any) -> None:
    write(p.solution(stacked_path()))


@primitive
def depth(b: StepTranslator) -> Word:
    return Word(b.emit("count"))


@primitive
def empty_path(b: StepTranslator) -> Ref:
    """Its layout is known from the first, which saves translating everything again."""
    b.types.absorb(region := b.types.region("path", tuple), [b.types.named.get("choice")])
    return new_sequence(b, region, b.emit("count"))


@primitive
def choice_words(b: StepTranslator) -> int:
    return size(b.types.named.get("choice"))


@primitive
def write(b: StepTranslator, value: Value) -> None:
    """Write a value out in full, as a line if there is a printer and that is simple."""
    shape = b.types.shape(value)
    require_exact(b, shape)
    words = [b.emit("move", word) for word in flatten(b, value, shape)]
    spells = b.printer and is_spellable(shape, b.printer)
    b.writer = Speller(b, b.printer) if b.printer and spells else Pickler(b)
    b.writer.whole(assemble(words, shape))


# What can be written


def require_exact(b: StepTranslator, shape: Shape) -> None:
    """Refuse a value if what is read back could differ from what the interpreter gives."""
    objects, held = [], [*parts(shape)]
    for part in held:
        if isinstance(part, Kind):
            if not is_portable(part & ~Kind.OBJECT):
                raise Refusal("has values whose words do not tell their types")
            if Kind.OBJECT in part:
                objects += [atom for atom in b.types.atoms if atom_kind(atom) is Kind.OBJECT]
        elif isinstance(part, Fixed):
            objects.append(part.value)
        elif isinstance(part, Region) and part.type not in CONTAINERS:
            raise Refusal(f"has a {part.type.__name__}")
        elif isinstance(part, Region) and part.factories.keys() - {None}:
            raise Refusal("has a defaultdict or an OrderedDict")
        elif isinstance(part, Region) and part in regions(part.item):
            raise Refusal("nests without end")
    if not (all(map(is_known_by_identity, objects)) and are_unchanged(b, objects)):
        raise Refusal("has objects that must be copied")


def are_unchanged(b: StepTranslator, objects: list[Any]) -> bool:
    """Whether no hook changes these objects, or anything that they lead to."""
    assigned, seen = {owner for owner, _ in b.types.fields}, set()
    for value in objects:  # which grows
        if id(value) in seen or type(value) in ATOMIC or isinstance(value, CODE):
            continue
        seen.add(id(value))
        is_known = isinstance(value, tuple | list | dict | set | frozenset)
        if not (is_known or is_plain_object(value)):
            return False
        if id(value) in assigned or type(value) in b.types.instances or is_written(b, value):
            return False
        objects += gc.get_referents(value)
    return True
