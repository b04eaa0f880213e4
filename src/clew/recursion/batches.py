"""The items of a generator that has run ahead."""

from __future__ import annotations

from collections.abc import Iterator
from operator import length_hint
from typing import Any

from clew.recursion.changes import Changes
from clew.recursion.images import Image
from clew.recursion.workers import Job, queue_for


class Batch:
    """A context that gives them. The data changes when it ends, to what Python would have then."""

    def __init__(self, image: Image, job: Job, changes: Changes) -> None:
        self.image, self.job, self.changes = image, job, changes

    def __enter__(self) -> Iterator[Any]:
        self.items = iter(self.changes.yielded)
        return self.items

    def __exit__(self, error: type | None, *details: object) -> None:
        job, changes = self.job, self.changes
        if error and self.image.plan.changed_data:  # The loop over it was left at some item.
            taken = len(changes.yielded) - length_hint(self.items)
            queue_for(1).put(again := Job(job.start, job.frames_left, job.arena, taken))
            again.wait(-1)
            changes = Changes(self.image, job.start.format, again.before, again.after)
        changes.apply()
