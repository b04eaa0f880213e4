"""Asks a problem for its formulation, which can take long: a maze looks for a narrow frontier."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from clew.engine.task import LimitReached
from clew.results import Incomplete, Stats
from clew.search.options import Options
from clew.search.run import MESSAGES

T = TypeVar("T")
GRACE_SECONDS = 1.0  # so that even a very short timeout gets as far as searching
ASKED: ContextVar[Options] = ContextVar("ASKED")  # for a hook that runs searches of its own


class Preparation:
    """What a verb does before it searches, which counts against its timeout."""

    def __init__(self, verb: str, options: Options) -> None:
        self.verb, self.options, self.began = verb, options, time.perf_counter()

    def overtime(self) -> float:
        """The seconds to take off the search's own timeout."""
        return max(time.perf_counter() - self.began - GRACE_SECONDS, 0)

    def ask(self, hook: Callable[[], T]) -> T:
        def informed() -> T:
            token = ASKED.set(self.options)
            try:
                return hook()
            finally:
                ASKED.reset(token)

        try:
            timeout = self.options.timeout
            return self.within(timeout, informed) if timeout else informed()
        except LimitReached as reached:
            [name] = reached.args
            raise Incomplete(f"stopped by {name} while preparing", name, None, Stats()) from None
        except Incomplete as limit:
            limit.found = 0 if self.verb in ("count", "solutions") else None
            raise

    def within(self, timeout: float, hook: Callable[[], T]) -> T:
        """The hook runs on a thread of its own, which is stopped if it outlasts the timeout."""
        import ctypes
        from concurrent.futures import Future

        future: Future[T] = Future()

        def prepare() -> None:
            try:
                future.set_result(hook())
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=prepare, daemon=True)
        thread.start()
        try:
            seconds = max(timeout - self.overtime(), GRACE_SECONDS)
            thread.join(min(seconds, threading.TIMEOUT_MAX))
        finally:
            if late := not future.done():  # The thread raises this at its next step of Python.
                stop = ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
        if late:
            message = MESSAGES["timeout"].format(timeout) + ", while preparing the search"
            stats = Stats(seconds=time.perf_counter() - self.began)
            raise Incomplete(message, "timeout", None, stats)
        return future.result()
