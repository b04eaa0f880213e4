"""Tells what hooks have changed since the start, by the labels of a survey."""

from __future__ import annotations

import gc
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from clew.bytecode import (
    ANY_USE,
    SEES_KEYS,
    SEES_ORDER,
    all_uses,
    is_never_used_to,
    is_only_written,
)
from clew.engine.data import places
from clew.engine.data.outlines import Detail, Outliner, digest, is_plain
from clew.engine.data.places import Namespace
from clew.engine.data.references import is_cached
from clew.engine.data.snapshots import Recorder, Snapshot, differences
from clew.engine.data.survey import ATOMIC, CODE, Survey


class Changes:
    """Compares the problem's data with how it was, and passes over what cannot matter.

    `scratch` has the labels of what hooks may leave changed. Others may add to it.
    """

    def __init__(
        self,
        survey: Survey,
        recorder: Recorder,
        first: Snapshot,
        scratch: set[str],
        tolerated: set[str],
    ) -> None:
        self.survey, self.recorder, self.first, self.scratch = survey, recorder, first, scratch
        self.tolerated = tolerated
        self.bystanders: dict[str, bool] = {}

    def since(self, snapshot: Snapshot | None = None, detail: Detail = "value") -> dict[str, str]:
        """A digest for each label that matters and is not as in a snapshot, or as at the start."""
        recorder, snapshot = self.recorder, snapshot or self.first
        if not (labels := sorted(n for n in recorder.touched(snapshot) if self.matters(n))):
            return {}
        after, now = self.digests(labels, detail), recorder.last
        try:
            recorder.restore(snapshot)
            before = self.digests(labels, detail)
        finally:
            recorder.restore(now)
        return {label: after[label] for label in labels if after[label] != before[label]}

    def digests(self, labels: Iterable[str], detail: Detail) -> dict[str, str]:
        """A digest of what each label holds now."""
        found = {}
        for label in labels:
            prefix, dot, name = label.rpartition(".")
            scopes = [scope.read() for scope in self.namespaces.get(prefix + dot, ())]
            values = [scope[name] for scope in scopes if name in scope]
            if not values:  # as for the state, or a default
                values = [value for value, at in self.survey.objects.values() if at == label]
            found[label] = digest(self.outliner(detail)(values))
        return found

    def matters(self, label: str) -> bool:
        return not (label in self.tolerated or self.is_idle(label))

    def is_idle(self, label: str) -> bool:
        """Whether changes under a label cannot affect the answer: it is scratch, a counter or log
        that no code reads, or a `cached_property`."""
        if label not in self.bystanders:
            name, classes = label.rpartition(".")[2], self.survey.classes
            self.bystanders[label] = self.is_log(label) or any(is_cached(c, name) for c in classes)
        return (label in self.scratch and label not in self.counted) or self.bystanders[label]

    def is_log(self, label: str) -> bool:
        """Whether hooks only write or add to what is under a label."""
        name = label.rpartition(".")[2]
        return label not in self.survey.aliased and is_only_written(name, self.code)

    def piles_up(self, label: str) -> bool:
        """Whether hooks also look up what they write there, and `retract` has no hand in it."""
        name, undoing = label.rpartition(".")[2], [c for c in self.code if c.co_name == "retract"]
        uses = all_uses(name, self.code)
        return (
            "write" in uses and uses <= {"write", "test", "look up"} and not all_uses(name, undoing)
        )

    def shared(self, last: Snapshot) -> set[str]:
        """The labels outside the problem under which a version may differ from the start."""
        changed = self.survey.shared.intersection(differences(self.first, last))
        return {label for at in changed for label in self.recorder.labels_at(at, self.first, last)}

    def has_drawn(self) -> bool:
        """Whether hooks have drawn random numbers."""
        return bool(self.moved(places.RandomState))

    def has_drifted(self) -> bool:
        """Whether what comes next may come in another order than it would after a replay."""
        moved = self.moved(places.Set) | self.since(detail="order").keys()
        return self.has_drawn() or any(map(self.may_show_order, moved))

    def moved(self, kind: type) -> set[str]:
        """The labels of the places of one kind that are not exactly as at the start."""
        return {
            place.label
            for at in differences(self.first, self.recorder.snapshot())
            if isinstance(place := self.survey.places[at], kind)
            and not (place.holds(self.first[at]) or self.is_idle(place.label))
        }

    def shows_order(self, label: str) -> bool:
        """Whether hooks could depend on the order of a set or dict under a label, or on the blank
        entries of a Counter or defaultdict. This reads no data, so any thread may ask."""
        held = [place for place in self.survey.places if place.label == label]
        objects = sum(at == label for _, at in self.survey.objects.values())
        if label in self.survey.aliased or len(held) != 1 or objects > 1:
            return True
        uses = SEES_KEYS if isinstance(held[0].owner, Counter | defaultdict) else SEES_ORDER
        return not is_never_used_to(uses, label.rpartition(".")[2], self.code)

    def may_show_order(self, label: str) -> bool:
        """Whether it does, or now holds more than plain values, whose uses cannot be told."""
        held = (
            place.contents(place.read()) for place in self.survey.places if place.label == label
        )
        return self.shows_order(label) or not all(is_plain(item) for one in held for item in one)

    def altered(self) -> set[int]:
        """The ids of the surveyed objects that are, or lead to, something that has changed."""
        places, saved, now = self.survey.places, self.survey.saved, self.recorder.snapshot()
        changed = (o for at in differences(saved, now) for o in places[at].altered(saved[at]))
        return self.leading_to(map(id, changed))

    def leading_to(self, keys: Iterable[int], short_of: Iterable[int] = ()) -> set[int]:
        """Some ids, and those of the objects that lead to them."""
        waiting = [*keys]
        found = {*waiting, *short_of}
        for key in waiting:  # which grows
            waiting += (new := self.holders.get(key, set()) - found)
            found |= new
        return {*waiting}

    def outliner(self, detail: Detail) -> Outliner:
        """Objects from before the search go by name, since their fields have their own labels."""

        def name(value: Any) -> str | None:
            if id(value) not in self.survey.objects:
                return None
            is_container = isinstance(value, list | tuple | set | dict | deque | bytearray)
            is_object = hasattr(value, "__dict__") or hasattr(value, "__slots__")
            is_idle = self.is_idle(self.survey.objects[id(value)][1])
            return (
                self.names.get(id(value)) if is_idle or (is_object and not is_container) else None
            )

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
    def counted(self) -> set[str]:
        """The labels of the defaultdicts whose keys code can see. Those that were only asked for
        look like a memo to dives, which never call `solution`."""
        seen, uses = set[str](), dict[str, frozenset[str]]()
        for value, label in self.survey.objects.values():
            if type(value) is defaultdict:  # Only the first under a label is outermost.
                uses[label] = ANY_USE if label in seen else SEES_KEYS
            seen.add(label)
        return {
            label
            for label, showing in uses.items()
            if label in self.survey.aliased
            or showing & all_uses(label.rpartition(".")[2], self.code)
        }

    @cached_property
    def code(self) -> list[CodeType]:
        """All that might read a field, which includes what the user's classes inherit."""
        members = (m for c in self.survey.classes for b in c.__mro__ for m in vars(b).values())
        methods = [member.__code__ for member in members if isinstance(member, FunctionType)]
        return [code for code in {*self.survey.functions, *methods} if code.co_name != "__init__"]

    @cached_property
    def holders(self) -> dict[int, set[int]]:
        """For the id of each object, those of the objects that refer to it."""
        found: dict[int, set[int]] = {}
        owners = [value for value, _ in self.survey.objects.values()]
        owners += [place.owner for place in self.survey.places if type(place) is places.Fields]
        for owner in owners:
            for part in () if isinstance(owner, CODE) else gc.get_referents(owner):
                if type(part) not in ATOMIC and not isinstance(part, CODE):
                    found.setdefault(id(part), set()).add(id(owner))
        return found

    @cached_property
    def namespaces(self) -> dict[str, list[Namespace]]:
        found: dict[str, list[Namespace]] = {}
        for place in self.survey.places:
            if isinstance(place, Namespace):
                found.setdefault(place.label, []).append(place)
        return found
