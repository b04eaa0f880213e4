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
        self.lock = threading.Condition()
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
    def overlaps(self, other: Self) -> bool: ...

    @abstractmethod
    def make_way(self) -> None:
        """Make way for a rival."""

    def register(self) -> None:
        """A search that a hook runs is no rival of the one around it, and so sees its data."""
        with REGISTRY.lock:
            for other in [*REGISTRY.open]:
                is_around = other.thread == threading.get_ident()
                if not is_around and isinstance(other, type(self)) and self.overlaps(other):
                    self.rivals.add(other)
                    other.rivals.add(self)
            REGISTRY.open.add(self)

    def unregister(self) -> None:
        with REGISTRY.lock:
            REGISTRY.departures += 1
            for takers in REGISTRY.open, *(rival.rivals for rival in self.rivals):
                takers.discard(self)

    def take_turn(self) -> None:
        """Wait until no rival runs or is ahead in line, and have the idle ones make way."""
        me = threading.get_ident()

        def is_free() -> bool:
            group = self, *self.rivals
            is_inside = any(taker.thread == me for taker in group)  # so others wait for us
            ahead = () if is_inside else REGISTRY.waiting[: REGISTRY.waiting.index(self)]
            return all(taker.thread in (None, me) and taker not in ahead for taker in group)

        with REGISTRY.lock:
            if self.rivals or self.thread:
                REGISTRY.waiting.append(self)
                try:
                    REGISTRY.lock.wait_for(is_free)
                finally:
                    REGISTRY.waiting.remove(self)
                    REGISTRY.lock.notify_all()
                for rival in [rival for rival in self.rivals if rival.thread is None]:
                    rival.make_way()
            self.thread = me

    def end_turn(self) -> None:
        with REGISTRY.lock:
            self.thread = None
            REGISTRY.lock.notify_all()

    def is_awaited(self) -> bool:
        """Whether this thread has the turn while others wait for one."""
        return bool(REGISTRY.waiting) and self.thread == threading.get_ident()
