"""Translates a problem for the walkers that keep its states as keys."""

from __future__ import annotations

from clew.compiler.ir import Function
from clew.compiler.shapes import (
    LONGEST_ROW,
    leaves,
    regions,
    size,
)
from clew.compiler.values import Kind, Row, code_points
from clew.engine.data.workspace import Workspace
from clew.engine.translation import keyed_steps
from clew.engine.translation.primitives import StepTranslator
from clew.engine.translation.program import LISTED, Program
from clew.results import NotCompilable


class KeyedTranslator(StepTranslator):
    library = (*StepTranslator.library, keyed_steps.__name__)


class KeyedTranslation(Program):
    """A problem's one step from a key to its children's keys."""

    translator_type = KeyedTranslator

    def __init__(self, space: Workspace, step: str) -> None:
        self.step = step
        self.keyed: list[Function] = []
        super().__init__(space.problem, space, lanes=False, ordered=True)

    def translate_steps(self, lanes: bool) -> None:
        if self.step == "successors":  # which needs no other step, unless hooks write
            self.keyed = self.translate_step()
            self.widened = not self.is_pure()
        while self.widened:
            self.listed = self.settle(LISTED)
            self.audit()
            self.widened = False
            self.keyed = self.translate_step()

    def functions(self) -> list[Function]:
        return self.listed + self.keyed

    def translate_step(self) -> list[Function]:
        """The step of that name, if the states can be keys."""
        step = self.step
        functions = self.settle({step: (getattr(keyed_steps, step), ("node",))})
        name, node = self.name, self.shape("node")
        kept = regions(node) | regions(self.shape("move"))
        if any(region.allocated or region.written for region in kept):
            if not any(region.allocated or region.written for region in regions(node)):
                raise NotCompilable(
                    f"{name} builds strings or sequences of varying length as choices"
                )
            state, extra = self.root
            if type(state) is str and self.first_node is self.root:  # Try a word for each letter.
                self.first_node = Row((Row((code_points(state),), str), extra))
                self.types.named.clear()
                self.widened = True
                return self.translate_step()
            raise NotCompilable(
                f"{name}'s states must be keys, for which only tuples or strings of one length "
                f"compile, with up to {LONGEST_ROW} items"
            )
        loose = Kind.REAL | Kind.CUSTOM  # equal values of these may differ in their words
        if step == "moves" and any(not isinstance(s, Kind) or s & loose for s in leaves(node)):
            raise NotCompilable(f"{name}'s states hold more than whole numbers and strings")
        if not (self.problem.merge or self.is_pure()) or size(node) <= len(self.root[1]):
            raise NotCompilable(f"{name} keeps part of its state in its own fields")
        return functions
