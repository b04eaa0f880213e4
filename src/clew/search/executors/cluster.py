"""An executor on a Dask cluster. Each slice of work is one Dask task, and all else stays here.

A slice only reports what it found, so it is harmless if Dask, or this executor, runs it twice: the
first answer is the one that is recorded.
"""

from __future__ import annotations

import math
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from clew.engine.task import LimitReached, Orders, Task
from clew.results import InputError
from clew.search.checkpoints.fingerprint import home_of
from clew.search.executors import remote
from clew.search.executors.local import Executor, Job, Result
from clew.search.executors.packing import Reader, pack, write

CONNECT_SECONDS = 10
SLICE_SECONDS = 1.0  # at least; it is also about what the loss of a worker costs
SLICES_A_SECOND = 200  # at most, from all workers, which a client and a scheduler bear with ease
WATCH_SECONDS = 0.5
OVERDUE_SECONDS = 30.0  # beyond its time, before a slice is sent to another worker as well
SMALL_SPEC = 1 << 15  # bytes; a larger one is sent only to a worker that asks for it


@contextmanager
def connected(cluster: Any) -> Iterator[Any]:
    """The caller's client, which stays open, or one of our own."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: pip install distributed") from None
    if isinstance(cluster, Client):
        if cluster.status != "running" or cluster.asynchronous:
            raise InputError("cluster must be a Client that is open, and not asynchronous")
        yield cluster
        return
    address = getattr(cluster, "scheduler_address", cluster)
    if not (isinstance(address, str) and address.strip()):
        raise InputError(f"cluster must be a Dask Client or a scheduler's address, not {cluster!r}")
    try:
        client = Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"there is no Dask scheduler at {address}: {error}") from None
    with client:
        yield client


def plan_for(threads: int) -> tuple[float, int]:
    """The seconds of a slice, and the parts in reserve."""
    return max(SLICE_SECONDS, threads / SLICES_A_SECOND), 2 + threads // 4


@dataclass(eq=False)
class Slice:
    """A task that has been sent out and not yet answered, perhaps to several workers."""

    message: bytes
    seconds: float
    job: Future[Result] = field(default_factory=Future)
    copies: int = 0  # that are out
    overdue_at: float = math.inf


class Cluster(Executor):
    """Runs tasks on Dask workers, and sends again those that are lost or overdue."""

    def __init__(self, client: Any, spec: remote.JobSpec) -> None:
        self.client, self.name = client, uuid.uuid4().hex
        try:
            self.spec, self.classes = pack(spec, home_of(spec.plain))
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"{type(spec.plain).__name__} cannot be sent: {error}") from None
        self.pool = client.get_executor(pure=False, retries=0)
        self.slices: set[Slice] = set()
        self.deaths = 0  # since a slice last came back
        self.lost, self.closed = False, threading.Event()
        if not self.take_stock():
            warnings.warn("the cluster has no workers yet: waiting for some", stacklevel=1)
        threading.Thread(target=self.watch, name="clew-cluster", daemon=True).start()

    def take_stock(self) -> int:
        """Fit the slices to the threads that the cluster has now, and return how many."""
        try:
            threads = sum(self.client.nthreads().values())
        except Exception:  # Dask has many ways to say that the scheduler is gone.
            threads, self.lost = self.size, self.client.status != "running"
        self.size = max(threads, 1)
        self.slice_seconds, self.reserve = plan_for(self.size)
        return int(threads)

    def watch(self) -> None:
        """Workers join and leave, and one that hangs would hold its slice for minutes."""
        while not self.closed.wait(WATCH_SECONDS):
            self.take_stock()
            for piece in self.slices.copy():
                if time.perf_counter() > piece.overdue_at and piece.copies < 4:
                    self.send(piece)

    def check(self) -> None:
        if self.lost or self.client.status != "running":
            raise LimitReached("cluster")

    def submit(self, task: Task | None, orders: Orders) -> Job:
        piece = Slice(write((task, orders), self.classes), orders.seconds)
        self.slices.add(piece)
        self.send(piece)
        return piece.job

    def send(self, piece: Slice, with_spec: bool = False) -> None:
        patience = (OVERDUE_SECONDS + 2 * piece.seconds) * 2**piece.copies
        piece.overdue_at = time.perf_counter() + patience
        spec = self.spec if with_spec or len(self.spec) < SMALL_SPEC else None
        try:
            copy = self.pool.submit(remote.work, self.name, remote.VERSIONS, spec, piece.message)
        except Exception:
            self.lost = True
            return
        piece.copies += 1
        copy.add_done_callback(lambda done: self.deliver(piece, done))

    def deliver(self, piece: Slice, done: Future[Any]) -> None:
        """On Dask's own thread: end a slice's job with its answer, or send it again."""
        from distributed import KilledWorker

        if self.closed.is_set() or piece.job.done():
            return None
        piece.copies -= 1
        error = None if done.cancelled() else done.exception()
        if done.cancelled() or isinstance(error, KilledWorker):
            # Dask blames a task for the workers that die under it, even of a time limit.
            self.deaths += 1
            if self.deaths <= 2 * self.size + 2:
                return self.send(piece)
            error = error or LimitReached("cluster")
        elif not error and done.result() is None:
            return self.send(piece, with_spec=True)
        self.slices.discard(piece)
        try:
            if error:
                raise error
            self.deaths, outcome = 0, Reader(done.result(), self.classes).load()
        except BaseException as failure:
            piece.job.set_exception(failure)
        else:
            piece.job.set_result(outcome)
        return None

    def close(self) -> None:
        self.closed.set()  # Dask cannot stop a running task, but each ends within its time.
