"""Searches that have objects in common are rivals, and only one of them runs hooks at a time."""

from __future__ import annotations

import os
import threading
from abc import ABC, abstractmethod
from typing import Self
from weakref import WeakSet


class Table:
    """All the players of a process."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.seated: WeakSet[Player] = WeakSet()
        self.waiting: list[Player] = []  # in the order of their coming


TABLE = Table()
if hasattr(os, "register_at_fork"):  # Another thread may be holding the lock.
    os.register_at_fork(after_in_child=lambda: Table.__init__(TABLE))


class Player(ABC):
    """Takes turns with its rivals, and keeps what it has laid out until one of them asks."""

    def __init__(self) -> None:
        self.thread: int | None = None  # that has its turn
        self.rivals: WeakSet[Player] = WeakSet()

    @abstractmethod
    def overlaps(self, other: Self) -> bool: ...

    @abstractmethod
    def clear_away(self) -> None:
        """Make way for a rival."""

    def sit_down(self) -> None:
        """A search that a hook runs is no rival of the one around it, and so sees its data."""
        with TABLE.lock:
            for other in [*TABLE.seated]:
                is_around = other.thread == threading.get_ident()
                if not is_around and isinstance(other, type(self)) and self.overlaps(other):
                    self.rivals.add(other)
                    other.rivals.add(self)
            TABLE.seated.add(self)

    def get_up(self) -> None:
        with TABLE.lock:
            for players in TABLE.seated, *(rival.rivals for rival in self.rivals):
                players.discard(self)

    def take_turn(self) -> None:
        me = threading.get_ident()

        def is_free() -> bool:
            group = self, *self.rivals
            is_inside = any(player.thread == me for player in group)  # so others wait for us
            ahead = () if is_inside else TABLE.waiting[: TABLE.waiting.index(self)]
            return all(player.thread in (None, me) and player not in ahead for player in group)

        with TABLE.lock:
            if self.rivals or self.thread:
                TABLE.waiting.append(self)
                try:
                    TABLE.lock.wait_for(is_free)
                finally:
                    TABLE.waiting.remove(self)
                    TABLE.lock.notify_all()
                for rival in [rival for rival in self.rivals if rival.thread is None]:
                    rival.clear_away()
            self.thread = me

    def end_turn(self) -> None:
        with TABLE.lock:
            self.thread = None
            TABLE.lock.notify_all()

    def is_awaited(self) -> bool:
        """Whether this thread has the turn while others wait for one."""
        return bool(TABLE.waiting) and self.thread == threading.get_ident()
