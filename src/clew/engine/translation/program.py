"""Translates a problem into the functions that the kernels call."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from clew.compiler.backend.passes import changes_memory, drop_unused
from clew.compiler.backend.predication import predicate
from clew.compiler.frontend.constants import is_constant
from clew.compiler.frontend.iteration import SET_ORDER
from clew.compiler.frontend.memory import assemble
from clew.compiler.ir import Function, Reg
from clew.compiler.shapes import (
    Region,
    Shape,
    covers,
    is_portable,
    parts,
    regions,
    size,
)
from clew.compiler.typestate import TypeState
from clew.compiler.values import Refusal, Unreachable, Value
from clew.compiler.verify import verified
from clew.engine import wrappers
from clew.engine.data.workspace import Workspace, rewrapped
from clew.engine.presenting import ConstantFields
from clew.engine.translation import steps
from clew.engine.translation.forms import LONGEST_MENU, Form, form_of, lane_form_of
from clew.engine.translation.passes import drop_idle_rows
from clew.engine.translation.primitives import StepTranslator
from clew.problem import Problem, Shared, Wrapper, defines, trusted
from clew.results import NotCompilable

MAX_PASSES = 60
Step = tuple[Callable[..., None], tuple[str, ...]]  # a step and the shapes of its inputs

LISTED: dict[str, Step] = {
    "expand": (steps.expand_list, ("node",)),
    "take": (steps.take_list, ("place",)),
    "enter": (steps.enter, ("node", "choice")),
    "retract": (steps.retract, ("node", "choice")),
}


def name_of(problem: Problem) -> str:
    return name_of(problem.inner) if isinstance(problem, Wrapper) else type(problem).__name__


class Program:
    """A problem's steps. `listed` works for any choices, and `masked` is faster where it exists.
    `lanes` is empty unless asked for and the states are proved to be values.

    It is made afresh for each search, so it sees the globals and helpers of that moment.
    """

    translator_type = StepTranslator

    def __init__(self, problem: Problem, space: Workspace, *, lanes: bool, ordered: bool) -> None:
        self.name, self.survey = name_of(problem), space.survey
        self.problem = layer = rewrapped(problem)
        state, owned = space.root(self.problem), space.survey.own.copy()
        while isinstance(layer, Wrapper):
            owned.add(id(layer))
            layer = layer.inner
        self.opens_wide = False  # then a mask would only fault, and cost a second compile
        with suppress(Exception):  # no length, or an error for the search to raise
            self.opens_wide = len(self.problem.choices(state)) > LONGEST_MENU  # type: ignore[arg-type]
        self.root = state, (1,) if defines(problem, "weight") else ()
        self.first_node: Value = self.root  # as the translator is to see it
        self.types = TypeState(owned, wrappers.Unset.COST)
        self.ordered = ordered
        self.form, self.lane_form, self.passes = Form(), "", 0
        self.translators: dict[str, StepTranslator] = {}
        self.listed: list[Function] = []
        self.masked: list[Function] = []
        self.lanes: list[Function] = []
        self.widened = True
        self.translate_steps(lanes)

    def translate_steps(self, lanes: bool) -> None:
        while self.widened:  # A later set of steps may widen a shape that the earlier ones use.
            self.listed = self.settle(LISTED)
            self.audit()
            self.widened, expand = False, self.translators["expand"]
            form = form_of(expand.offers, expand)
            if self.types.shuffled:  # Only a list of choices can be put in a task's order.
                self.masked, self.lanes = [], []
                continue
            self.masked = self.translate_masked(form)
            if lanes and self.is_pure():
                self.lanes = self.translate_for_lanes(form, expand.offers)

    def shape(self, name: str) -> Shape:
        return self.types.named.get(name)

    def words(self, name: str) -> int:
        return max(1, size(self.shape(name)))

    def functions(self) -> list[Function]:
        return list(dict.fromkeys(self.listed + self.masked + self.lanes))

    def translate_masked(self, form: Form) -> list[Function]:
        """Depth-first steps whose cursor is a mask, or none."""
        slow = self.translators["expand"].allocates  # so that a mask would save next to nothing
        if form.name == "list" or self.shape("choice") is None or self.opens_wide or slow:
            return []
        self.form, name = form, "bits" if form.name == "bits" else "menu"
        wanted: dict[str, Step] = {
            "expand": (getattr(steps, f"expand_{name}"), ("node",)),
            "take": (getattr(steps, f"take_{name}"), ("cursor",)),
        }
        with suppress(NotCompilable):
            return self.settle(wanted) + self.listed[2:]
        return []

    def translate_for_lanes(self, form: Form, offers: list[Value]) -> list[Function]:
        """The `seed` and `step` of the batched kernel, or none."""
        self.lane_form, self.form = lane_form_of(offers, form, defines(self.problem, "allows"))
        wanted: dict[str, Step] = {
            "seed": (getattr(steps, f"seed_{self.lane_form}"), ("node",)),
            "step": (getattr(steps, f"step_{self.lane_form}"), ("frame",)),
        }
        with suppress(NotCompilable):
            seed, step = self.settle(wanted, in_lanes=True)
            if not changes_memory(seed.ops() + step.ops()):
                step.blocks = predicate(step.blocks, skipping=True)
                drop_unused(step)
                drop_idle_rows(seed, step)
                return [verified(seed), verified(step)]
        return []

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
        translator.filters, translator.ordered = defines(self.problem, "allows"), self.ordered
        try:
            hook = "start"
            self.types.widen("node", self.first_node)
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
        roots = [region for _, region in self.types.constants.values() if region.find().lasting]
        return set().union(*map(regions, {*(r.find() for r in roots)}), regions(self.shape("node")))

    def is_pure(self) -> bool:
        """Whether the hooks change nothing that outlives them."""
        return not any(region.written for region in self.lasting_regions())

    def stand_in(self) -> object:
        """What to call `solution` on at the start, in the hope of not replaying the path."""
        if self.is_pure():
            return self.problem
        if (self.survey.exposed or self.survey.aliased) and not trusted(self.problem):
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
        lasting = self.lasting_regions()
        for region in lasting:
            if region.written and region.borrowed:
                raise NotCompilable(f"{region.written} changes data that is not the problem's own")
            if region.written and region.shuffled and region.lasting:
                raise NotCompilable(f"{region.written} {SET_ORDER}")
        # Compiled code tests all of a node's choices at once, before it extends any.
        for region in self.translators["expand"].writes:
            if region.find() in lasting:
                raise NotCompilable(
                    f"{region.find().written} changes data while choices are tested"
                )
        for owner, name in self.types.fields:
            if owner in self.types.snapshots:
                raise NotCompilable(f"{self.name} assigns .{name} of a dataclass used as a value")
        incumbent = self.types.fields.get((id(self.problem), "incumbent"))
        if incumbent and isinstance(self.problem, wrappers.Bounded):
            cost = self.types.region_of(incumbent).item
            if cost and not covers(cost, cost):
                raise NotCompilable(f"{self.name}'s costs are not numbers or tuples of one length")
        if not all(map(is_portable, parts(self.shape("choice")))):
            raise NotCompilable(
                f"{self.name}.choices offers something other than Python's numbers of one type, "
                "strings or tuples of them"
            )
