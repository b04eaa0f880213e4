"""Searches that have objects in common are rivals, and only one of them runs hooks at a time."""

from __future__ import annotations

import os
import threading
from abc import ABC, abstractmethod
from typing import Self
from weakref import WeakSet


class Registry:
    """Every `TurnTaker` of a process, and the line in which they wait."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.changed = threading.Condition(self.lock)
        self.open: WeakSet[TurnTaker] = WeakSet()
        self.waiting: list[TurnTaker] = []  # in the order of their coming
        self.departures = 0


REGISTRY = Registry()
if hasattr(os, "register_at_fork"):  # Another thread may be holding the lock.
    os.register_at_fork(after_in_child=lambda: Registry.__init__(REGISTRY))


class TurnTaker(ABC):
    """Takes turns with its rivals, and keeps what it has laid out until one of them asks."""

    def __init__(self) -> None:
        self.thread: int | None = None  # that has its turn
        self.rivals: WeakSet[TurnTaker] = WeakSet()

    @abstractmethod
    def look_over(self) -> None:
        """Find out which objects it needs, and what they hold."""

    @abstractmethod
    def overlaps(self, other: Self) -> bool: ...

    @abstractmethod
    def make_way(self) -> None:
        """Make way for a rival."""

    def register(self) -> None:
        """Look over its objects and find its rivals.

        A search that a hook runs is no rival of the one around it, and so sees its data.
        """
        departures = REGISTRY.departures
        self.look_over()
        with REGISTRY.lock:
            for other in [*REGISTRY.open] if REGISTRY.open else ():
                is_around = other.thread == threading.get_ident()
                if not is_around and isinstance(other, type(self)) and self.overlaps(other):
                    self.rivals.add(other)
                    other.rivals.add(self)
            REGISTRY.open.add(self)
        # It may have seen the work of a rival, even of one that has left since.
        if self.rivals or REGISTRY.departures != departures:
            self.take_turn()
            try:
                self.look_over()
            finally:
                self.end_turn()

    def unregister(self) -> None:
        with REGISTRY.lock:
            REGISTRY.departures += 1
            REGISTRY.open.discard(self)
            for rival in self.rivals or ():
                rival.rivals.discard(self)

    def take_turn(self) -> None:
        """Wait until no rival runs or is ahead in line, and have the idle ones make way."""
        with REGISTRY.lock:
            if self.rivals or self.thread:
                REGISTRY.waiting.append(self)
                try:
                    REGISTRY.changed.wait_for(self.is_next)
                finally:
                    REGISTRY.waiting.remove(self)
                    REGISTRY.changed.notify_all()
                for rival in [rival for rival in self.rivals if rival.thread is None]:
                    rival.make_way()
            self.thread = threading.get_ident()

    def is_next(self) -> bool:
        me, group = threading.get_ident(), (self, *self.rivals)
        is_inside = any(taker.thread == me for taker in group)  # so others wait for us
        ahead = () if is_inside else REGISTRY.waiting[: REGISTRY.waiting.index(self)]
        return all(taker.thread in (None, me) and taker not in ahead for taker in group)

    def end_turn(self) -> None:
        with REGISTRY.lock:
            self.thread = None
            if REGISTRY.waiting:
                REGISTRY.changed.notify_all()

    def is_awaited(self) -> bool:
        """Whether this thread has the turn while others wait for one."""
        return bool(REGISTRY.waiting) and self.thread == threading.get_ident()
