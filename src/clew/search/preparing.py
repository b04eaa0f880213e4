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
    """Python cannot stop a call, so one that outlasts the timeout is left to end by itself."""
    if timeout is None:
        return hook()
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
    thread.join(seconds)
    if thread.is_alive():
        message = f"stopped by timeout at {timeout:,g} s, while preparing the search"
        found = 0 if verb in ("count", "solutions") else None
        raise Incomplete(message, "timeout", found, Stats(seconds=seconds))
    return future.result()
