"""Tells whether a `solution` that runs as Python could see that its path has only been replayed.

The walk leaves more in the data than one path does: the order of a set or dict, the keys that a
defaultdict was asked for, the rounding of a float.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

from clew.bytecode import ANY_USE, SEES_KEYS, SEES_ORDER, all_uses, names_in, operands, uses_of
from clew.compiler.library import dicts
from clew.compiler.shapes import Region, regions
from clew.engine.data.changes import Changes
from clew.engine.data.workspace import Version
from clew.engine.presenting import Listed
from clew.engine.translation.labels import labeled
from clew.engine.translation.program import Program
from clew.problem import defines, trusted
from clew.results import NotCompilable

REMOVALS = {one.__code__ for one in (dicts.dict_pop, dicts.dict_popitem, dicts.dict_clear)}


class Trace(NamedTuple):
    """Data that may remember other paths, and the uses of its label that would show that."""

    label: str
    source: Any
    uses: frozenset[str]


def makes_frozensets(program: Program) -> bool:
    """Whether choices hold frozensets that hooks build, if only of constants."""
    offered = {one for one in regions(program.shape("choice")) if one.type is frozenset}
    constants = program.types.constants.items() if offered else ()
    return any(one.allocated for one in offered) or any(
        region.find() in offered and key not in program.survey.objects
        for key, (_, region) in constants
    )


class History:
    """What a replay lacks of the data of one program, and who could tell."""

    def __init__(self, program: Program) -> None:
        self.program, self.survey = program, program.survey
        self.has_frozensets = makes_frozensets(program)
        shows = self.has_frozensets or defines(program.problem, "solution")
        self.is_at_stake = shows and not trusted(program.problem)
        self.found: dict[str, frozenset[str]] = {}  # by label, the traces that hand-overs have met

    @property
    def changes(self) -> Changes:
        return self.program.space.changes

    def note(self, labels: Iterable[str], has_values: bool) -> None:
        """Some data was left changed: its values, or else only its order or blank entries."""
        self.found |= dict.fromkeys(labels, ANY_USE if has_values else SEES_KEYS)
        vars(self).pop("spoils_replay", None)

    @cached_property
    def spoils_replay(self) -> str | None:
        """The label of what `solution` may see, or the hooks may copy to where it looks."""
        if self.is_at_stake and (traces := [*self.dicts(), *self.leftovers()]):
            code = self.reach("solution", *self.writing_hooks())
            return min((one.label for one in traces if self.is_seen(one, code)), default=None)
        return None

    @cached_property
    def spoils_solution(self) -> str | None:
        """The label of what compiled code does not even keep, and `solution` may see."""
        sets, tables = ([*self.sets()], [*self.plain_dicts()]) if self.is_at_stake else ([], [])
        if self.has_frozensets and sets:  # which may take their order from those
            code = self.reach("choices", "extend")
            if labels := [one.label for one in sets if self.is_seen(one, code)]:
                return min(labels)
        code = self.reach("solution") if sets or tables else set()
        sets, tables = ([one for one in some if self.is_seen(one, code)] for some in (sets, tables))
        if (sets or tables) and (other := self.with_solution()):
            sets = sets if other.types.keeps_set_order else []
            tables = [trace for trace in tables if id(trace.source) in other.types.inspected]
        return min((trace.label for trace in sets + tables), default=None)

    def with_solution(self) -> Program | None:
        """A translation tells exactly what `solution` sees, where names can only make a guess."""
        program = self.program
        with suppress(NotCompilable), Version(program.space):
            other = Program(
                program.problem, program.space, lanes=False, ordered=True, listing=Listed()
            )
            return other if other.writing and other.listing and other.listing.solutions else None
        return None

    # What may remember

    @cached_property
    def changing(self) -> list[tuple[str, Any, Region]]:
        """With the container that a field holds in place of the field, if hooks assign it."""
        types = self.program.types
        boxes = {*map(id, types.fields.values())}
        return [
            (label, source, inner.find() if id(value) in boxes else region)
            for label, source, value, region in labeled(types, self.survey)
            for inner in [region.item if isinstance(region.item, Region) else region]
        ]

    def reordered(self, kinds: Any, in_place: bool) -> Iterable[Trace]:
        """Containers of some kinds that are changed in place, or else built anew, by `retract`
        or perhaps from one that is so changed."""
        held = {part for *_, region in self.changing for part in regions(region)}
        held = {part for part in held if issubclass(part.type, kinds)}
        suspects = {part for part in held if in_place and part.altered}
        if suspects or self.program.translators["retract"].allocates:
            suspects |= {part for part in held if part.allocated}
        for label, source, region in self.changing:
            if moved := suspects & regions(region):
                yield Trace(label, source, SEES_ORDER if moved == {region} else ANY_USE)

    def sets(self) -> Iterable[Trace]:
        """Compiled hooks are known not to see their order."""
        return self.reordered((set, frozenset), in_place=True)

    def plain_dicts(self) -> Iterable[Trace]:
        """The defaultdicts that compiled hooks only subscript, and so read without adding keys."""
        objects = self.survey.objects
        for source, label in filter(None, map(objects.get, self.program.types.plain_dicts)):
            yield Trace(label, source, SEES_KEYS)

    def dicts(self) -> Iterable[Trace]:
        """A key that `retract` puts back goes to the end."""
        steps = (self.program.translators[name] for name in ("expand", "enter"))
        return self.reordered(dict, any(REMOVALS & step.called for step in steps))

    def leftovers(self) -> Iterable[Trace]:
        for label, source, region in self.changing:
            if label in self.found:
                yield Trace(label, source, ANY_USE if regions(region.item) else self.found[label])

    # Who could tell

    def is_seen(self, trace: Trace, code: set[CodeType]) -> bool:
        """Whether code uses its name in such a way, or takes up anything else that leads to it."""
        objects, aliased = self.survey.objects, self.survey.aliased
        holders = self.changes.leading_to([id(trace.source)], short_of=[id(self.survey.problem)])
        ways = {objects[key][1] for key in objects.keys() & holders - {id(trace.source)}}
        ways |= aliased if aliased & {trace.label, *ways} else set()
        wanted = {trace.label: trace.uses} | dict.fromkeys(ways - {"self"}, ANY_USE)
        return any(uses & all_uses(at.rpartition(".")[2], code) for at, uses in wanted.items())

    def writing_hooks(self) -> list[str]:
        """Those that a replay calls for what they change."""
        hooks = ["extend", "retract", *["choices", "allows"] * self.program.in_turn]
        for code in self.reach("is_solution"):
            uses = set().union(*uses_of(code).values())
            if uses - ANY_USE or "take" in uses or operands(code, "STORE_SUBSCR"):
                return [*hooks, "is_solution"]
        return hooks

    def reach(self, *hooks: str) -> set[CodeType]:
        """The code that some hooks may run: what they name, and what is called by no name."""
        code, problem = self.changes.code, self.survey.problem
        named = {name for one in code for name in names_in(one)}
        named |= {name for cls in self.survey.classes for name in dir(cls) if name[:2] != "__"}
        found = {one for one in code if one.co_name not in named}
        own = {getattr(getattr(problem, hook), "__code__", None) for hook in hooks}
        found |= {one for one in code if one in own}
        names, waiting = {*hooks}, [*found]
        for function in waiting:  # which grows
            names.update(names_in(function), function.co_freevars)
            waiting += (new := {one for one in code if one.co_name in names} - found)
            found |= new
        return found
