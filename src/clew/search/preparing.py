"""Asks a problem for its formulation, which can take long: a maze looks for a narrow frontier."""

import threading

from clew.problem import Problem
from clew.results import Incomplete, Stats

GRACE_SECONDS = 1.0  # so that even a very short timeout gets as far as searching


def formulation(problem: Problem, verb: str, timeout: float | None) -> Problem:
    """Python cannot stop a call, so one that outlasts the timeout is left to end by itself."""
    if timeout is None or type(problem).for_verb is Problem.for_verb:
        return problem.for_verb(verb)
    from concurrent.futures import Future

    future: Future[Problem] = Future()

    def prepare() -> None:
        try:
            future.set_result(problem.for_verb(verb))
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
