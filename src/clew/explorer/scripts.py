"""Records the recursive functions of a program that knows nothing of clew.

Whether a function recurses shows only after its first call has begun. So each of the user's
functions is followed on trial, and those that never called themselves are dropped at the end.
"""

import os
import runpy
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from inspect import CO_OPTIMIZED
from types import CodeType, FrameType
from typing import Any

from clew.bytecode import is_async, is_generator
from clew.explorer.calls import Call, Calls, Picture
from clew.explorer.events import Event, Step
from clew.explorer.recording import Limits, few_collections
from clew.recursion.imports import is_own_file, own_modules_first
from clew.recursion.script import places_of

TRIAL_STEPS = 5000  # calls and returns of one function, after which it is taken for a helper
TRIAL_LINES = 5000  # after which its lines are skipped, until it recurses
LOOKS_APART = 64  # events between looks at the clock


class Stopped(BaseException):
    """Ends a program whose trace is full. No `except Exception` catches it."""


class Script(Calls):
    """Follows the functions of a script, and of the modules beside it, that call themselves.

    With a `name`, it follows the functions of that name instead.
    """

    def __init__(self, path: str, limits: Limits, name: str | None = None) -> None:
        super().__init__(limits)
        self.path, self.name = os.path.abspath(path), name
        self.places = tuple(places_of(self.path))
        self.recursive: dict[CodeType, None] = {}
        self.candidates: dict[CodeType, bool] = {}
        self.wanted: set[CodeType] = set()
        self.trials: Counter[CodeType] = Counter()  # the steps of each function that is on trial
        self.trial_lines: Counter[CodeType] = Counter()
        self.abridged: set[CodeType] = set()  # whose lines were skipped meanwhile
        self.entry: CodeType | None = None  # a function that is shown even if nothing recurses
        self.error: BaseException | None = None  # with which the program ended
        self.is_defiant = False  # if it went on after it was stopped
        self.began, self.events = time.process_time(), 0  # waiting for input takes none of that

    def run(self, program: Callable[[], Any]) -> Any:
        """The program's result. A generator is run to its end."""
        limit, profiler = sys.getrecursionlimit(), sys.getprofile()
        try:
            with few_collections(), self.watchdog(), self:
                result = program()
                for _ in result if isinstance(result, Generator) else ():
                    pass
                return result
        except Stopped:
            return None
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                print(leaving.code, file=sys.stderr)  # as Python would
        except Exception as error:
            self.error = error
        finally:
            sys.setrecursionlimit(limit)
            if self.cut:
                sys.setprofile(profiler)

    @contextmanager
    def watchdog(self) -> Iterator[None]:
        """Code that is not followed has no events. Once time is up, give it one, to stop it."""
        ident, over = threading.get_ident(), threading.Event()

        def watch() -> None:
            while not over.wait(0.1):
                if cut := self.limits.passed(0, 0, self.seconds()):
                    frame = sys._current_frames()[ident]
                    if self.is_own(frame.f_code):
                        self.interrupt(frame, cut)
                        frame.f_trace_opcodes = True  # `while True: pass` has no next line

        with suppress(RuntimeError):  # A browser has no threads, but a button for this.
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def run_file(self, args: list[str]) -> None:
        """Run the script as `python` would."""
        with as_script(self.path, args):
            self.run(lambda: runpy.run_path(self.path, run_name="__main__"))

    def is_own(self, code: CodeType) -> bool:
        file = code.co_filename
        return file == self.path or (file.startswith(self.places) and is_own_file(file))

    def is_named(self, code: CodeType) -> bool:
        return self.name in (code.co_name, code.co_qualname, name_of(code))

    def on_other_call(self, frame: FrameType) -> Any:
        if (is_candidate := self.candidates.get(code := frame.f_code)) is None:
            is_candidate = self.candidates[code] = self.is_own(code) and is_function(code)
        if is_candidate:
            self.check_time()
            self.look_for_recursion(frame)
            if self.is_named(code):
                self.wanted.add(code)
            on_trial = self.name is None and self.trials[code] < TRIAL_STEPS
            if code in self.wanted or on_trial:
                return super().follow(frame).on_event
        return None

    def follow(self, frame: FrameType, picture: Picture | None = None) -> Call:
        """A function that is marked `traced` needs no trial."""
        if self.name is None or self.is_named(frame.f_code):
            self.wanted.add(frame.f_code)
        return super().follow(frame, picture)

    def look_for_recursion(self, frame: FrameType) -> None:
        """As for `clew run`, a function recurses if it is on the stack twice; and those between."""
        bottom = Script.run.__code__
        between, below = [own := frame.f_code], frame.f_back
        while below and (code := below.f_code) is not own:
            if code is bottom:
                return
            between.append(code)
            below = below.f_back
        for code in between:
            if code not in self.recursive and self.candidates.get(code):
                self.recursive[code] = None
                if self.name is None and self.trials[code] < TRIAL_STEPS:
                    self.wanted.add(code)

    def wants_line(self, frame: FrameType) -> bool:
        if (code := frame.f_code) in self.wanted or self.trial_lines[code] < TRIAL_LINES:
            return self.has_lines()
        self.abridged.add(code)
        frame.f_trace_lines = False
        return False

    def has_room(self, event: Event) -> bool:
        self.check_time()
        code = self.stack[-1].node.code
        if code in self.wanted:
            return super().has_room(event)
        return self.name is None and self.trials[code] < TRIAL_STEPS

    def check_time(self) -> None:
        self.events += 1
        if not self.events % LOOKS_APART and (cut := self.limits.passed(0, 0, self.seconds())):
            self.stop(cut)

    def seconds(self) -> float:
        return time.process_time() - self.began

    def stop(self, reason: str) -> None:
        super().stop(self.cut or reason)
        sys.setprofile(self.insist)
        raise Stopped

    def insist(self, frame: FrameType, event: str, argument: Any) -> None:
        """A bare `except:` catches `Stopped`, and Python has ended the tracing. So begin it again.

        The first time, `finally` blocks and generators are left to clean up.
        """
        if self.is_own(code := frame.f_code):
            is_cleaning = isinstance(sys.exc_info()[1], Stopped) or is_generator(code)
            self.is_defiant |= event.endswith("call") and not is_cleaning
            if self.is_defiant:
                self.interrupt(frame, self.cut)
                if frame.f_back and self.is_own(frame.f_back.f_code):
                    self.interrupt(frame.f_back, self.cut)
                sys.settrace(lambda *_: None)
                if event == "c_call":  # which might print a wrong answer
                    raise Stopped

    def interrupt(self, frame: FrameType, reason: str) -> None:
        """Stop at the frame's next line, which may be that of a handler."""

        def on_event(frame: FrameType, event: str, argument: Any) -> None:
            if event in ("line", "opcode"):
                self.stop(reason)

        frame.f_trace, frame.f_trace_lines = on_event, True

    def add(self, step: Step, code: CodeType) -> None:
        if code in self.wanted:
            super().add(step, code)
        else:
            self.steps.append(step)
            (self.trial_lines if step.event is Event.LINE else self.trials)[code] += 1

    def shown(self) -> set[CodeType]:
        is_whole = self.entry and self.name is None and self.trials[self.entry] < TRIAL_STEPS
        return self.wanted | {self.entry} if self.entry and is_whole else self.wanted

    def excuse(self, advice: str) -> str:
        """Why there is nothing to show, with the caller's advice if there is none better."""
        missed = f"no function named {self.name} ran" if self.name else "no function called itself"
        if self.cut:
            return f"{missed} before the program was stopped: {self.cut}"
        if others := self.left_out():
            missed = missed if self.name else "the recursion began too late to be recorded"
            return f"{missed}: use --function with one of {', '.join(others)}"
        if threading.Thread.start.__code__ in self.candidates:
            return f"{missed} in the main thread, and no other thread is followed"
        if any(is_async(code) and self.is_own(code) for code in self.candidates):
            return f"{missed}, unless it is async, which is not followed"
        return f"{missed}; {advice}"

    def left_out(self) -> list[str]:
        """The names of the recursive functions that were not followed."""
        return [name_of(code) for code in self.recursive if code not in self.wanted]


def name_of(code: CodeType) -> str:
    return code.co_qualname.replace("<locals>.", "")


def is_function(code: CodeType) -> bool:
    """Whether it is no module, class body, comprehension or async function."""
    is_plain = bool(code.co_flags & CO_OPTIMIZED) and not is_async(code)
    return is_plain and (code.co_name == "<lambda>" or not code.co_name.startswith("<"))


@contextmanager
def as_script(path: str, args: list[str]) -> Iterator[None]:
    """Meanwhile, `sys` has the arguments and the folder of a script."""
    folder = os.path.dirname(os.path.realpath(path))
    before = sys.argv, sys.path, sys.dont_write_bytecode
    sys.argv, sys.path, sys.dont_write_bytecode = [path, *args], [folder, *sys.path], True
    try:
        with own_modules_first(folder):
            yield
    finally:
        sys.argv, sys.path, sys.dont_write_bytecode = before
