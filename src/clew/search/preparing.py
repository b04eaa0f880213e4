"""Asks a problem for its formulation, which can take long: a maze looks for a narrow frontier."""

import threading
from collections.abc import Callable
from typing import TypeVar

from clew.problem import Problem
from clew.results import Incomplete, Stats

T = TypeVar("T")
GRACE_SECONDS = 1.0  # so that even a very short timeout gets as far as searching


def formulation(problem: Problem, verb: str, timeout: float | None) -> Problem:
    instant = type(problem).for_verb is Problem.for_verb
    return prepared(lambda: problem.for_verb(verb), verb, None if instant else timeout)


def prepared(hook: Callable[[], T], verb: str, timeout: float | None) -> T:
    """The hook runs on a thread of its own, which is stopped if it outlasts the timeout."""
    if timeout is None:
        return hook()
    import ctypes
    from concurrent.futures import Future

    future: Future[T] = Future()

    def prepare() -> None:
        try:
            future.set_result(hook())
        except BaseException as error:
            future.set_exception(error)

    seconds = min(max(timeout, GRACE_SECONDS), threading.TIMEOUT_MAX)
    thread = threading.Thread(target=prepare, daemon=True)
    thread.start()
    try:
        thread.join(seconds)
    finally:
        if late := not future.done():  # The thread raises this at its next step of Python.
            stop = ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
    if late:
        message = f"stopped by timeout at {timeout:,g} s, while preparing the search"
        found = 0 if verb in ("count", "solutions") else None
        raise Incomplete(message, "timeout", found, Stats(seconds=seconds))
    return future.result()
