"""Follows the calls and lines of a user's functions, as a debugger does."""

from __future__ import annotations

import dis
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from traceback import walk_tb
from types import CodeType, FrameType, TracebackType
from typing import Any, Self

from clew.explorer.events import Event, Moment, Step
from clew.explorer.film import Film
from clew.explorer.labels import CallNode, arguments_of
from clew.explorer.listing import Line, lines_of
from clew.explorer.reach import Reach
from clew.explorer.recording import MAX_STEPS, Limits
from clew.explorer.variables import Memory, Watches, image_of
from clew.explorer.words import brief
from clew.recursion.depth import deepen
from clew.scene import Scene, checked

Picture = Callable[[], Scene | None]
SHOWN_FRAMES = 40  # by the page, whose variables must so be up to date
HEADROOM = 60  # frames, in which to record a step
LINE_SECONDS = 3.0
CHECKS_APART = 16  # lines that change nothing, between looks at the limits
RETURNS = {dis.opmap.get(name) for name in ("RETURN_VALUE", "RETURN_CONST")}
YIELDS = dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"]  # which of them depends on the Python


class Running(threading.local):
    """The calls that each thread is recording."""

    calls: Calls | None = None


RUNNING = Running()


class Calls:
    """Records, inside a `with` block, each call that it is told to `expect`."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.steps: list[Step] = []
        self.counted = self.lines = 0  # of the steps
        self.line_seconds = 0.0  # spent on recording lines
        self.most_lines = max(limits.max_steps, MAX_STEPS)
        self.most_line_seconds = LINE_SECONDS * self.most_lines / MAX_STEPS
        self.last_line = 0  # if the latest step was a line, and no other Python code has run since
        self.memory, self.film = Memory(), Film()
        self.reaches: dict[CodeType, Reach] = {}
        self.stack: list[Call] = []
        self.expected: tuple[CodeType | None, Picture | None] | None = None
        self.drawn: tuple[object, int] = None, 0  # what the latest picture was, and its frame
        self.located: BaseException | None = None  # the latest error whose line has been lit
        self.picture_error: Exception | None = None  # the first
        self.cut = ""

    def __enter__(self) -> Self:
        self.outer = RUNNING.calls, sys.gettrace()
        RUNNING.calls = self
        deepen(HEADROOM)
        sys.settrace(None if self.cut else self.on_call)
        return self

    def __exit__(self, kind: object, error: BaseException | None, tb: TracebackType | None) -> None:
        is_lost = sys.gettrace() != self.on_call and not self.cut
        sys.settrace(None)
        if is_lost:
            self.unwind(error, tb)
        self.stack.clear()
        self.located = None
        with suppress(RecursionError):  # if the function has set a limit of its own
            deepen(-HEADROOM)
        RUNNING.calls, tracer = self.outer
        sys.settrace(tracer)

    def unwind(self, error: BaseException | None, traceback: TracebackType | None) -> None:
        """Python stops tracing at its limit on recursion. The traceback tells what came next."""
        numbers = dict(walk_tb(traceback))
        while traceback and (after := traceback.tb_next):
            if after.tb_next and after.tb_next.tb_frame.f_code is Calls.on_call.__code__:
                traceback.tb_next = None  # that call never began
            traceback = traceback.tb_next
        while self.stack and (call := self.stack[-1]).frame in numbers and not self.cut:
            call.leave(Event.RAISE, Line(call.frame.f_code, numbers[call.frame]), brief(error))
        if self.stack or error is None:
            self.cut = self.cut or "the limit on recursion, or a debugger, ended the recording"

    def expect(self, code: CodeType | None, picture: Picture | None) -> None:
        """The next frame with this code is to be followed."""
        self.expected = code, picture

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Python calls this as each frame begins or resumes, and its result for the rest."""
        self.last_line = 0
        call = getattr(frame.f_trace, "__self__", None)
        if isinstance(call, Call) and call.calls is self:
            call.resume(frame)
        elif self.expected and self.expected[0] in (frame.f_code, None):
            (_, picture), self.expected = self.expected, None
            call = self.follow(frame, picture)
        else:
            return self.on_other_call(frame)
        return call.on_event

    def on_other_call(self, frame: FrameType) -> Any:
        return None

    def follow(self, frame: FrameType, picture: Picture | None = None) -> Call:
        check_depth(HEADROOM - 10)
        if frame.f_code not in self.reaches:
            self.reaches[frame.f_code] = Reach(frame)
        return Call(self, frame, picture)

    def has_lines(self) -> bool:
        """Lines have limits of their own, so that a long loop leaves room for the calls."""
        return self.lines < self.most_lines and self.line_seconds < self.most_line_seconds

    def wants_line(self, frame: FrameType) -> bool:
        return self.has_lines()

    def has_room(self, event: Event) -> bool:
        characters = self.memory.characters + self.film.marks.characters
        steps = 0 if event is Event.LINE else self.counted
        if cut := self.cut or self.limits.passed(steps, characters, 0):
            self.stop(cut)
        return not cut

    def stop(self, reason: str) -> None:
        """The function runs on, at full speed."""
        self.cut = reason
        sys.settrace(None)

    def add(self, step: Step, code: CodeType) -> None:
        self.steps.append(step)
        if step.event is Event.LINE:
            self.lines += 1
        else:
            self.counted += 1

    def draw(self, picture: Picture) -> int:
        """The frame for a picture of the data as it is now. Its errors are not the function's."""
        before, frame = self.drawn
        try:
            if (scene := picture()) is None:
                return 0
            image: object = image_of(vars(checked(scene)))
            if image is None or image != before:
                frame = self.film.add(scene, frame)
        except Exception as error:
            self.picture_error = self.picture_error or error
            if (image := f"The picture raises {brief(error, 400)}") != before:
                frame = self.film.add_excuse(image)
        self.drawn = image, frame
        return frame


