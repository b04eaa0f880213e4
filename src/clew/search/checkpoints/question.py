"""Which problem a checkpoint belongs to, with the data that comes to light as it is searched."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import suppress

from clew.engine.shielding import offers, shielded
from clew.engine.variants import stopping
from clew.problem import Portfolio, Problem, trusted
from clew.results import InputError
from clew.search.checkpoints import fingerprint as prints
from clew.search.checkpoints.codec import Codec
from clew.search.checkpoints.digests import VARIABLE
from clew.search.checkpoints.inputs import FILE, SETTING, Watch, file_parts
from clew.search.checkpoints.parts import CACHE, FORMAT, LIBRARY, ORDER
from clew.search.checkpoints.rehearsal import rehearse
from clew.search.checkpoints.store import Record, Store
from clew.search.checkpoints.versions import is_versioned


class Question:
    """Refuses a checkpoint that was begun for another problem.

    `parts` is the fingerprint to save. No work may be saved before its files are admitted.
    """

    def __init__(
        self,
        store: Store,
        problem: Problem,
        codec: Codec,
        saved: Record | None,
        priced: bool,
        key: object,
    ) -> None:
        self.store, self.problem, self.codec, self.priced = store, problem, codec, priced
        self.key = key  # of a tally
        self.release = saved.get("clew") if saved else release()  # that last saved the file
        self.watch = Watch(prints.home_of(problem))
        store.callback(self.watch.close)
        with store.distrusting():
            self.title = saved["problem"] if saved else type(problem).__name__
            self.parts: prints.Fingerprint = dict(saved["question"]) if saved else {}
        self.old = bool(saved) and FORMAT not in self.parts
        found = prints.parts_of(problem, codec, priced, self.old, key)
        present = found.parts
        if not saved:
            found.warn_if_unstable()
            self.parts = found.with_orders()
        with store.distrusting():
            if (prints.difference(self.parts, present) or "").startswith(VARIABLE):
                present = self.warmed(present)
            self.compare(present | file_parts(self.parts))
        # What a cache held in an earlier life may have come from a file that no watch has seen.
        self.unchecked = caches(self.parts).keys() - present.keys()
        self.parts |= caches(present)
        if saved and self.old:
            self.upgrade(saved)

    def afresh(self) -> prints.Fingerprint:
        return prints.parts_of(self.problem, Codec(), self.priced, self.old, self.key).parts

    def upgrade(self, saved: Record) -> None:
        """Hold a file of format 1 to today's digests from now on, or else keep it resuming."""
        with self.store.distrusting():
            answer = Codec().decode(saved["answer"])
            finished = answer is not None
            # Of a user's formulation, too, the file has only the old digests.
            ruled = any("`start`" in entry["fingerprint"] for entry in saved["searches"])
        try:
            found = prints.parts_of(self.problem, Codec(), self.priced)
        except InputError:
            if finished:
                raise
            return
        if finished and (unseen := found.unseen_by_format_1() or (ruled and "formulation")):
            warnings.warn(
                f"{self.store.name} was finished by a release that could not check the {unseen} "
                f"of {self.title}, so it is searched again"
                + f". Its count was {answer}"
                * (not self.priced),
                stacklevel=1,
            )
            saved |= {"superseded": saved.copy(), "searches": [], "answer": None}
            self.parts, self.unchecked = {}, set()
            found.warn_if_unstable()
        elif finished or self.unchecked or found.instability():
            return
        inputs = {n: part for n, part in self.parts.items() if n.startswith((FILE, SETTING))}
        self.old, self.parts = False, found.with_orders()
        with suppress(Exception):  # the search itself raises it
            prints.behavior(self.problem, Codec(), priced=self.priced)
        self.drop_what_searching_changes()
        self.parts |= inputs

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
        what = what.partition(" at ")[0] if what.startswith(CACHE) else what
        reason = f"belongs to another problem ({self.title}): its {what} differs"
        saved = self.parts.get(part, {})
        if part.startswith(LIBRARY):
            reason = f"was begun with {saved['data']}: install that version to resume it"
        elif ORDER in saved:
            reason += f". If it takes its order from a set, give it this order: {saved[ORDER]}"
        return self.store.refusal(reason)

    def drop_what_searching_changes(self) -> None:
        """A part that a few dives have changed leads to a memo or a counter, and proves nothing."""
        after = self.afresh()
        kept = {name: part for name, part in self.parts.items() if name in after}
        self.parts = {n: part for n, part in kept.items() if after[n].items() <= part.items()}

    def admit(self, files: prints.Fingerprint | None = None) -> None:
        """Add the inputs that hooks have read, here by default. Raise if one is not as saved."""
        files = files or self.watch.parts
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

    def identify(self, problem: Problem) -> prints.Fingerprint:
        """The fingerprint of a formulation to search. Raises if no later run could resume it."""
        if not (is_versioned(self.problem) or trusted(problem)):
            rehearse(stopping(problem))
        return prints.of_formulation(self.problem, problem, self.codec, self.priced, saved=None)

    def difference(self, entry: Record, problem: Problem) -> str | None:
        """The first part in which a formulation is not that of a saved search."""
        with self.store.distrusting():
            saved = dict(entry["fingerprint"])
            if not (entry["merging"] or entry.get("visited")):
                saved.pop(prints.STATES, None)
            merged = entry["merging"] or entry["walker"] == "merged"
            if not merged or saved.get(prints.MERGE) != {"data": "promised"}:
                saved.pop(prints.MERGE, None)
        present = prints.of_formulation(self.problem, problem, self.codec, self.priced, saved)
        return prints.difference(saved, present)

    def recognize(self, entry: Record, asked: Problem, usual: Problem) -> Problem:
        """The formulation that a saved search was begun in. Raises if there is none."""
        with self.store.distrusting():
            name, part = entry["formulation"], None
        for problem in map(shielded, formulations(asked, usual)):
            if type(problem).__name__ == name:
                if not (differs := self.difference(entry, problem)):
                    return problem
                part = part or differs
        if is_versioned(self.problem) and self.release != release():
            raise self.store.refusal(
                f"was begun as a {name}, which this release searches in another way: "
                f"finish it with clew {self.release}"
            )
        raise self.mismatch(part or "formulation")


def formulations(asked: Problem, usual: Problem) -> Iterator[Problem]:
    """Today's first. One that a release replaces stays on the ladder, for the runs begun in it."""
    yield usual
    yield asked
    if isinstance(asked, Portfolio) and offers(asked, "methods", priced=False):
        yield from (row.make(asked) for row in asked.methods() if row.fits(asked))
    elif offers(asked, "ladder", priced=False):
        with suppress(InputError):
            yield from asked.ladder().values()


def release() -> str:
    from importlib.metadata import PackageNotFoundError, version

    with suppress(PackageNotFoundError):
        return version("clew")
    return "unknown"


def caches(parts: prints.Fingerprint) -> prints.Fingerprint:
    return {name: part for name, part in parts.items() if name.startswith(CACHE)}
