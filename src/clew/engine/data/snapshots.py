"""Saves and restores the contents of many places at once."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import compress
from operator import is_not
from typing import Any

from clew.engine.data.places import Namespace, Place, RandomState, differing

Snapshot = list[Any]  # the contents of each place


class Recorder:
    """Takes snapshots of some places, and writes them back.

    What has not changed is not saved again, so `is` tells whether two snapshots agree on it.
    """

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.last: Snapshot = []

    def add(self, places: list[Place], saved: Snapshot) -> None:
        """Take in more places, given what they hold now."""
        self.places, self.last = self.places + places, self.last + saved

    def snapshot(self) -> Snapshot:
        last = self.last
        if changed := [at for at, place in enumerate(self.places) if not place.holds(last[at])]:
            self.last = last.copy()
            for at in changed:
                self.last[at] = self.places[at].read()
        return self.last

    def restore(self, snapshot: Snapshot, sparing: Collection[int] = ()) -> None:
        """Write a snapshot back. The latest one must be up to date."""
        if changed := [at for at in differences(snapshot, self.last) if at not in sparing]:
            self.last = self.last.copy()
            for at in changed:
                self.places[at].write(snapshot[at])
                self.last[at] = snapshot[at]

    def blend(self, base: Snapshot, other: Snapshot, chosen: Callable[[str], bool]) -> Snapshot:
        """One snapshot, but with the other's contents under some labels."""
        mixed = base.copy()
        for at in differences(base, other):
            place, old, new = self.places[at], base[at], other[at]
            if isinstance(place, Namespace):
                if names := [
                    name for name in differing(old, new) if chosen(f"{place.label}{name}")
                ]:
                    kept = {name: value for name, value in old.items() if name not in names}
                    mixed[at] = kept | {name: new[name] for name in names if name in new}
            elif chosen(place.label):
                mixed[at] = new
        return mixed

    def labels_at(self, at: int, one: Snapshot, other: Snapshot) -> set[str]:
        """Those of a place that may differ between two snapshots."""
        if isinstance(place := self.places[at], Namespace):
            return {f"{place.label}{name}" for name in differing(one[at], other[at])}
        return {place.label}

    def touched(self, since: Snapshot) -> set[str]:
        """The labels under which something is no longer the same object."""
        labels, now = set(), self.snapshot()
        for at in differences(since, now):
            place = self.places[at]
            if isinstance(place, Namespace) or not (
                isinstance(place, RandomState) or place.holds(since[at])
            ):
                labels |= self.labels_at(at, since, now)
        return labels


def differences(one: Snapshot, other: Snapshot) -> list[int]:
    """The positions at which two snapshots may differ."""
    return [] if one is other else [*compress(range(len(one)), map(is_not, one, other))]
