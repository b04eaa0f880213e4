"""Lends a problem to a search, and gives it back as it was.

No copy of a problem can be trusted to mean the same: it loses its aliases, its identities and the
order of its sets. So hooks run on the user's own objects. Each walker has a *version* of their
contents, which is written into them while it runs, and the caller's version is called `home`.
"""

from __future__ import annotations

import copy
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import Any, Protocol, Self

from clew.engine.data import places
from clew.engine.data.changes import Changes
from clew.engine.data.snapshots import Recorder, Snapshot, differences
from clew.engine.data.survey import Survey
from clew.engine.data.turns import TurnTaker
from clew.engine.shielding import unshielded
from clew.problem import Problem, State, Wrapper

AWAY: set[Workspace] = set()  # that have data to give back, and so must stay alive


class Undoable(Protocol):
    """A walker that can undo its path and redo it."""

    def states(self) -> list[State]: ...

    def back_out(self) -> None: ...

    def come_back(self) -> None: ...


class Version(AbstractContextManager["Version"]):
    """One walker's contents for the problem's objects, which `with` writes into them.

    Hooks may be called inside `with version:`. It begins as `start` left the data.

    Where the survey is not complete, its `walker` retracts while another version is shown.
    """

    def __init__(self, space: Workspace, saved: Snapshot | None = None) -> None:
        self.space, self.saved = space, saved
        self.walker: Undoable | None = None
        self.walked = 0.0  # the nodes that hooks have seen just once, or NaN after a replay
        self.retracted: Snapshot = []  # the data when that had backed out
        self.made: list[tuple[places.Place, Any]] = []  # by hooks on its path, with the contents

    def __enter__(self) -> Self:
        self.space.enter(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.space.exit()


class Workspace(TurnTaker, AbstractContextManager["Workspace"]):
    """Switches a problem's objects between versions, and in the end restores the caller's.

    `start` is called once, unless `started` has the state that it gave in another process.
    """

    def __init__(self, problem: Problem, started: tuple[State, ...] = ()) -> None:
        super().__init__()
        while isinstance(problem, Wrapper):
            problem = problem.inner
        self.problem, self.started = problem, started
        self.scratch: set[str] = set()  # labels of what hooks may leave changed
        self.unsteady: set[str] = set()  # of what else dives have left changed, to no effect
        self.tolerated: set[str] = set()  # of what a saved run resets, though hooks do not
        self.outgrown: set[Any] = set()  # the lines where compiled code has lost a bet on keys
        self.main: Version | None = None  # whose counters and memos the caller gets to see
        self.leftover: set[str] = set()  # of what a walker has found changed, back at the start
        self.touched: set[str] = set()  # of the shared data that hooks have changed
        self.home = Version(self)
        self.shown: Version | None = self.home  # None while the places are being written
        self.entered: list[Version] = []
        self.first: Snapshot = []  # as `start` left the data
        self.begun = self.closed = False
        self.register()

    def look_over(self) -> None:
        self.survey, self.recorder = Survey(unshielded(self.problem)), Recorder()
        self.recorder.add(self.survey.places, self.survey.saved)
        self.original = self.recorder.last

    def overlaps(self, other: Self) -> bool:
        return self.survey.overlaps(other.survey)

    def root(self, hooks: Problem) -> State:
        """The start, as a problem or its wrappers see it."""
        return hooks.wrap(self.root(hooks.inner)) if isinstance(hooks, Wrapper) else self.started[0]

    @cached_property
    def changes(self) -> Changes:
        """For comparing the version that is shown with the start."""
        if not self.begun:
            with Version(self):
                pass
        return Changes(self.survey, self.recorder, self.first, self.scratch, self.tolerated)

    def excuse(self, scratch: Iterable[str], tolerated: Iterable[str] | None) -> None:
        """Take note of what another workspace of the same search knows."""
        self.scratch.update(scratch)
        self.tolerated.update(tolerated or ())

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
                self.end_turn()

    def offer_turn(self) -> None:
        """Let a rival that is waiting run, in the middle of a long stay."""
        if self.is_awaited() and len(self.entered) == 1:
            [version] = self.entered
            self.exit()
            self.enter(version)

    def make_way(self) -> None:
        self.show(self.home)

    def give_back(self) -> None:
        """Show the caller's data until hooks next run."""
        with self.home:
            pass

    def adopt(self) -> None:
        """Go on in a forked process, where no other thread or search does."""
        TurnTaker.__init__(self)
        self.entered = []

    def show(self, version: Version) -> None:
        """Save the version that the objects hold, and write another into them."""
        if version is self.shown:
            return
        old, recorder, unseen = self.shown, self.recorder, not self.survey.complete
        now = recorder.snapshot()
        if old:
            old.saved = now
            if self.begun and old is not self.home:
                self.touched |= self.changes.shared(now)
        self.shown = None
        AWAY.add(self)
        if old and old.walker and (unseen or self.closed) and old.walker.states():
            self.back_out(old, old.walker)
        # A shared random generator must not repeat itself to the caller or the next search.
        running_on = self.survey.shared_random if self.home in (old, version) else ()
        if not self.begun and version is not self.home:
            self.begin()
        if version.walker and version.retracted:
            recorder.restore(version.retracted, running_on)
            version.retracted = []
            version.walker.come_back()
            recorder.snapshot()
            for place, saved in version.made:
                place.write(saved)
        recorder.restore(version.saved or self.first, running_on)
        self.shown = version
        if version is self.home:
            AWAY.discard(self)

    def back_out(self, version: Version, walker: Undoable) -> None:
        """Have the hooks undo what no snapshot holds. They also change what they have made."""
        if not self.closed:
            survey = self.survey.extension()
            survey.add_new(self.survey.places, self.first, self.recorder.last, walker.states())
            version.made = [*zip(survey.places, survey.saved, strict=True)]
        with suppress(Exception):  # A hook that failed may have left the data in any state.
            walker.back_out()
        version.retracted = self.recorder.snapshot()

    def begin(self) -> None:
        """Call `start`, and take in whatever it has made."""
        survey, recorder, known = self.survey, self.recorder, len(self.original)
        recorder.restore(self.original, survey.shared_random)
        try:
            self.started = self.started or (self.problem.start(),)
        except Exception as error:
            error.add_note("clew: raised on the path ()")
            raise
        survey.add_new(recorder.places, self.original, recorder.snapshot(), self.started)
        recorder.add(survey.places[known:], survey.saved[known:])
        self.first, self.begun = recorder.last, True
        self.home.saved = (self.home.saved or []) + self.first[known:]

    def rewind(self) -> None:
        """Put the version that is shown back to the start, but for its memos and counters."""
        recorder = self.recorder
        recorder.restore(recorder.blend(self.first, recorder.snapshot(), self.changes.is_idle))

    def __exit__(self, *_: object) -> None:
        """Give the caller's data back for good."""
        if not self.closed:
            self.closed = True
            with self.home:
                if self.begun:
                    self.publish((self.main and self.main.saved) or self.first)
            self.unregister()

    def miscounted(self, nodes: int) -> set[str]:
        """After a search of so many nodes, the globals in which hooks have kept figures that are
        not those of the plain walk. One that they also read has been put back as it was."""
        is_plain_walk = self.main and self.main.walked == nodes
        return {
            label
            for label in self.touched
            if (label in self.leftover and self.changes.piles_up(label))
            or (not is_plain_walk and self.changes.is_log(label))
        }

    def publish(self, last: Snapshot) -> None:
        """Leave the caller the globals that `start` assigned, and shared counters and memos."""
        survey, original = self.survey, self.original
        final = original + self.first[len(original) :]
        for at in differences(original, self.first):
            if isinstance(survey.places[at], places.Global):
                final[at] = self.first[at]
        final = self.recorder.blend(final, last, self.changes.is_idle)
        for at in differences(original, final):
            place = survey.places[at]
            # Unless the caller has changed it meanwhile.
            if at in survey.shared - survey.shared_random and place.holds(original[at]):
                place.write(final[at])


def rewrapped(problem: Problem) -> Problem:
    """The same problem in new wrappers, which hold one walker's own notes."""
    if not isinstance(problem, Wrapper):
        return problem
    twin = copy.copy(problem)
    twin.inner = rewrapped(problem.inner)
    return twin
