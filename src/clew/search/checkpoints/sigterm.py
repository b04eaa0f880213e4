"""Lets a checkpoint be saved before the process dies of SIGTERM."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Terminated(BaseException):
    """SIGTERM came."""


@contextmanager
def terminating_gently() -> Iterator[None]:
    """Unwind on SIGTERM and then die of it, unless the program has its own plan for that."""
    main, process = threading.current_thread() is threading.main_thread(), os.getpid()
    if not main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return

    def die() -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        os._exit(128 + signal.SIGTERM)  # The first process of a container ignores the signal.

    def stop(*_: object) -> None:
        if os.getpid() != process:  # a forked worker
            die()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise Terminated

    signal.signal(signal.SIGTERM, stop)
    try:
        yield
    except Terminated:
        die()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
