"""Translates a problem into the functions that the kernels call."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from clew.engine.abi import Tally
from clew.engine.compiler import steps
from clew.engine.compiler.ir import Function, Op, Reg
from clew.engine.compiler.opcodes import Translator
from clew.engine.compiler.passes import changes_memory, drop_unused, join_chains, loop_headers
from clew.engine.compiler.predication import predicate
from clew.engine.compiler.shapes import Facts, Fixed, Region, Shape, parts, regions, size
from clew.engine.compiler.values import Either, Kind, Refusal, Stream, Unreachable, Value, Word
from clew.engine.copying import private_copy
from clew.engine.presenting import Blindfold
from clew.problem import Problem, defines
from clew.results import NotCompilable

MAX_PASSES = 40
CHEAP_TEST = 90  # ops
Step = tuple[Callable[..., None], tuple[str, ...]]  # a step and the shapes of its inputs

DEPTH_FIRST: dict[str, Step] = {
    "expand": (steps.expand, ("node",)),
    "enter": (steps.enter, ("node", "choice")),
    "retract": (steps.retract, ("node", "choice")),
}
BY_BITS: dict[str, Step] = {
    "seed": (steps.seed_bits, ("node",)),
    "step": (steps.step_bits, ("masked",)),
}
ALL_AT_ONCE: dict[str, Step] = {
    "seed": (steps.seed_all, ("node",)),
    "step": (steps.step_all, ("node",)),
}


class StepTranslator(Translator):
    calls_bits = returns_bits = False

    def builtin_bits(self, mask: Value) -> Stream:
        self.calls_bits = True
        return super().builtin_bits(mask)

    def primitive_push(self, channel: Tally, name: str, value: Value, condition: Value) -> None:
        shape = self.facts.widen(name, value)
        words = self.flatten(value, shape) or [0]
        if condition is not False:
            guard = condition.reg if isinstance(condition, Word) else None
            self.block.ops.append(Op("push", None, tuple(words), self.line, (channel, name), guard))

    def primitive_tally(self, counter: Tally, amount: Value) -> None:
        self.effect("tally", self.number(amount), note=counter)

    def primitive_rarely(self) -> None:
        self.effect("rare")

    def primitive_branch_free(self, function: Value, *args: Value) -> Value:
        before, mark = self.block, len(self.blocks)
        self.step_into_new_block()
        result = self.truth(self.call(function, *args))
        blocks = self.blocks[mark:]
        ops = [op for block in blocks for op in block.ops]
        if len(ops) <= CHEAP_TEST and not loop_headers(blocks) and not changes_memory(ops):
            (self.block,) = self.blocks[mark:] = before.targets = tuple(predicate(blocks))
        return result

    def primitive_mask_of(self, choices: Value) -> Value:
        key = object()

        def take(option: Value) -> None:
            if isinstance(option, Either):
                return self.each_option(option, take)
            self.env[key] = 0
            if isinstance(option, Stream) and option.mask is not None and not option.used_in:
                self.returns_bits = True
                self.primitive_require(self.compare(">=", option.mask, 0))
                self.env[key] = option.mask
            elif isinstance(option, Stream):
                raise self.fail()
            else:
                self.primitive_require(self.negation(option))
            return None

        take(choices)
        return self.env.pop(key)


def reachable(value: Any) -> set[int]:
    """The ids of a value and of what it holds."""
    seen, waiting = set(), [value]
    while waiting:
        value = waiting.pop()
        if id(value) not in seen and type(value) not in (int, bool, str) and not callable(value):
            seen.add(id(value))
            inside = (
                value
                if isinstance(value, list | tuple)
                else getattr(value, "__dict__", {}).values()
            )
            waiting += inside
    return seen


class Program:
    """A problem's steps. `lanes` is empty unless asked for and the states are proved to be values.

    It is made afresh for each search, so it sees the globals and helpers of that moment.
    """

    def __init__(self, problem: Problem, *, lanes: bool) -> None:
        copies: dict[int, Any] = {}
        self.problem = private_copy(problem, copies)
        state = self.problem.start()
        self.root = state, (1,) if defines(problem, "weight") else ()
        self.facts = Facts(set(map(id, copies.values())) | reachable(state))
        self.translators: dict[str, StepTranslator] = {}
        self.depth_first = self.settle(DEPTH_FIRST)
        self.audit()
        self.lanes: list[Function] = []
        self.widened = False
        if lanes and self.is_pure():
            with suppress(NotCompilable):
                self.lanes = self.translate_for_lanes()
        if self.widened:  # Lanes unroll more, and so may have changed a shape that both use.
            self.widened = False
            self.depth_first = self.settle(DEPTH_FIRST)
            self.lanes = [] if self.widened else self.lanes

    def shape(self, name: str) -> Shape:
        return self.facts.named.get(name)

    def words(self, name: str) -> int:
        return max(1, size(self.shape(name)))

    def translate_for_lanes(self) -> list[Function]:
        by_bits = self.translators["expand"].calls_bits
        if by_bits:
            seed, step = self.settle(BY_BITS, in_lanes=True)
        if not (by_bits and self.translators["seed"].returns_bits):
            seed, step = self.settle(ALL_AT_ONCE, in_lanes=True)
        if changes_memory(seed.ops() + step.ops()):
            return []
        step.blocks = predicate(step.blocks, skipping=True)
        drop_unused(step)
        return [seed, step]

    def settle(self, wanted: dict[str, Step], in_lanes: bool = False) -> list[Function]:
        """Translate steps until the facts stop changing."""
        for _ in range(MAX_PASSES):
            self.facts.changed = False
            try:
                functions = [self.translate(name, *wanted[name], in_lanes) for name in wanted]
            except NotCompilable:
                if not self.facts.changed:
                    raise
            if not self.facts.changed:
                return functions
            self.widened = True
        raise NotCompilable(f"the types of {type(self.problem).__name__}'s values never settle")

    def translate(self, name: str, step: Any, shapes: tuple[str, ...], in_lanes: bool) -> Function:
        translator = self.translators[name] = StepTranslator(self.facts)
        translator.in_lanes = in_lanes
        try:
            self.facts.widen("node", self.root)
            inputs = {shape: [Reg() for _ in range(self.words(shape))] for shape in shapes}
            args = [translator.assemble(inputs[shape], self.shape(shape)) for shape in shapes]
            with suppress(Unreachable):
                if None not in map(self.shape, shapes):
                    translator.call(step, self.problem, *args)
        except (Refusal, RecursionError) as error:
            reason = error if isinstance(error, Refusal) else "nests too deeply"
            culprit = translator.line if translator.line.number else self.culprit(name)
            raise NotCompilable(f"{culprit} {reason}") from None
        function = Function(name, inputs, translator.blocks)
        drop_unused(function)
        join_chains(function)
        return function

    def culprit(self, step: str) -> str:
        return f"{type(self.problem).__name__}.{'choices' if step == 'expand' else 'extend'}"

    def lasting_regions(self) -> set[Region]:
        """The heap data that outlives one call of a hook."""
        roots = [region for _, region in self.facts.constants.values() if region.find().lasting]
        return set().union(*map(regions, {*(r.find() for r in roots)}), regions(self.shape("node")))

    def is_pure(self) -> bool:
        return not any(region.written for region in self.lasting_regions())

    def stand_in(self) -> object:
        """What to call `solution` on, in the hope of not replaying the path."""
        if self.is_pure():
            return self.problem
        is_constant = self.translators["enter"].is_constant
        steady = {
            name: value
            for name, value in getattr(self.problem, "__dict__", {}).items()
            if (id(self.problem), name) not in self.facts.fields and is_constant(value)
        }
        return Blindfold(self.problem, steady)

    def audit(self) -> None:
        """Refuse what only shows once every step is known."""
        lasting = self.lasting_regions()
        for region in lasting:
            if region.written and region.borrowed:
                raise NotCompilable(f"{region.written} changes data that is not the problem's own")
        # Compiled code tests all of a node's choices at once, before it extends any.
        for region in self.translators["expand"].writes:
            if region.find() in lasting:
                raise NotCompilable(
                    f"{region.find().written} changes data while choices are tested"
                )
        for part in parts(self.shape("choice")):
            mixed = isinstance(part, Kind) and Kind.INT | Kind.BOOL in part
            mutable = isinstance(part, Region) and (part.written or part.type is set)
            if mixed or mutable or isinstance(part, Fixed):
                raise NotCompilable(
                    f"{self.culprit('expand')} offers something other than whole numbers, "
                    "strings or tuples of them"
                )
