"""Crews run tasks: in the calling thread, on threads, or (in `processes`) on processes."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from clew.engine.interpreted import Interpreter
from clew.engine.task import Orders, Outcome, Task, Walker

# None stands for work that could not be done elsewhere, and that the caller must do itself. A
# function is the end of the work, for the caller's thread: only that one runs the user's Python.
Job = Future[Outcome | Callable[[], Outcome] | None]


class Crew(ABC):
    size = 1
    slice_seconds = 0.1  # how long a worker keeps a task
    reserve = 0  # parts to hold ready, where a worker would wait long for another's to be split

    @abstractmethod
    def submit(self, task: Task | None, orders: Orders) -> Job: ...

    def check(self) -> None:  # noqa: B027 (optional)
        """Raise if no more work can come back."""

    def close(self) -> None:  # noqa: B027 (optional)
        """Drop all work at once, and leave nothing running."""


class Solo(Crew):
    slice_seconds = 0.01

    def __init__(self, walker: Interpreter) -> None:
        self.walker = walker

    def submit(self, task: Task | None, orders: Orders) -> Job:
        job: Job = Future()
        job.set_result(self.walker.work(task, orders))
        return job


class Threads(Crew):
    """For walkers that release the GIL. The caller's thread stays free to notice Ctrl-C."""

    def __init__(self, hire: Callable[[], Walker], size: int) -> None:
        self.hire, self.size = hire, size
        self.walkers: dict[int, Walker] = {}
        self.jobs: list[Job] = []
        self.closed = False
        self.executor = ThreadPoolExecutor(size, "clew")

    def submit(self, task: Task | None, orders: Orders) -> Job:
        self.jobs = [job for job in self.jobs if not job.done()]
        self.jobs.append(self.executor.submit(self.work, task, orders))
        return self.jobs[-1]

    def work(self, task: Task | None, orders: Orders) -> Callable[[], Outcome] | None:
        thread = threading.get_ident()
        if thread not in self.walkers:
            self.walkers[thread] = self.hire()
        return None if self.closed else self.walkers[thread].begin(task, orders)

    def close(self) -> None:
        self.closed = True
        for walker in list(self.walkers.values()):
            walker.halt()
        self.executor.shutdown(wait=False, cancel_futures=True)
        wait(self.jobs, timeout=0.2)  # A thread that is compiling ends when that does.
