"""Runs the top levels of a call without the deeper calls, to learn what those will be.

Made-up results may lead the code where it would never go. So it is traced, and stopped before any
line whose effects the compiler has not seen. All else that it does can be undone.
"""

from __future__ import annotations

import _thread
import io
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from functools import cached_property, partial
from types import FrameType
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.frontend.listing import listing
from clew.compiler.ir import Fault
from clew.compiler.shapes import (
    Fixed,
    Region,
    RowShape,
    Shape,
    alternatives,
    is_maybe,
    is_union,
    items_of,
)
from clew.compiler.values import CONTAINERS, Kind
from clew.engine.origins import CLEW
from clew.engine.presenting import collector_paused
from clew.recursion.gates import HEADROOM, Gate, InPython
from clew.recursion.images import Image
from clew.recursion.machine import Machine
from clew.recursion.printing import STDOUT
from clew.recursion.reading import refill
from clew.recursion.variables import Variable
from clew.recursion.workers import Start

SECONDS, MOST_PIECES, DEEPEST = 0.15, 20, 60  # the second as a multiple of those wanted


class Piece(NamedTuple):
    """A call that is expected."""

    start: Start
    frames_left: int


class Stop(BaseException):
    """Ends a guess."""


def guess_pieces(guess: Guess, wanted: int, laid_out: bool) -> tuple[int, int, list[Piece]]:
    """How many levels down a call has enough pieces, their number, and if asked for, themselves."""
    depth, count = 1, 0
    for deeper in range(1, DEEPEST) if guess.is_safe() else ():
        most = wanted * min(wanted // count if count > 1 else MOST_PIECES, MOST_PIECES)
        if not (found := guess.run(deeper, most)):  # or it is further from the number wanted
            break
        depth, count = deeper, found
        if count >= wanted:
            break
    guess.pieces, guess.lays_out = [], True
    guess.deadline = time.perf_counter() + SECONDS
    if count and laid_out:
        guess.run(depth, count)  # If it is stopped, the first pieces are still of use.
    return depth, count, guess.pieces


class Guess:
    """Trial runs of one call."""

    def __init__(self, gate: Gate, machine: Machine, image: Image, arguments: Any) -> None:
        self.gate, self.machine = gate, machine
        self.image, self.arguments = image, arguments
        self.plan, self.thread = machine.plan, _thread.get_ident()
        self.deadline = time.perf_counter() + SECONDS
        self.pieces: list[Piece] = []
        self.lays_out = False
        mixed = {op.line for op in self.plan.code.ops() if op.note is Fault.MIXED}
        ends = {line for block, line in self.plan.b.dead_ends if not block.discarded}
        self.unseen = {(line.file, line.number) for line in mixed | ends}

    @cached_property
    def default_dicts(self) -> list[Any]:
        """Code may bet that it only reads one, where Python adds a key."""
        groups: list[Any] = [group.values() for group in self.image.groups()]
        groups += [each.snapshot.containers for each in self.plan.assumptions]
        return [one for group in groups for one in group if type(one) is defaultdict]

    def is_safe(self) -> bool:
        """Whether stopping runs no handler, and nobody can see the data or output meanwhile."""
        frames = sys._current_frames()
        others = (frames.get(t.ident or 0) for t in threading.enumerate() if t.ident != self.thread)
        if any(frame and frame.f_code.co_filename != threading.__file__ for frame in others):
            return False
        if STDOUT.key in self.plan.b.assumed:  # It may hold the stream, which a guess only hides.
            return False
        return not any(listing(code).has_handlers for code in self.plan.b.codes)

    def run(self, depth: int, most: int) -> int:
        """The number of calls so many levels down, or 0 if the run had to be stopped."""
        self.floor, self.most, self.count = self.gate.level + depth, most, 0
        self.gate.arm()
        with (
            collector_paused(),
            self.undone(),
            redirect_stdout(io.StringIO()),
            suppress(Stop, Exception),
        ):
            sys.settrace(self.trace)
            try:
                result = self.gate(self.arguments)
                with result if self.plan.is_generator else nullcontext(()) as items:
                    deque(items, maxlen=0)
            finally:
                sys.settrace(None)
            return self.count
        return 0

    def trace(self, frame: FrameType, event: str, _: Any) -> Any:
        code, known = frame.f_code, self.plan.b.codes
        is_ours = code not in known and frame.f_back and not frame.f_back.f_trace
        if is_ours or code.co_filename.startswith(CLEW):
            return None
        is_known = code in known and (code.co_filename, frame.f_lineno) not in self.unseen
        if not is_known or time.perf_counter() > self.deadline:
            raise Stop
        return self.trace

    def call(self, arguments: tuple[Any, ...], frames: int) -> Any:
        """What the function's stub does meanwhile."""
        if self.gate.level < self.floor:
            return InPython()
        self.count += 1
        if self.count > self.most:
            raise Stop
        if self.lays_out:
            sys.settrace(None)
            start = self.machine.start(self.machine.image(arguments, is_trusted=True))
            self.pieces.append(Piece(start, frames - HEADROOM))
            sys.settrace(self.trace)
        if self.plan.is_generator:
            return nullcontext(())
        return nothing(self.plan.types.logged("result"))

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Put back all that compiled code could change."""
        plan = self.plan
        variables = [variable for variable, _ in plan.types.boxes.values()]
        values = [*map(Variable.get, variables)]
        mirrored = [partial(mirror.write, *mirror.read()) for mirror in plan.changed_mirrors]
        members = [(r, one) for r, group in self.image.written().items() for one in group.values()]
        tails = [(one, len(one)) for r, one in members if r.type is list and r in plan.sinks]
        others = [
            restorer(one, r) for r, one in members if not (r.type is list and r in plan.sinks)
        ]
        sizes = [(table, len(table)) for table in self.default_dicts]
        try:
            yield
        finally:
            for table, size in sizes:
                while len(table) > size:
                    table.popitem()
            for items, length in tails:
                del items[length:]
            for restore in others + mirrored:
                restore()
            for variable, value in zip(variables, values, strict=True):
                variable.set(value)


def restorer(container: Any, region: Region) -> Callable[[], None]:
    """What gives a container or object back the contents that it has now."""
    if region.type is set:
        return partial(set_tables.restore, container, set_tables.save(container))
    if region.type in CONTAINERS:
        return partial(refill, container, [*items_of(container)], region)
    fields = {name: Variable(container, name).get() for name in region.by_key if name}
    return partial(refill, container, fields, region)


def nothing(shape: Shape) -> Any:
    """The result of a call that has found nothing, if its type suggests one."""
    if isinstance(shape, Kind):
        zeros = {Kind.NONE: None, Kind.BOOL: False, Kind.INT: 0, Kind.FLOAT: 0.0, Kind.TEXT: ""}
        for kind, zero in zeros.items():
            if kind in shape:
                return zero
        raise Stop
    if isinstance(shape, Region):
        if shape.type not in CONTAINERS:
            raise Stop
        return shape.type()
    if not isinstance(shape, RowShape) or is_maybe(shape):
        return shape.value if isinstance(shape, Fixed) else None
    if shape.cls is tuple:
        return tuple(map(nothing, shape.items))
    if shape.cls is str:
        return ""
    if not is_union(shape):
        raise Stop
    return nothing(alternatives(shape)[0])
