"""An executor of processes, for the interpreted walker."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import loky

from clew.engine.data.workspace import Version, Workspace
from clew.engine.task import Orders, Task
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, State
from clew.search.executors.local import Executor, Job, Result, interpreter_for

# A fork has the caller's classes, globals and order of sets. Elsewhere it is not safe, and loky
# starts fresh processes, which need no `__main__` guard.
FORK = sys.platform == "linux"
PROBE_NODES = 200

walker: Interpreter | None = None  # in a worker process
watch: Any = None


class Processes(Executor):
    """Runs tasks in other processes, each with an interpreter and a GIL of its own."""

    def __init__(self, problem: Problem, space: Workspace, size: int, home: str | None) -> None:
        """`home` is that of a checkpoint's `Watch`, which must hear of the files read here."""
        self.size, self.fresh = size, Version(space)
        context = multiprocessing.get_context("fork") if FORK else None
        origin = space if FORK else (probe(problem, space), space.started)
        arguments = problem, origin, os.getpid(), home
        self.pool = loky.ProcessPoolExecutor(
            size, context=context, initializer=start_worker, initargs=arguments
        )

    def submit(self, task: Task | None, orders: Orders) -> Job:
        """The job's result is None if the task or its outcome cannot make the trip."""
        job: Future[Result] = Future()

        def deliver(done: Future[bytes]) -> None:
            outcome = None
            with suppress(BaseException):  # a hook may raise SystemExit, and the job must still end
                outcome = pickle.loads(done.result())
            job.set_result(outcome)

        try:
            message = faithful_pickle((task, orders))
            # Processes start here, with the data as it is, and warn of forking beside threads.
            with self.fresh, warnings.catch_warnings(action="ignore"):
                self.pool.submit(work, message).add_done_callback(deliver)
        except Exception:
            job.set_result(None)
        return job

    def close(self) -> None:
        self.pool.shutdown(kill_workers=True)


def faithful_pickle(value: object) -> bytes:
    """Objects that are known by their identity must stay in their own process."""
    message = pickle.dumps(value)
    if pickle.loads(message) != value:
        raise pickle.PicklingError("a copy is not equal to its original")
    return message


def probe(problem: Problem, space: Workspace) -> str:
    """A search's first steps, which differ in a process that has other globals or set orders."""
    interpreter = interpreter_for(problem, space)
    steps = [interpreter.work(None, Orders(nodes=1))]
    while steps[-1].rest and len(steps) < PROBE_NODES:
        steps.append(interpreter.work(steps[-1].rest, Orders(nodes=1)))
    outline = space.changes.outliner("rough")
    return outline([(step.count, step.tests, step.rest) for step in steps])


def start_worker(
    problem: Problem, origin: Workspace | tuple[str, tuple[State]], parent: int, home: str | None
) -> None:
    """`origin` is the parent's workspace, or for a fresh process its probe and its start."""
    global walker, watch
    if home is not None:
        from clew.search.checkpoints.inputs import Watch

        watch = Watch(home)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    threading.Thread(target=die_with, args=[parent], daemon=True).start()
    if isinstance(origin, Workspace):
        origin.adopt()
        walker = interpreter_for(problem, origin)
    elif probe(problem, space := Workspace(problem, origin[1])) == origin[0]:
        walker = interpreter_for(problem, space)


def die_with(parent: int) -> None:
    if sys.platform == "win32":  # where an orphan keeps its parent's number
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.25)
    os._exit(1)


def work(message: bytes) -> bytes:
    outcome = walker.work(*pickle.loads(message)) if walker else None
    if outcome and watch:
        outcome.files = watch.parts
    # The parent meets an error again for itself, and so gets the very exception and traceback.
    return faithful_pickle(None if outcome and outcome.error else outcome)
