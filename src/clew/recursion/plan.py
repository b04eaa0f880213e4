"""A function, translated for any call whose data is like that of one sample."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from clew.bytecode import is_generator
from clew.compiler.frontend.effects import roots, watching
from clew.compiler.frontend.frames import closure_of
from clew.compiler.frontend.listing import listing
from clew.compiler.frontend.memory import assemble
from clew.compiler.frontend.recursion import Way, enter, skip_trial
from clew.compiler.frontend.scalars import as_int
from clew.compiler.heap import empty_container
from clew.compiler.ir import Fault, Function, Line, Pointer, Reg
from clew.compiler.layouts import has_items_apart, header_words
from clew.compiler.library import methods
from clew.compiler.shapes import Region, RowShape, parts, regions, size
from clew.compiler.values import SETS, Kind, Refusal, Unreachable, Value
from clew.recursion.lessons import Lessons, Misfit
from clew.recursion.mirrors import Mirror, of_array
from clew.recursion.printing import WATCHED, is_output_watched
from clew.recursion.routes import is_order_hidden
from clew.recursion.sources import Program, definition_of, files_on_stack, passed_on
from clew.recursion.sums import only_added_to
from clew.recursion.translator import CallTranslator, CallTypes, is_ambiguous
from clew.recursion.variables import Assumption, Variable
from clew.results import NotCompilable

MAX_PASSES = 60
FOLDED = (
    int,
    str,
    tuple,
    list,
    set,
    dict,
    bytearray,
)  # as arguments, constants until they change
EXPOSED = (
    "yields to a loop that could see or change its data (yield copies, and loop over the call)"
)


class Pinned(NamedTuple):
    """A container whose address is part of the code."""

    container: Any
    region: Region
    address: int
    words: int  # that lie there. The items of one that may grow lie elsewhere.


class Plan:
    """The function's code, how its data lies in the heap, and what it takes for granted."""

    def __init__(self, function: FunctionType, arguments: dict[str, Any], lessons: Lessons) -> None:
        self.function, self.sample, self.lessons = function, arguments, lessons
        code = function.__code__
        self.line = Line(code.co_filename, code.co_firstlineno, code.co_qualname)
        self.is_generator = is_generator(code)
        lessons.latest.update(arguments)
        steady = [n for n in passed_on(definition_of(code)) if type(arguments[n]) in FOLDED]
        self.constant = [n for n in steady if (id(lessons.latest), n) not in lessons.values]
        self.types = CallTypes(lessons)
        self.files: set[str] | None = None  # that have been read for a proof
        self.code = self.settle()
        lessons.classes.update(self.types.instances)
        types = self.types
        self.arguments = RowShape(
            tuple(types.named[name] for name in arguments if name not in self.constant), tuple
        )
        self.mirrors = [of_array(*one) for (_, name), one in types.memos.items() if name == "cells"]
        self.mirrors += [one for _, one in types.memos.values() if type(one) is Mirror]
        self.changed_mirrors = [one for one in self.mirrors if not self.is_steady(one.parts[0])]
        self.has_bounded_cache = any(name == "recent" for _, name in types.memos)
        self.assumptions = [
            Assumption(variable, self.is_steady, self.has_fixed_length)
            for variable in self.b.assumed.values()
        ]
        self.folded = {id(one) for each in self.assumptions for one in each.snapshot.containers}
        self.pinned, self.pinned_words = self.pin()
        added_to = {r for r in self.changed if r.type is list and r not in roots(self.b.copied)}
        self.sums = only_added_to(self.code, added_to - self.sinks)
        logs = {types.region_of(log) for log in types.logs.values()}
        self.changed_data = {region for region in self.changed - logs if region.lasting}

    # Translating

    def settle(self) -> Function:
        """Translate until the facts stop changing."""
        for _ in range(MAX_PASSES):
            self.types.changed = False
            try:
                code = self.translate()
                if not self.types.changed:
                    self.prepare_for_python()
            except (Refusal, RecursionError) as error:
                if not self.types.changed:
                    line = self.b.line if self.b.line.number else self.line
                    reason = error if isinstance(error, Refusal) else "nests too deeply"
                    raise NotCompilable(f"{line} {reason}") from None
            except NotCompilable:
                if not self.types.changed:
                    raise
            if not self.types.changed:
                return code
        raise NotCompilable(f"{self.line} has values whose types never settle")

    def translate(self) -> Function:
        types = self.types
        types.rewritten = set()
        b = self.b = CallTranslator(types, self.function)
        b.frames_left, most_yields, b.line = Reg(), Reg(), self.line
        b.assume(self.function)
        self.constant = [name for name in self.constant if self.is_steady(self.sample[name])]
        names = [name for name in self.sample if name not in self.constant]
        for sample in *self.lessons.arguments, self.sample:
            for name in names:
                types.widen(name, sample[name])
        regs = {name: [Reg() for _ in range(size(types.named[name]))] for name in names}
        variables = self.sample | {name: assemble(regs[name], types.named[name]) for name in names}
        for name in self.constant:
            variable = Variable(self.lessons.latest, name)
            b.assumed[variable.key] = variable
        skip_trial(b, self.function.__code__)
        with watching(b) as self.effects, suppress(Unreachable):
            if self.is_generator and listing(self.function.__code__).has_handlers:
                raise Refusal("is a generator that uses `try`")
            on_yield = partial(self.on_yield, most_yields) if self.is_generator else None
            result = enter(b, closure_of(self.function), variables, on_yield)
            b.call(methods.list_append, types.log("result"), result)
        inputs = [b.frames_left, most_yields, *(reg for group in regs.values() for reg in group)]
        return b.finish("run", {"arguments": inputs})

    def on_yield(self, most: Reg, item: Value) -> None:
        b, log = self.b, self.types.log("yielded")
        b.call(methods.list_append, log, item)
        b.check(b.emit("lt", as_int(b, b.call(len, log)), most), Fault.LONG)

    def prepare_for_python(self) -> None:
        """See that all that Python may get back is just as Python would have made it."""
        types = self.types
        given = RowShape((*types.named.values(), *types.constant_regions()), tuple)
        self.changed = {region for region in regions(given) if region.written}
        lasting = {region for region in self.changed if not region.allocated}
        self.added_to = lasting - roots(types.rewritten)  # by `append` or `add` alone
        self.sinks = self.added_to - roots(self.effects.measured)
        for part in {id(part): part for one in self.changed for part in parts(one)}.values():
            if isinstance(part, Region):
                self.prepare_region(part)
            elif isinstance(part, Kind) and is_ambiguous(part):
                if self.lessons.tags:
                    raise Refusal("hands back a number that may have one of several types")
                self.lessons.tags = types.changed = True
                return types.forget()
        return None

    def prepare_region(self, region: Region) -> None:
        types = self.types
        if region.shuffled:
            types.keep_set_order()
        if region.item is None and region.allocated:  # or all of them would be one
            types.absorb(region, [Kind.INT])
        if region.type not in SETS or region.ordered or not (region.written or region.allocated):
            return
        if self.lessons.small_sets and not (region.outsized or region.allocated):
            types.mark(region, "several")  # which keeps a bit set small, and so quick to lay out
        if region in self.sinks or not self.is_order_hidden(region):
            if region in self.added_to:  # Python can add the same keys in the same order.
                types.mark(region, "hashed")
            else:
                types.keep_order_of(region)

    def is_order_hidden(self, region: Region) -> bool:
        if is_hidden := is_order_hidden(self.b, region, program := Program(self.function.__code__)):
            self.files = program.files
        return is_hidden

    # Laying out

    def pin(self) -> tuple[list[Pinned], int]:
        """Give addresses to the containers that the code names. Return them, and the next."""
        pinned: dict[tuple[int, Region], Pinned] = {}
        end = 1

        def address(pointer: Pointer) -> int:
            nonlocal end
            container, region = pointer.value, pointer.region.find()
            if (key := (id(container), region)) not in pinned:
                if has_items_apart(region):
                    words = header_words(region)
                else:
                    length = 1 if region.type in self.types.instances else len(container)
                    words = len(empty_container(region, length))
                pinned[key], end = Pinned(container, region, end, words), end + words
            return pinned[key].address

        for op in self.code.ops():
            op.args = tuple(address(arg) if type(arg) is Pointer else arg for arg in op.args)
        return [*pinned.values()], end

    def is_steady(self, container: Any) -> bool:
        known = self.types.constants.get(id(container))
        return not (known and known[1].find().written)

    def stores_items(self) -> bool:
        """Whether a generator's items go into a list at each level."""
        return any(type(key) is tuple and Way.COLLECTED in key for key in self.types.long_loops)

    def has_fixed_length(self, container: Any) -> bool:
        return not self.types.constants[id(container)][1].find().resized

    # Using it

    def varying(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        pairs = zip(self.sample, arguments, strict=True)
        return tuple(value for name, value in pairs if name not in self.constant)

    def check_assumptions(self) -> None:
        """Raise `Misfit` if a constant has changed. The next plan takes it as a variable."""
        broken = [one for one in self.assumptions if not one.holds()]
        for one in broken:
            self.lessons.add_value(one.variable.key, one.value)
        if broken:
            raise Misfit(self.line, f"reads {broken[0].variable.name}, which keeps changing")
        if self.b.prints and is_output_watched():
            raise Misfit(self.line, WATCHED)
        if self.files and not files_on_stack() <= self.files:
            raise Misfit(self.line, "is called from ever new code")

    def cause(self, fault: Fault, line: Line) -> str:
        """A fault in the words of a warning."""
        reason = EXPOSED if fault is Fault.LONG else fault.value
        if fault is Fault.REFUSED:
            line, reason = self.b.traps.get(line, (line, reason))
        return f"{line if line.number else self.line} {reason}".replace("a hook", "it")
