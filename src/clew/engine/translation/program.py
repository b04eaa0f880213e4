"""Translates a problem into the functions that the kernels call."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from clew.bytecode import names_in
from clew.compiler.backend.passes import changes_memory, drop_unused
from clew.compiler.backend.predication import predicate
from clew.compiler.frontend.constants import is_constant
from clew.compiler.frontend.memory import assemble
from clew.compiler.heap import HeapImage
from clew.compiler.ir import Function, Line, Reg
from clew.compiler.shapes import (
    Fixed,
    Region,
    Shape,
    covers,
    is_original,
    is_portable,
    regions,
    size,
)
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind, Refusal, Unreachable, Value, is_plain_object
from clew.compiler.verify import verified
from clew.engine import wrappers
from clew.engine.data.workspace import Workspace, rewrapped
from clew.engine.presenting import ConstantFields, Listed
from clew.engine.translation import steps, writing
from clew.engine.translation.flags import Flags, are_flags
from clew.engine.translation.forms import LONGEST_MENU, Form, form_of, lane_form_of
from clew.engine.translation.labels import labeled
from clew.engine.translation.passes import drop_idle_rows, fold_known_loads
from clew.engine.translation.primitives import StepTranslator
from clew.engine.variants import counts_in_passing
from clew.problem import Problem, Shared, Wrapper, defines, name_of, trusted
from clew.results import NotCompilable

MAX_PASSES = 60
HISTORY = "depends on the order of a set that it changes in place"
HEAP_VALUE = "a list, set, dict, string or tuple of varying length"
Step = tuple[Callable[..., None], tuple[str, ...]]  # a step and the shapes of its inputs

LISTED: dict[str, Step] = {
    "expand": (steps.expand_list, ("node",)),
    "take": (steps.take_list, ("place",)),
    "enter": (steps.enter, ("node", "choice")),
    "retract": (steps.retract, ("node", "choice")),
}
IN_TURN = LISTED | {"enter": (steps.enter_if_allowed, ("node", "choice"))}


def objects_in(choice: Any) -> bool | None:
    """Whether choices hold objects that were there before the search, and so come back as
    themselves. None if they hold anything else that is more than its value."""
    if isinstance(choice, Region):
        if is_original(choice):
            return True
        if choice.find() in regions(choice.find().item):
            return None
        if choice.type is frozenset:  # whose order no copy has, so Python takes it from `choices`
            return objects_in(choice.find().item) is False or None
    if isinstance(choice, Fixed):
        return is_plain_object(choice.value) or inspect.isroutine(choice.value) or None
    objects = isinstance(choice, Kind) and choice & (Kind.OBJECT | Kind.CUSTOM)
    if not is_portable(choice & ~objects if objects else choice):
        return None
    inside: Any = (
        [choice.find().item] if isinstance(choice, Region) else getattr(choice, "items", ())
    )
    found = [objects_in(part) for part in inside]
    return None if None in found else bool(objects) or any(found)


class Program:
    """A problem's steps. `listed` works for any choices, and `masked` is faster where it exists.
    `lanes` is empty unless asked for and the states are values or `flags`, and `writing`
    unless solutions are to be listed.

    It is made afresh for each search, so it sees the globals and helpers of that moment.
    """

    translator_type = StepTranslator

    def __init__(
        self,
        problem: Problem,
        space: Workspace,
        *,
        lanes: bool,
        ordered: bool,
        listing: Listed | None = None,
    ) -> None:
        self.name, self.space, self.survey = name_of(problem), space, space.survey
        self.problem = layer = rewrapped(problem)
        state, owned = space.root(self.problem), space.survey.own.copy()
        while isinstance(layer, Wrapper):
            owned.update(map(id, [layer, *vars(layer).values()]))
            layer = layer.inner
        self.root = state, (1,) if defines(problem, "weight") else ()
        self.types = TypeState(owned, wrappers.Unset.COST)
        self.types.outgrown |= space.outgrown
        self.ordered, self.listing = ordered, listing
        self.in_turn = False  # whether each choice is tested only just before it is taken
        self.no_lanes: str | None = None  # why not, if they were asked for
        self.form, self.lane_form, self.passes = Form(), "", 0
        self.translators: dict[str, StepTranslator] = {}
        self.listed: list[Function] = []
        self.masked: list[Function] = []
        self.lanes: list[Function] = []
        self.flags: Flags | None = None
        self.is_tidy = not (space.scratch or space.unsteady)  # as far as dives have seen
        self.writing: list[Function] = []
        self.widened = True
        try:
            self.translate_steps(lanes)
        except NotCompilable:
            if not any(region.shuffled for region in self.types.sites.values()):
                raise
            self.types.keep_set_order()  # The cause may be a list that was made from a set.
            self.widened = True
            self.translate_steps(lanes)

    def translate_steps(self, lanes: bool) -> None:
        while self.widened:  # A later set of steps may widen a shape that the earlier ones use.
            self.listed = self.settle(IN_TURN if self.in_turn else LISTED)
            if (self.change_by("expand") or self.depends_on_history()) and not self.in_turn:
                self.in_turn = self.widened = True
                continue
            self.audit()
            self.widened, expand = False, self.translators["expand"]
            form = form_of(expand.offers, expand)
            self.writing = self.translate_writing()
            # Only a list of choices can be put in a task's order.
            self.masked = [] if self.types.shuffled else self.translate_masked(form)
            try:
                self.lanes = self.translate_for_lanes(form, expand.offers) if lanes else []
            except NotCompilable as reason:
                self.lanes, self.no_lanes = [], str(reason)

    def shape(self, name: str) -> Shape:
        return self.types.named.get(name)

    def words(self, name: str) -> int:
        return max(1, size(self.shape(name)))

    def functions(self) -> list[Function]:
        return list(dict.fromkeys(self.listed + self.masked + self.lanes + self.writing))

    def translate_masked(self, form: Form) -> list[Function]:
        """Depth-first steps whose cursor is a mask, or none."""
        slow = self.translators["expand"].allocates  # so that a mask would save next to nothing
        if form.name == "list" or self.shape("choice") is None or slow or self.opens_wide():
            return []
        self.form, name = form, "bits" if form.name == "bits" else "menu"
        wanted: dict[str, Step] = {
            "expand": (getattr(steps, f"expand_{name}"), ("node",)),
            "take": (getattr(steps, f"take_{name}"), ("cursor",)),
        }
        with suppress(NotCompilable):
            return self.settle(wanted) + self.listed[2:]
        return []

    def opens_wide(self) -> bool:
        """Whether a mask would only fault at the start, and cost a second compile."""
        with suppress(Exception):  # no length, or an error for the search to raise
            if not self.change_by("expand"):
                return len(self.problem.choices(self.root[0])) > LONGEST_MENU  # type: ignore[arg-type]
        return False

    def translate_writing(self) -> list[Function]:
        """The steps that write out a solution, or else its path, or none."""
        if not self.listing or self.shape("choice") is None:
            return []
        wanted: dict[str, Step] = {"stack": (writing.stack, ("choice",))}
        if self.listing.solutions:
            try:
                functions = self.settle(wanted | {"write": (writing.write_solution, ())})
                if line := self.change_by("write"):
                    raise NotCompilable(f"{line} changes data")
                return functions
            except NotCompilable:
                if self.widened:  # The attempt has spoiled the types, and the build starts afresh.
                    raise
            self.listing = Listed(solutions=False)
        with suppress(NotCompilable):
            if not self.offers_objects():  # of which a written path might have copies
                return self.settle(wanted | {"write": (writing.write_path, ())})
        return []

    def translate_for_lanes(self, form: Form, offers: list[Value]) -> list[Function]:
        """The `seed` and `step` of the batched kernel. A refusal says what keeps lanes off."""
        self.lane_form, self.form = lane_form_of(offers, form, defines(self.problem, "allows"))
        changed = {region for region in self.lasting_regions() if region.written}
        is_simple = self.is_tidy and not self.in_turn and self.lane_form != "all"
        if changed and not (is_simple and are_flags(changed, self.types)):
            raise NotCompilable(self.first_change())
        if self.types.shuffled:
            raise NotCompilable(f"{self.name}.choices offers a set that a hook builds or changes")
        wanted: dict[str, Step] = {
            "seed": (getattr(steps, f"seed_{self.lane_form}"), ("node",)),
            "step": (getattr(steps, f"step_{self.lane_form}"), ("frame",)),
        }
        try:
            seed, step = self.settle(wanted, in_lanes=True)
        except NotCompilable:
            ops = (op for function in self.listed for op in function.ops())
            if not (built := [op for op in ops if op.name == "set" and op.note == "arena_top"]):
                raise
            line = next((op.line for op in built if op.line.number), f"{self.name}.extend")
            raise NotCompilable(f"{line} builds {HEAP_VALUE}") from None
        self.flags = Flags([seed, step], changed) if changed else None
        stores = [op for op in seed.ops() + step.ops() if changes_memory([op])]
        if stores and not changed:
            raise NotCompilable(f"{stores[0].line} builds {HEAP_VALUE}")
        return [seed, step]

    def finish_lanes(self, image: HeapImage) -> None:
        """Turn their branches into guards, once the heap is laid out."""
        for function in self.lanes:
            fold_known_loads(function)
        if self.lanes and self.flags and not self.flags.move_to_frames(image):
            self.lanes, self.no_lanes = [], self.first_change()
        if self.lanes:
            seed, step = self.lanes
            step.blocks = predicate(step.blocks, skipping=True)
            drop_unused(step)
            drop_idle_rows(seed, step)
            self.lanes = [verified(seed), verified(step)]

    def first_change(self) -> str:
        line = min(region.written for region in self.lasting_regions() if region.written)
        return f"{line} changes data in place"

    def settle(self, wanted: dict[str, Step], in_lanes: bool = False) -> list[Function]:
        """Translate steps until the facts stop changing."""
        while self.passes < MAX_PASSES:
            self.passes += 1
            self.types.changed = False
            try:
                functions = [self.translate(name, *wanted[name], in_lanes) for name in wanted]
            except NotCompilable:
                if not self.types.changed:
                    raise
            if not self.types.changed:
                return functions
            self.widened = True
        raise NotCompilable(f"the types of {self.name}'s values never settle")

    def translate(self, name: str, step: Any, shapes: tuple[str, ...], in_lanes: bool) -> Function:
        """Translate one step, with what is known so far."""
        translator = self.translators[name] = self.translator_type(self.types)
        translator.in_lanes, translator.form = in_lanes, self.form
        translator.filters = defines(self.problem, "allows") and not self.in_turn
        translator.retracts = in_lanes and not self.is_pure()
        translator.ordered = self.ordered
        if self.listing and self.listing.solutions:
            translator.printer = self.listing.printer
        try:
            hook = "start"
            self.types.widen("node", self.root)
            hook = "choices" if name == "expand" else "extend"
            inputs = {shape: [Reg() for _ in range(self.words(shape))] for shape in shapes}
            args = [assemble(inputs[shape], self.shape(shape)) for shape in shapes]
            with suppress(Unreachable):
                if None not in map(self.shape, shapes):
                    translator.call(step, self.problem, *args)
        except (Refusal, RecursionError) as error:
            reason = error if isinstance(error, Refusal) else "nests too deeply"
            culprit = translator.line if translator.line.number else f"{self.name}.{hook}"
            if translator.line.file == wrappers.__file__:
                culprit = self.name
            raise NotCompilable(f"{culprit} {reason}") from None
        function = translator.finish(name, inputs)
        function.exact = ("choice",)  # Python reads those.
        return function

    def lasting_regions(self) -> set[Region]:
        """The heap data that outlives one call of a hook."""
        roots = {region.find() for region in self.types.constant_regions() if region.find().lasting}
        return set().union(*map(regions, roots), regions(self.shape("node")))

    def is_pure(self) -> bool:
        """Whether the hooks change nothing that was there before they were called."""
        return not any(region.altered for region in self.lasting_regions())

    def depends_on_history(self) -> bool:
        """The order of a set depends on all that was ever in it, which no replay brings back."""
        return any(region.ordered and region.altered for region in self.lasting_regions())

    def why_local(self) -> str | None:
        """Why its tasks mean nothing to another process, if they do not."""
        if self.depends_on_history():
            return HISTORY
        if self.types.uses_salted_hashes:
            return "depends on the hashes of strings, which differ from run to run"
        return "offers objects as choices" if self.offers_objects() else None

    def offers_objects(self) -> bool:
        return bool(objects_in(self.shape("choice")))

    def change_by(self, step: str) -> Line | None:
        """A line that changes lasting data, of some that a step changes."""
        changed = [region.find() for region in self.translators[step].writes]
        lasting = self.lasting_regions() if changed else ()
        return next((r.altered for r in changed if r in lasting and r.altered), None)

    def names_read(self) -> set[str]:
        """All the fields and variables that the search could depend on."""
        codes = set().union(*(self.translators[name].called for name in LISTED))
        return {name for code in codes for name in (*names_in(code), *code.co_freevars)}

    def stand_in(self) -> object:
        """What to call `solution` on at the start, in the hope of not replaying the path."""
        if self.is_pure():
            return self.problem
        if self.offers_objects():
            return None  # It could read their fields from its path.
        is_exposed = (self.survey.exposed or self.survey.aliased) and not trusted(self.problem)
        if is_exposed or any(r.altered and r.borrowed for r in self.lasting_regions()):
            return None  # It could reach the board by another way than its field.
        b = self.translators["enter"]
        steady = {
            name: value
            for name, value in getattr(self.problem, "__dict__", {}).items()
            if (id(self.problem), name) not in self.types.fields
            and (isinstance(value, Shared) or is_constant(b, value))
        }
        return ConstantFields(self.problem, steady)

    def audit(self) -> None:
        """Refuse what only shows once every step is known."""
        for label, _, value, region in labeled(self.types, self.survey):
            is_own = id(value) in self.types.owned or type(value) in self.types.instances
            # A global will do if the hooks restore it, since that is checked.
            is_restored = label and self.is_tidy and self.space.changes.matters(label)
            if region.altered and not (is_own or is_restored):
                raise NotCompilable(f"{region.altered} changes data that is not the problem's own")
        for region in self.lasting_regions():
            if region.written and region.shuffled and region.lasting:
                raise NotCompilable(f"{region.written} depends on the order of a set")
        if not self.in_turn and (line := self.change_by("expand")):
            raise NotCompilable(f"{line} changes data while choices are tested")
        if counts_in_passing(self.problem) and (line := self.change_by("expand")):
            raise NotCompilable(f"{line} changes data between a solution and its choices")
        for owner, name in self.types.fields:
            if owner in self.types.snapshots:
                raise NotCompilable(f"{self.name} assigns .{name} of a dataclass used as a value")
        incumbent = self.types.fields.get((id(self.problem), "incumbent"))
        if incumbent and isinstance(self.problem, wrappers.Bounded):
            cost = self.types.region_of(incumbent).item
            if cost and not covers(cost, cost):
                raise NotCompilable(f"{self.name}'s costs are not numbers or tuples of one length")
        if objects_in(self.shape("choice")) is None:
            raise NotCompilable(
                f"{self.name}.choices offers something that does not compile as a choice, such as "
                "a list that changes, a new object, or ints and floats in turn"
            )
