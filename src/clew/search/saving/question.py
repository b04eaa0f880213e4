"""Which problem a checkpoint belongs to, with the data that comes to light as it is searched."""

from __future__ import annotations

from contextlib import suppress

from clew.problem import Problem
from clew.results import InputError
from clew.search.saving import fingerprint as prints
from clew.search.saving.codec import Codec
from clew.search.saving.digests import VARIABLE
from clew.search.saving.inputs import Watch, file_parts
from clew.search.saving.store import Record, Store


class Question:
    """`parts` is the fingerprint to save. No work may be saved before its files are admitted."""

    def __init__(
        self, store: Store, problem: Problem, codec: Codec, saved: Record | None, priced: bool
    ) -> None:
        self.store, self.problem, self.priced = store, problem, priced
        self.watch = Watch(prints.home_of(problem))
        store.callback(self.watch.close)
        present = prints.rules_and_data(problem, codec, priced)
        with store.distrusting():
            self.title = saved["problem"] if saved else type(problem).__name__
            self.parts: prints.Fingerprint = dict(saved["question"]) if saved else present
            if (prints.difference(self.parts, present) or "").startswith(VARIABLE):
                present = self.warmed(present)
            self.compare(present | file_parts(self.parts))
        # What a cache held in an earlier life may have come from a file that no watch has seen.
        self.unchecked = caches(self.parts).keys() - present.keys()
        self.parts |= caches(present)

    def afresh(self) -> prints.Fingerprint:
        return prints.rules_and_data(self.problem, Codec(), self.priced)

    def warmed(self, cold: prints.Fingerprint) -> prints.Fingerprint:
        """A memo that was already full when the run began shows itself only now, by filling."""
        with suppress(Exception):  # the search itself raises it
            prints.behavior(self.problem, Codec(), priced=self.priced)
        warm = self.afresh()
        if not self.watch.parts:  # or else it may be data that has just been loaded
            changed = {name for name in cold if cold[name] != warm.get(name)}
            self.parts = {name: self.parts[name] for name in self.parts if name not in changed}
        return warm

    def compare(self, present: prints.Fingerprint) -> None:
        if part := prints.difference(self.parts, present):
            raise self.mismatch(part)

    def mismatch(self, part: str) -> InputError:
        what = "tree of choices" if part.startswith("path") or part == prints.STATES else part
        what = what.partition(" at ")[0] if what.startswith(prints.CACHE) else what
        return self.store.refusal(f"belongs to another problem ({self.title}): its {what} differs")

    def drop_what_searching_changes(self) -> None:
        """A part that a few dives have changed leads to a memo or a counter, and proves nothing."""
        after = self.afresh()
        self.parts = {name: part for name, part in self.parts.items() if after.get(name) == part}

    def admit(self, files: prints.Fingerprint) -> None:
        if files.keys() - self.parts.keys() and self.unchecked:
            present = caches(self.afresh())
            self.compare({name: present[name] for name in self.unchecked & present.keys()})
            self.unchecked -= present.keys()
            for name in sorted(self.unchecked)[:1]:
                raise self.store.refusal(
                    f"was begun after the {name.partition(' at ')[0]} had been filled, and hooks "
                    "now read a file that it cannot check: fill that cache first, as before"
                )
        if not files.items() <= self.parts.items():
            self.compare(files)
            self.parts = self.parts | files


def caches(parts: prints.Fingerprint) -> prints.Fingerprint:
    return {name: part for name, part in parts.items() if name.startswith(prints.CACHE)}