def check_depth(frames: int) -> None:
    """Raise `RecursionError` now, and not halfway through a step."""
    if frames:
        check_depth(frames - 1)


class Call:
    """One frame of a function that is followed."""

    frame: FrameType  # while it is on the stack
    outer: Watches  # what the frames below it hold
    moment: Moment  # the latest
    is_all_built_in: bool  # the data at that moment

    def __init__(self, calls: Calls, frame: FrameType, picture: Picture | None) -> None:
        self.calls, self.reach = calls, calls.reaches[frame.f_code]
        self.held: Watches = {}
        self.in_common: Watches = {}  # the part of that which its shared variables hold
        self.error: tuple[BaseException, Line] | None = None  # the latest
        self.is_raising = False
        self.is_behind = False  # if its latest line was no step
        caller = calls.stack[-1] if calls.stack else None
        self.picture: Picture | None = picture or (caller.picture if caller else None)
        self.node: CallNode = CallNode(caller.node if caller else None, "", code=frame.f_code)
        if moment := self.enter(frame, Event.CALL):
            self.node.arguments = arguments_of(frame, moment.own)
            self.node.shared = {name: history.values[-1] for name, history in moment.shared}

    def resume(self, frame: FrameType) -> None:
        """A generator that another call resumes is a child of that one from now on."""
        caller, node = self.calls.stack[-1].node if self.calls.stack else None, self.node
        if caller is not node.parent:
            self.node = CallNode(caller, "", code=node.code, arguments=node.arguments)
        self.enter(frame, Event.RESUME)

    def enter(self, frame: FrameType, event: Event) -> Moment | None:
        stack, self.frame, self.outer = self.calls.stack, frame, {}
        line = stack[-1].line() if stack else self.line()
        if stack and stack[-1].is_behind:
            stack[-1].frame.f_trace_lines = True
            stack[-1].tell(Event.LINE, line, str(line.number))  # for the caller's variables
        for call in stack[1 - SHOWN_FRAMES :]:
            self.outer |= call.held
        stack.append(self)
        return self.tell(event, line)

    def leave(self, event: Event, line: Line, note: str = "") -> None:
        self.tell(event, line, note)
        self.calls.stack.pop()
        del self.frame, self.outer  # so that the user's objects die when they would have
        if event is not Event.YIELD:
            self.held, self.in_common, self.error, self.picture = {}, {}, None, None

    def line(self) -> Line:
        return Line(self.frame.f_code, self.frame.f_lineno or self.frame.f_code.co_firstlineno)

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self.calls.stack or self.calls.stack[-1] is not self:
            return None  # the recording that followed it is over
        if event == "line":
            self.is_raising, self.is_behind = False, not self.calls.wants_line(frame)
            if not self.is_behind:
                began = time.perf_counter()
                self.tell(Event.LINE, self.line(), str(frame.f_lineno))
                self.calls.line_seconds += time.perf_counter() - began
            else:
                self.calls.last_line = 0
                self.calls.has_room(Event.LINE)
        elif event == "exception":
            self.on_exception(argument[1], argument[2])
        elif event == "return":
            self.on_return(frame.f_code.co_code[frame.f_lasti], argument)
        return self.on_event

    def on_exception(self, error: BaseException, traceback: TracebackType | None) -> None:
        """The first call to meet an error lights the line that raised it, even in a helper."""
        lines = [] if error is self.calls.located else [*lines_of(traceback)]
        self.calls.located = error
        self.error = error, lines[-1] if lines else self.line()
        self.is_raising = not isinstance(error, StopIteration)  # with which `yield from` ends

    def on_return(self, opcode: int, value: object) -> None:
        """Python says "return" however a frame is left."""
        if opcode in YIELDS and not self.is_raising:
            self.leave(Event.YIELD, self.line(), brief(value))
        elif opcode in RETURNS or not self.error:
            self.leave(Event.RETURN, self.line(), brief(value))
        elif isinstance(self.error[0], GeneratorExit):
            self.leave(Event.CLOSE, self.line())
        else:
            self.leave(Event.RAISE, self.error[1], brief(self.error[0]))

    def tell(self, event: Event, line: Line, note: str = "") -> Moment | None:
        """Record a step, with the variables and the picture as they are now."""
        calls, is_line = self.calls, event is Event.LINE
        is_inert = is_line and calls.last_line in self.reach.inert
        if not (is_inert and self.is_all_built_in and calls.last_line not in self.reach.binding):
            if not calls.has_room(event):
                return None
            self.moment = self.look(is_inert)
        elif not len(calls.steps) % CHECKS_APART and not calls.has_room(event):
            return None
        calls.add(Step(event, self.node, line, note, None, self.moment), self.frame.f_code)
        calls.last_line = line.number if is_line else 0
        return self.moment

    def look(self, is_inert: bool) -> Moment:
        calls, memory, names = self.calls, self.calls.memory, self.frame.f_locals
        known, self.held = self.outer | self.held, self.in_common.copy() if is_inert else {}
        if is_inert:
            shared = self.moment.shared
        else:
            shared = memory.scope(self.reach.shared(self.frame, names), known, self.held)
            self.in_common = self.held.copy()
        own = memory.scope(self.reach.own(names), known, self.held)
        self.is_all_built_in = memory.look((self.outer | self.held).values(), is_inert)
        return Moment(memory.time, own, shared, calls.draw(self.picture) if self.picture else 0)
