"""What an executor is, and the two that stay in this process: inline and on threads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

from clew.engine.data.workspace import Workspace
from clew.engine.task import Orders, Outcome, Task, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, trusted

if TYPE_CHECKING:
    from clew.engine.build import Build

# None stands for work that could not be done elsewhere, and that the caller must do itself. A
# function is the end of the work, for the caller's thread: only that one runs the user's Python.
Job = Future[Outcome | Callable[[], Outcome] | None]


def walker_for(build: "Build") -> Walker:
    """The fastest compiled walker that can run a build."""
    from clew.engine.walkers.batched import Batched
    from clew.engine.walkers.checked_compiled import CheckedCompiled
    from clew.engine.walkers.compiled import Compiled

    if not (build.program.is_pure() or trusted(build.problem)):
        return CheckedCompiled(build)
    return (Batched if build.batched(build.formats[0]) else Compiled)(build)


def interpreter_for(problem: Problem, space: Workspace) -> Interpreter:
    """One that checks its hand-overs, unless the problem is trusted."""
    if trusted(problem):
        return Interpreter(problem, space)
    from clew.engine.walkers.checked_interpreted import CheckedInterpreter

    return CheckedInterpreter(problem, space)


class Executor(ABC):
    """Takes tasks and runs up to `size` of them at once, each in a walker."""

    size = 1
    slice_seconds = 0.1  # how long a worker keeps a task
    reserve = 0  # parts to hold ready, where a worker would wait long for another's to be split

    @abstractmethod
    def submit(self, task: Task | None, orders: Orders) -> Job: ...

    def check(self) -> None:  # noqa: B027 (optional)
        """Raise if no more work can come back."""

    def close(self) -> None:  # noqa: B027 (optional)
        """Drop all work at once, and leave nothing running."""


class Inline(Executor):
    """Runs each task at once, in the caller's thread."""

    slice_seconds = 0.01

    def __init__(self, walker: Interpreter) -> None:
        self.walker = walker

    def submit(self, task: Task | None, orders: Orders) -> Job:
        job: Job = Future()
        job.set_result(self.walker.work(task, orders))
        return job


class Threads(Executor):
    """Runs tasks on a pool of threads, each with a walker of its own.

    For walkers that release the GIL. The caller's thread stays free to notice Ctrl-C.
    """

    def __init__(self, make_walker: Callable[[], Walker], size: int) -> None:
        self.make_walker, self.size = make_walker, size
        self.walkers: dict[int, Walker] = {}
        self.jobs: list[Job] = []
        self.closed = False
        self.pool = ThreadPoolExecutor(size, "clew")

    def submit(self, task: Task | None, orders: Orders) -> Job:
        self.jobs = [job for job in self.jobs if not job.done()]
        self.jobs.append(self.pool.submit(self.work, task, orders))
        return self.jobs[-1]

    def work(self, task: Task | None, orders: Orders) -> Callable[[], Outcome] | None:
        thread = threading.get_ident()
        if thread not in self.walkers:
            self.walkers[thread] = self.make_walker()
        return None if self.closed else self.walkers[thread].begin(task, orders)

    def close(self) -> None:
        self.closed = True
        for walker in list(self.walkers.values()):
            walker.halt()
        self.pool.shutdown(wait=False, cancel_futures=True)
        wait(self.jobs, timeout=0.2)  # A thread that is compiling ends when that does.
