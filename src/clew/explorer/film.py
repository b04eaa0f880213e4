"""Keeps the pictures of a trace."""

from collections.abc import Hashable
from typing import Any

from clew.scene import Scene, one_line, paint
from clew.scene.marks import Mark
from clew.scene.svg import draw


class Table(dict[Any, int]):
    """Numbers each distinct value, in order of arrival."""

    characters = 0

    def __missing__(self, value: Hashable) -> int:
        self.characters += len(str(value))
        return self.setdefault(value, len(self))


class Film:
    """A trace's pictures, stored as differences.

    Each frame is an earlier frame, its base, with some marks toggled. Frame 0 is blank.
    """

    def __init__(self) -> None:
        self.marks, self.changes = Table(), Table({(): 0})
        self.bases = [0]
        self.toggles: list[tuple[Mark, ...]] = [()]
        self.change = [0]  # of each frame
        self.at, self.shown = 0, set[Mark]()

    def seek(self, frame: int) -> None:
        """Make `shown` the marks of a frame."""
        here, self.at = self.at, frame
        while here != frame:  # the two meet at their last common base
            here, frame = max(here, frame), min(here, frame)
            self.shown.symmetric_difference_update(self.toggles[here])
            here = self.bases[here]

    def add(self, scene: Scene, base: int) -> int:
        """Store a scene as its difference from an earlier frame, and return its number."""
        box, marks = draw(scene)
        marks.append(Mark(0, "box", "{:g} {:g} {:g} {:g}".format(*box)))
        if scene.caption:
            marks.append(Mark(0, "caption", "", one_line(scene.caption)))
        return self.add_marks(set(marks), base)

    def add_excuse(self, text: str) -> int:
        """Store a frame that has only words, in place of a picture."""
        return self.add_marks({Mark(0, "caption", "", text)}, 0)

    def add_marks(self, wanted: set[Mark], base: int) -> int:
        self.seek(base)
        toggled = tuple(sorted(wanted ^ self.shown))
        self.change.append(self.changes[tuple(map(self.marks.__getitem__, toggled))])
        self.bases.append(base)
        self.toggles.append(toggled)
        self.at, self.shown = len(self.bases) - 1, wanted
        return self.at

    def data(self) -> dict[str, Any]:
        names = {mark.paint for mark in self.marks} - {"box", "caption"}
        return {
            "marks": [*self.marks],
            "paints": {n: [paint.attributes(n), paint.attributes(n, True)] for n in sorted(names)},
            "changes": [*self.changes],
            "change": self.change,
            "back": [frame - base for frame, base in enumerate(self.bases)],
        }
