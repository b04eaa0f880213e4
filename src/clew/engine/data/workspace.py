"""Lends a problem to a search, and gives it back as it was.

No copy of a problem can be trusted to mean the same: it loses its aliases, its identities and the
order of its sets. So hooks run on the user's own objects. Each walker has a *version* of their
contents, which is written into them while it runs, and the caller's version is called `home`.
"""

from __future__ import annotations

import copy
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from types import FunctionType
from typing import Any, Self
from weakref import WeakSet

from clew.engine.data import places, uses
from clew.engine.data.outlines import (
    Detail,
    Outliner,
    digest,
    is_cached,
    is_known_by_identity,
    is_plain,
)
from clew.engine.data.places import Namespace, differing
from clew.engine.data.survey import CODE, Survey
from clew.engine.shielding import unshielded
from clew.problem import Problem, State, Wrapper

Snapshot = list[Any]  # the contents of each place
STATE = "the state"  # a label


class Turns:
    """Workspaces that have objects in common are rivals, and only one of them runs at a time."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.spaces: WeakSet[Workspace] = WeakSet()  # that are open
        self.away: set[Workspace] = set()  # that have data to give back, and so must stay alive
        self.waiting: list[Workspace] = []  # in the order of their coming


TURNS = Turns()
if hasattr(os, "register_at_fork"):  # Another thread may be holding the lock.
    os.register_at_fork(after_in_child=lambda: Turns.__init__(TURNS))


class Version(AbstractContextManager["Version"]):
    """Hooks may be called inside `with version:`. It begins as `start` left the data.

    Where the survey is not complete, `back_out` and `come_back` retract and extend its path.
    """

    def __init__(self, space: Workspace, saved: Snapshot | None = None) -> None:
        self.space, self.saved = space, saved
        self.back_out: Callable[[], None] | None = None
        self.come_back: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        self.space.enter(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.space.exit()


class Workspace(AbstractContextManager["Workspace"]):
    """`start` is called once, unless `started` has the state that it gave in another process."""

    def __init__(self, problem: Problem, started: tuple[State, ...] = ()) -> None:
        while isinstance(problem, Wrapper):
            problem = problem.inner
        self.problem, self.started = problem, started
        self.scratch: set[str] = set()  # labels of what hooks may leave changed
        self.main: Version | None = None  # whose counters and memos the caller gets to see
        self.home = Version(self)
        self.shown: Version | None = self.home  # None while the places are being written
        self.entered: list[Version] = []
        self.thread: int | None = None  # that has the turn
        self.rivals: WeakSet[Workspace] = WeakSet()
        self.first: Snapshot | None = None  # as `start` left the data
        self.closed = False
        self.survey = Survey(unshielded(problem))
        self.last = self.original = self.survey.saved.copy()
        if self.find_rivals():  # The survey may have seen their work.
            with self.home:
                self.survey = Survey(self.survey.problem)
                self.last = self.original = self.survey.saved.copy()

    def find_rivals(self) -> bool:
        """A search that a hook runs is no rival of the one around it, and sees its data."""
        me, objects = threading.get_ident(), self.survey.objects.keys()
        with TURNS.lock:
            for other in [*TURNS.spaces]:
                common = objects & other.survey.objects.keys()
                same = self.survey.variables & other.survey.variables
                if other.thread != me and (same or any(map(self.can_change, common))):
                    self.rivals.add(other)
                    other.rivals.add(self)
            TURNS.spaces.add(self)
        return bool(self.rivals)

    def can_change(self, key: int) -> bool:
        value = self.survey.objects[key][0]
        return not isinstance(value, CODE) or any(value is p.owner for p in self.survey.places)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Give the caller's data back for good."""
        if self.closed:
            return
        with self.home:
            if self.first:
                self.publish(self.first, (self.main and self.main.saved) or self.first)
            self.closed = True
        with TURNS.lock:
            for others in TURNS.spaces, *(rival.rivals for rival in self.rivals):
                others.discard(self)

    def publish(self, first: Snapshot, last: Snapshot) -> None:
        """Leave the caller the globals that `start` assigned, and shared counters and memos."""
        found = self.survey.places
        start = [
            first[at] if isinstance(found[at], places.Global) else old
            for at, old in enumerate(self.original)
        ]
        final, now = self.blend(start + first[len(start) :], last, self.is_idle), self.snapshot()
        for at, old in enumerate(self.original):
            is_new = at in self.survey.shared and final[at] is not old and not self.runs_on(at)
            if is_new and now[at] is old:  # and not changed by the caller meanwhile
                found[at].write(final[at])

    def give_back(self) -> None:
        """Show the caller's data until hooks next run."""
        with self.home:
            pass

    def adopt(self) -> None:
        """Go on in a forked process, where no other thread or search does."""
        self.entered, self.thread, self.rivals = [], None, WeakSet()

    # Taking turns

    def enter(self, version: Version) -> None:
        if self.thread != threading.get_ident():
            self.take_turn()
        self.entered.append(version)
        try:
            self.show(version)
        except BaseException:
            self.exit()
            raise

    def exit(self) -> None:
        """The data stays as it is until someone else needs it."""
        self.entered.pop()
        try:
            if self.entered or self.closed:
                self.show(self.entered[-1] if self.entered else self.home)
        finally:
            if not self.entered:
                with TURNS.lock:
                    self.thread = None
                    TURNS.lock.notify_all()

    def take_turn(self) -> None:
        me = threading.get_ident()

        def is_free() -> bool:
            group = self, *self.rivals
            inside = any(space.thread == me for space in group)  # so others are waiting for us
            ahead = () if inside else TURNS.waiting[: TURNS.waiting.index(self)]
            return all(space.thread in (None, me) and space not in ahead for space in group)

        with TURNS.lock:
            TURNS.waiting.append(self)
            try:
                TURNS.lock.wait_for(is_free)
                for rival in [rival for rival in self.rivals if rival.thread is None]:
                    rival.show(rival.home)
                self.thread = me
            finally:
                TURNS.waiting.remove(self)

    def offer_turn(self) -> None:
        """Let a rival that is waiting run, in the middle of a long stay."""
        if TURNS.waiting and self.thread == threading.get_ident() and len(self.entered) == 1:
            [version] = self.entered
            self.exit()
            self.enter(version)

    # Versions

    def show(self, version: Version) -> None:
        if version is self.shown:
            return
        old, now = self.shown, self.snapshot()
        if old:
            old.saved = now
        self.shown = None
        TURNS.away.add(self)
        if old and old.back_out and not self.survey.complete:
            old.back_out()
        at_home = self.home in (old, version)
        if self.first is None and version is not self.home:
            self.begin()
        if version.come_back and version.saved and not self.survey.complete:
            self.restore(self.first or [], at_home)
            version.come_back()
        self.restore(version.saved or self.first or [], at_home)
        self.shown = version
        if version is self.home:
            TURNS.away.discard(self)

    def begin(self) -> None:
        self.restore(self.original, at_home=True)
        try:
            self.started = self.started or (self.problem.start(),)
        except Exception as error:
            error.add_note("clew: raised on the path ()")
            raise
        survey, now = self.survey, self.snapshot()
        for place, old, new in [*zip(survey.places, self.original, now, strict=False)]:
            if new is not old and isinstance(place, Namespace):
                for name in differing(old, new):
                    survey.add(f"{place.label}{name}", [new.get(name)])
            elif new is not old:
                survey.add(place.label, place.contents(new))
        survey.add(STATE, self.started)
        self.last = self.first = now + survey.saved[len(now) :]
        self.home.saved = (self.home.saved or []) + self.first[len(now) :]

    def snapshot(self) -> Snapshot:
        """What has not changed is not saved again, so `is` tells it."""
        pairs = zip(self.survey.places, self.last, strict=False)
        self.last = [saved if place.holds(saved) else place.read() for place, saved in pairs]
        return self.last

    def restore(self, snapshot: Snapshot, at_home: bool = False) -> None:
        now = self.snapshot().copy()
        for at, (place, saved) in enumerate(zip(self.survey.places, snapshot, strict=False)):
            if saved is not now[at] and not (at_home and self.runs_on(at)):
                place.write(saved)
                now[at] = saved
        self.last = now

    def runs_on(self, at: int) -> bool:
        """A shared random generator must not repeat itself to the caller or the next search."""
        return isinstance(self.survey.places[at], places.Dice) and at in self.survey.shared

    def blend(self, base: Snapshot, other: Snapshot, chosen: Callable[[str], bool]) -> Snapshot:
        """One snapshot, but with the other's contents under some labels."""
        mixed = base.copy()
        for at, (place, old, new) in enumerate(zip(self.survey.places, base, other, strict=True)):
            if new is not old and isinstance(place, Namespace):
                names = [name for name in differing(old, new) if chosen(f"{place.label}{name}")]
                kept = {name: value for name, value in old.items() if name not in names}
                mixed[at] = kept | {name: new[name] for name in names if name in new}
            elif new is not old and chosen(place.label):
                mixed[at] = new
        return mixed

    def rewind(self) -> None:
        """Put the version that is shown back to the start, but for its memos and counters."""
        self.restore(self.blend(self.first or [], self.snapshot(), self.is_idle))

    def root(self, hooks: Problem) -> State:
        """The start, as a problem or its wrappers see it."""
        return hooks.wrap(self.root(hooks.inner)) if isinstance(hooks, Wrapper) else self.started[0]

    # Comparing

    def is_idle(self, label: str) -> bool:
        """Whether changes under a label cannot affect the answer."""
        return label in self.scratch or self.is_bystander(label)

    @cached_property
    def is_bystander(self) -> Callable[[str], bool]:
        """Whether it is a `cached_property`, or a counter or log that no code reads."""
        survey, verdicts = self.survey, dict[str, bool]()
        members = (m for cls in survey.classes for b in cls.__mro__ for m in vars(b).values())
        methods = [member.__code__ for member in members if isinstance(member, FunctionType)]
        code = [c for c in (*survey.functions, *methods) if c.co_name != "__init__"]

        def judge(label: str) -> bool:
            if label not in verdicts:
                name = label.rpartition(".")[2]
                unread = label not in survey.aliased and uses.is_only_written(name, code)
                verdicts[label] = unread or any(is_cached(cls, name) for cls in survey.classes)
            return verdicts[label]

        return judge

    def is_as_lent(self, value: Any) -> bool:
        """Whether an object's fields, and the containers in those, are as they were found."""
        seen, waiting = set(), [value, getattr(value, "__dict__", None)]
        for owner in waiting:  # which grows
            for at in () if id(owner) in seen else self.positions.get(id(owner), ()):
                place, saved = self.survey.places[at], self.survey.saved[at]
                if not place.holds(saved):
                    return False
                held = saved.values() if isinstance(place, Namespace) else place.contents(saved)
                waiting += [part for part in held if not is_known_by_identity(part)]
            seen.add(id(owner))
        return True

    @cached_property
    def positions(self) -> dict[int, list[int]]:
        """Of the places in each object, by its id."""
        found: dict[int, list[int]] = {}
        for at, place in enumerate(self.survey.places):
            found.setdefault(id(place.owner), []).append(at)
        return found

    def touched(self, since: Snapshot) -> set[str]:
        """The labels under which something is no longer the same object."""
        labels = set()
        for place, old, new in zip(self.survey.places, since, self.snapshot(), strict=True):
            if new is not old and isinstance(place, Namespace):
                labels |= {f"{place.label}{name}" for name in differing(old, new)}
            elif new is not old and not (isinstance(place, places.Dice) or place.holds(old)):
                labels.add(place.label)
        return labels

    def changes(self, since: Snapshot | None = None, detail: Detail = "value") -> dict[str, str]:
        """A digest for each label that matters and is not as in a snapshot, or as at the start."""
        since = since or self.first or []
        if not (
            labels := sorted(label for label in self.touched(since) if not self.is_idle(label))
        ):
            return {}
        after, now = self.digests(labels, detail), self.last
        try:
            self.restore(since)
            before = self.digests(labels, detail)
        finally:
            self.restore(now)
        return {label: after[label] for label in labels if after[label] != before[label]}

    def digests(self, labels: Iterable[str], detail: Detail) -> dict[str, str]:
        found = {}
        for label in labels:
            prefix, dot, name = label.rpartition(".")
            scopes = [scope.read() for scope in self.namespaces.get(prefix + dot, ())]
            values = [scope[name] for scope in scopes if name in scope]
            if not values:  # as for the state, or a default
                values = [value for value, at in self.survey.objects.values() if at == label]
            found[label] = digest(self.outliner(detail)(values))
        return found

    def has_drawn(self) -> bool:
        """Whether hooks have drawn random numbers."""
        return self.has_moved(places.Dice)

    def has_drifted(self) -> bool:
        """Whether what comes next may come in another order than it would after a replay."""
        return self.has_drawn() or self.has_moved(places.Set) or bool(self.changes(detail="order"))

    def has_moved(self, kind: type) -> bool:
        return any(
            isinstance(place, kind) and not (place.holds(old) or self.is_idle(place.label))
            for place, old in zip(self.survey.places, self.first or [], strict=True)
        )

    def outliner(self, detail: Detail) -> Outliner:
        """Objects from before the search go by name, since their fields have their own labels."""

        def name(value: Any) -> str | None:
            if id(value) not in self.names:
                return None
            is_container = isinstance(value, list | tuple | set | dict | deque | bytearray)
            is_object = hasattr(value, "__dict__") or hasattr(value, "__slots__")
            is_idle = self.is_idle(self.survey.objects[id(value)][1])
            return self.names[id(value)] if is_idle or (is_object and not is_container) else None

        return Outliner(name, detail)

    @cached_property
    def names(self) -> dict[int, str]:
        """By id. They are the same in any process that has the same data."""
        names, numbers = {}, dict[str, int]()
        for key, (value, label) in self.survey.objects.items():
            if not (isinstance(value, CODE) or is_plain(value)):
                numbers[label] = numbers.get(label, 0) + 1
                names[key] = f"<{label} {numbers[label]}>"
        return names

    @cached_property
    def namespaces(self) -> dict[str, list[Namespace]]:
        found: dict[str, list[Namespace]] = {}
        for place in self.survey.places:
            if isinstance(place, Namespace):
                found.setdefault(place.label, []).append(place)
        return found


def rewrapped(problem: Problem) -> Problem:
    """The same problem in new wrappers, which hold one walker's own notes."""
    if not isinstance(problem, Wrapper):
        return problem
    twin = copy.copy(problem)
    twin.inner = rewrapped(problem.inner)
    return twin
