"""A plan as machine code, at the narrowest word that has held its numbers so far."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from clew.compiler.backend.exactness import Exactness, nonnegatives
from clew.compiler.backend.narrowing import narrow_registers
from clew.compiler.heap import Format, note_limits
from clew.compiler.ir import Fault, Line
from clew.compiler.values import Refusal
from clew.engine.kernels.single import single
from clew.engine.native import Kernel, seconds_to_make
from clew.engine.translation.module import Module
from clew.recursion.images import Base, Image, Part, limits_of
from clew.recursion.lessons import Misfit
from clew.recursion.plan import Plan
from clew.recursion.workers import Start
from clew.results import NotCompilable

WIDTHS = 64, 128, 256, 512, 1024, 2048
FRESH_WORDS = 2000  # of steady data in an image, beyond which the base is made again


class Machine:
    """Turns calls into starts for the workers."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.widths = [*WIDTHS[: 1 if plan.types.has_numpy else None]]
        self.code: tuple[Module, Kernel] | None = None
        self.is_narrow = True  # whether some registers are kept to 64 bits of a wider word
        try:
            self.base = Base(plan, (*plan.sample.values(),))
        except (Misfit, Refusal) as error:
            raise NotCompilable(f"{plan.line} {getattr(error, 'reason', error)}") from None
        signs = plan.lessons.signs
        self.limits = note_limits(plan.code, partial(limits_of, self.base, signs=signs))
        self.inputs = plan.code.inputs["arguments"]
        firsts = [0 if signs else -1] * len(self.inputs)
        self.nonnegative = nonnegatives([plan.code], {"arguments": firsts})
        self.first = self.base.first
        self.check_bets(self.base)
        self.hold(Exactness([plan.code], self.nonnegative).constants())

    @property
    def format(self) -> Format:
        return Format(self.widths[0])

    def hold(self, numbers: list[int]) -> None:
        while not self.format.holds(numbers):
            if not self.widen():
                raise NotCompilable(
                    f"{self.plan.line} has numbers of more than {self.widths[0]} bits"
                )

    def widen(self) -> bool:
        """Move on to a wider word, if there is one."""
        if is_possible := len(self.widths) > 1:
            self.widths, self.code = self.widths[1:], None
        return is_possible

    def price(self) -> float:
        """Roughly the seconds that machine code will take to make."""
        return seconds_to_make(self.module()) * min(self.format.bits // 64, 4)

    def module(self) -> Module:
        functions = [self.plan.code]
        module = Module(single, None, functions, self.format, self.nonnegative)
        if self.is_narrow and self.format.bits > 64:
            given = {("arguments", at): [word] for at, word in enumerate([0, 0, *self.first])}
            known = self.base.sample.seen | given
            module.narrow = narrow_registers(
                functions, self.nonnegative, {place: rough(words) for place, words in known.items()}
            )
        return module

    def image(
        self, arguments: tuple[Any, ...], room: float = math.inf, is_trusted: bool = False
    ) -> Image:
        """Raise `Misfit` unless the code will do for the data as it is now."""
        plan, types = self.plan, self.plan.types
        plan.lessons.latest.update(zip(plan.sample, arguments, strict=True))
        if not is_trusted:
            plan.check_assumptions()
        for variable, box in types.boxes.values():
            box[0] = variable.get()
        for mirror in plan.mirrors:
            mirror.refresh(not plan.is_steady(mirror.parts[0]))
        try:
            is_current = is_trusted or self.base.snapshot.holds()
            image = Image(self.base, arguments, room) if is_current else None
            if (
                not image
                or len(types.atoms) > self.base.atoms
                or image.steady_words() > FRESH_WORDS
            ):
                self.base = Base(plan, arguments)
                self.check_bets(self.base)
                image = Image(self.base, arguments)
        except (Refusal, NotCompilable):
            raise Misfit(plan.line) from None
        if types.changed:
            raise Misfit(plan.line)
        self.check_bets(image)
        signed = zip(self.inputs[2:], image.arguments, strict=True)
        if any(word < 0 and reg in self.nonnegative for reg, word in signed):
            raise self.lost_bet()
        self.hold(image.arguments)
        if wide := [at for at, word in enumerate(image.arguments) if word.bit_length() > 63]:
            for at in (at for at in wide if self.first[at].bit_length() <= 63):
                self.first[at], self.code = image.arguments[at], None  # It may be narrow.
        return image

    def check_bets(self, part: Part) -> None:
        for place, ends in part.seen.items():
            limits = self.limits.get(place)
            if ends and limits and not limits.low <= min(ends) <= max(ends) <= limits.high:
                raise self.lost_bet()
        self.hold([word for ends in part.seen.values() for word in ends])

    def lost_bet(self) -> Misfit:
        self.plan.lessons.signs = False
        return Misfit(self.plan.line)

    def start(self, image: Image) -> Start:
        self.code = self.code or (module := self.module(), Kernel(module))
        format, pack = self.format, self.format.pack
        base, patches = image.base.packed(format), (*image.patches(format),)
        return Start(self.code[1], format, base, patches, pack(image.words), pack(image.arguments))

    def fault(self, status: int) -> tuple[Fault, Line]:
        assert self.code
        return self.code[0].fault(status)

    def get_past(self, fault: Fault) -> bool:
        """Have other code next time, if that could help."""
        if fault is Fault.NARROW and self.is_narrow:
            self.is_narrow, self.code = False, None
            return True
        return fault is Fault.WIDE and self.widen()


def rough(words: list[int]) -> list[int]:
    """A number of about their size, the same for most samples, so that the code is too."""
    bits = max(map(int.bit_length, words), default=0)
    return [1 << next((size for size in (11, 31, 62) if bits <= size), 64)]
