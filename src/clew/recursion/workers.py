"""The threads that run compiled calls. The caller's own stays free to take Ctrl-C."""

from __future__ import annotations

import _thread
import functools
import os
import sys
import time
import weakref
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from typing import ClassVar, NamedTuple

from clew.compiler.heap import Format
from clew.compiler.records import Runtime
from clew.engine.native import Array, Kernel, blank
from clew.system import thread_time

LARGEST_SPARE = 64 << 20  # bytes of arena
# A stack takes up memory only once it is touched, but Windows sets aside room for all of it.
STACK = (32 if sys.platform == "win32" else 256) << 20  # bytes


class Start(NamedTuple):
    """All that decides what a call does."""

    kernel: Kernel
    format: Format
    base: bytes
    patches: tuple[tuple[int, bytes], ...]  # in the base
    own: bytes
    arguments: bytes

    def heap(self) -> bytearray:
        heap = bytearray(self.base)
        for at, patch in self.patches:
            heap[at : at + len(patch)] = patch
        heap += self.own
        return heap


class Loan(weakref.ref["Job"]):
    """Of a heap, until its job is dropped. A `__del__` could swallow a Ctrl-C."""

    heap: Array


class Job:
    """One call. Its `status`, `after` and `seconds` are final once `wait` has said so."""

    spares: ClassVar[deque[Loan]] = deque(maxlen=16)

    def __init__(self, start: Start, frames_left: int, arena: int, yields: int) -> None:
        self.start, self.frames_left, self.arena = start, frames_left, arena
        self.yields = yields  # at which a generator faults
        self.control = blank(Runtime)
        self.status: int | None = None  # unless it ran
        self.before, self.after = memoryview(b""), memoryview(b"")  # the heap
        self.began, self.seconds = 0.0, 0.0
        self.running = _thread.allocate_lock()
        self.running.acquire()

    def wait(self, seconds: float) -> bool:
        if is_done := self.running.acquire(timeout=seconds):
            self.running.release()
        return is_done

    def halt(self) -> None:
        self.control.halt = 1

    def run(self, arguments: Array) -> None:
        start, control = self.start, self.control
        word, before = start.format.bits // 8, start.heap()
        given = start.format.pack([self.frames_left, self.yields]) + start.arguments
        heap = spare_heap((len(before) + self.arena) // 8)
        self.loan = Loan(self, self.spares.append if self.arena <= LARGEST_SPARE else None)
        self.loan.heap = heap
        arguments.reserve(len(given) // 8)
        heap.bytes[: len(before)], arguments.bytes[: len(given)] = before, given
        control.arena_top = control.arena_floor = len(before) // word
        control.arena_end = (len(before) + self.arena) // word
        self.began, used = time.perf_counter(), thread_time()
        self.status = start.kernel(control, heap, arguments)
        self.seconds = thread_time() - used  # since waiting for a core is no work saved
        self.before, self.after = memoryview(before), heap.bytes[: control.arena_top * word]


def spare_heap(cells: int) -> Array:
    """One whose pages are mapped already, if that is large enough."""
    with suppress(IndexError):
        if len((heap := Job.spares.pop().heap).cells) >= cells:
            return heap
    return Array(cells + cells // 8, dense=True)


@functools.cache
def queue_for(workers: int) -> SimpleQueue[Job]:
    """Where so many threads wait for jobs. `threading` does not list them, as Python would not."""
    jobs: SimpleQueue[Job] = SimpleQueue()
    usual = _thread.stack_size(STACK)
    try:
        for _ in range(workers):
            _thread.start_new_thread(serve, (jobs,))
    finally:
        _thread.stack_size(usual)
    return jobs


def serve(jobs: SimpleQueue[Job]) -> None:
    arguments = Array(0)
    while True:
        job = jobs.get()
        try:
            if not job.control.halt:
                job.run(arguments)
        except Exception:  # Memory has run out, and Python makes the call.
            pass
        finally:
            job.running.release()
            del job


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=queue_for.cache_clear)
