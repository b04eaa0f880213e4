"""An executor on threads, for compiled walkers."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from clew.engine.task import Orders, Outcome, Task, Walker
from clew.search.executors.local import Executor, Job, Result


class Threads(Executor):
    """Runs tasks on a pool of threads, each with a walker of its own.

    For walkers that release the GIL. The caller's thread stays free to notice Ctrl-C.
    """

    def __init__(self, make_walker: Callable[[], Walker], size: int) -> None:
        self.make_walker, self.size = make_walker, size
        self.walkers: dict[int, Walker] = {}
        self.jobs: list[Future[Result]] = []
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
