"""Looks at the program's stacks a hundred times a second, and arms the functions that recurse.

So a function costs nothing until it has run for some time.
"""

from __future__ import annotations

import _thread
import atexit
import gc
import os
import sys
import time
import warnings
from collections import Counter
from contextlib import suppress
from inspect import CO_NESTED
from types import CodeType, FrameType, FunctionType

from clew.engine.origins import CLEW
from clew.recursion.gates import LOCK
from clew.recursion.handover import Handover
from clew.recursion.imports import is_own_file
from clew.recursion.originals import ORIGINALS, why_not_original
from clew.recursion.sites import Settings, Site
from clew.recursion.stubs import can_stub
from clew.system import HAS_THREADS, thread_time

__builtins__ = ORIGINALS

INTERVAL, THRIFT = 0.01, 50  # seconds between looks, and at least so many times what one took
IDLE, FORGOTTEN = 0.3, 3.0  # seconds without a call, until a function is disarmed and dropped
WARNING_SECONDS = 3.0
MOST_TWINS = 8  # functions that have one code
SEARCHES = CLEW + "engine", CLEW + "search", CLEW + "explorer"


class Sampler:
    """There is one, and `watch` starts it."""

    def __init__(self) -> None:
        self.marked: dict[CodeType, Settings] = {}  # these and all that they call
        self.folders: dict[str, Settings] = {}  # all the code in these
        self.sites: dict[CodeType, Site] = {}
        self.handovers: dict[FunctionType, Handover] = {}
        self.is_running = False

    def watch(self) -> None:
        if HAS_THREADS and not self.is_running:
            self.is_running = True
            atexit.register(self.finish)
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(after_in_child=self.stop)
            _thread.start_new_thread(self.keep_looking, ())

    def stop(self) -> None:
        """Let go of the program's objects, so that its files are closed as usual."""
        self.marked, self.folders = {}, {}
        while self.handovers:
            self.handovers.popitem()[1].retire()

    def finish(self) -> None:
        self.stop()
        for site in () if why_not_original() else [*self.sites.values()]:
            site.leave_note()

    def keep_looking(self) -> None:
        pause, cost = INTERVAL, 0.0
        while True:
            before, used = time.perf_counter(), time.process_time()
            time.sleep(pause)
            began = thread_time()
            if why_not_original():
                continue
            if LOCK.acquire(blocking=False):  # unless a call is being handed over
                try:
                    passed = time.perf_counter() - before, time.process_time() - used
                    self.look(before, min(*passed, 2 * pause))
                finally:
                    LOCK.release()
            earlier, cost = cost, thread_time() - began
            pause = max(INTERVAL, THRIFT * min(cost, earlier))

    def look(self, since: float, seconds: float) -> None:
        for frame in sys._current_frames().values():
            for site in self.recurring(frame):
                site.seen += seconds
                if self.attend(site, since):
                    break
        for function, handover in [*self.handovers.items()]:
            if not handover.level and since - handover.used > IDLE:
                handover.disarm()
                if since - handover.used > FORGOTTEN:
                    self.handovers.pop(function).retire()

    def recurring(self, frame: FrameType | None) -> list[Site]:
        """The watched functions that are on a stack more than once, from the outermost."""
        stack = []
        while frame:
            stack.append(frame.f_code)
            frame = frame.f_back
        found, settings = [], None
        counts = Counter(map(id, stack))
        for code in {id(code): code for code in reversed(stack)}.values():
            file = code.co_filename
            if file.startswith(SEARCHES):
                return []
            settings = self.marked.get(code, settings)
            if counts[id(code)] > 1 and (code in self.marked or is_own_file(file)):
                inside = (own for folder, own in self.folders.items() if file.startswith(folder))
                if chosen := settings or next(inside, None):
                    found += self.with_encloser(code, stack, chosen)
        return found

    def with_encloser(
        self, code: CodeType, stack: list[CodeType], settings: Settings
    ) -> list[Site]:
        """A nested function is new at each call of the one around it. If those calls are many,
        compiling that one serves them all."""
        if not can_stub(code):
            return []
        site = self.site_of(code, settings)
        if site.functions > 1:
            for outer in stack:
                if (
                    any(one is code for one in outer.co_consts)
                    and is_own_file(outer.co_filename)
                    and outer.co_name != "<module>"
                    and can_stub(outer)
                ):
                    self.attend(self.site_of(outer, settings, site.seen), 0.0)
                    break
        return [site]

    def site_of(self, code: CodeType, settings: Settings, seen: float = 0.0) -> Site:
        if code not in self.sites:
            self.sites[code] = Site(code, settings, self.sites.values())
        self.sites[code].seen = max(self.sites[code].seen, seen)
        return self.sites[code]

    def attend(self, site: Site, since: float) -> bool:
        """Arm a site's functions. Return whether that is enough for the calls below it."""
        own = [one for one in self.handovers.values() if one.site is site]
        if not site.is_due():
            for one in own[-1:]:
                one.used = time.perf_counter()  # so that its code outlasts the rest
            self.warn_if_slow(site)
            return not site.rests
        if any(one.used > since > 0 and one.function.__code__ is one.stub for one in own):
            return True
        was_armed = any(one.function.__code__ is one.stub for one in own)
        functions = [one.function for one in own]
        if not functions or site.code.co_flags & CO_NESTED:
            copies = [one.python for one in self.handovers.values()]
            holders = gc.get_referrers(site.code)
            functions = [one for one in holders if type(one) is FunctionType and one not in copies]
        functions = [one for one in functions if one.__code__ is site.code]
        for function in functions[-MOST_TWINS:]:
            if function not in self.handovers:
                self.handovers[function] = Handover(function, site)
            self.handovers[function].used = time.perf_counter()
            self.handovers[function].arm()
        return bool(functions) or not was_armed

    def warn_if_slow(self, site: Site) -> None:
        if site.seen > WARNING_SECONDS and site.cause and not site.has_warned:
            from clew.results import SlowSearchWarning

            site.has_warned, code = True, site.code
            message = f"{code.co_qualname} runs as Python, because {site.cause}"
            with suppress(SlowSearchWarning):  # which a filter may have made an error
                warnings.warn_explicit(
                    message, SlowSearchWarning, code.co_filename, code.co_firstlineno
                )


SAMPLER = Sampler()
