"""The vocabulary of a trace: nodes, the events that happen to them, and the words for each."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from clew.scene import Scene, one_line


class Meaning(NamedTuple):
    """How an event is put in words, and what it adds to the counts."""

    sentence: str
    kind: str | None = None  # what it shows its node to be
    tests: int = 0
    nodes: int = 0


class Event(Enum):
    """The things that can happen in a search or a traced function."""

    START = Meaning("Start, with no choice made.", nodes=1)
    ENTER = Meaning("Choose {choice}, and search on from there.", tests=1, nodes=1)
    REJECT = Meaning("Try {choice}: it is not allowed, so prune it.", "pruned", tests=1)
    SOLUTION = Meaning("A solution: {note}", "solution")
    DEAD_END = Meaning("A dead end: no choice leads on from here.", "dead")
    SEEN = Meaning("Try {choice}: the search has been there before.", "pruned", tests=1, nodes=1)
    BOUND = Meaning("Give up here: all below costs at least {note}, which is no better.", "dead")
    COSTLY = Meaning("This is complete, but its cost of {note} is no better.", "dead")
    BACK = Meaning("Take back {choice}, and {note}.")
    QUEUE = Meaning("Try {choice}: it is new, so it joins the queue.", tests=1, nodes=1)
    END = Meaning("{note}")
    CALL = Meaning("Call {choice}.", nodes=1)
    RETURN = Meaning("{choice} returns {note}.")
    RAISE = Meaning("{choice} raises {note}.", "dead")
    YIELD = Meaning("{choice} yields {note}.")
    RESUME = Meaning("{choice} goes on from its last yield.")


LEAVING = Event.BACK, Event.RETURN, Event.RAISE, Event.YIELD  # these pop their node's frame


@dataclass(slots=True, eq=False)
class Node:
    """A choice that was tried, or a call that was made."""

    parent: Node | None
    label: str
    state: str = ""
    rank: int = 0  # among its parent's choices
    menu: tuple[str, ...] = ()  # the labels of its first choices
    width: int = 0  # how many choices it has in all
    weight: int = 1

    def lineage(self) -> list[Node]:
        """The nodes from the root to here."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]


class Step(NamedTuple):
    """One event at one node, with what a viewer needs to show it."""

    event: Event
    node: Node
    line: int  # of the code, from 0; -1 for none
    note: str = ""
    # None if the picture is the one that the node shown had already.
    scene: Scene | None = None

    @property
    def shown(self) -> Node:
        """The node whose position is on the board after this step."""
        return self.node.parent if self.event in LEAVING and self.node.parent else self.node

    def stack(self) -> list[Node]:
        """The frames after this step, outermost first. A pruned choice never gets one."""
        return self.shown.lineage()[: -1 if self.event.value.kind == "pruned" else None]

    def sentence(self) -> str:
        return self.event.value.sentence.format(choice=self.node.label, note=self.note)


Viewer = Callable[[Step], None]


def describe(solution: object) -> str:
    """As `print` would show it if its class has a say in that, and on one line."""
    if any("__str__" in vars(kind) for kind in type(solution).__mro__[:-1]):
        return shorten(" ".join(str(solution).split()), 120)
    return brief(solution)


class Brief(reprlib.Repr):
    """A `repr` that cuts long values short."""

    def __init__(self) -> None:
        super().__init__()
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdeque = 20
        self.maxdict, self.maxlevel, self.maxstring, self.maxother = 12, 3, 80, 160

    def repr_int(self, x: int, level: int) -> str:
        bits = x.bit_length()  # Python refuses to print the longest
        return super().repr_int(x, level) if bits < 4096 else f"<{bits} bits>"


BRIEF = Brief()


def brief(value: object) -> str:
    """A value on one short line, as it is now."""
    return shorten(BRIEF.repr(value), 160)


def shorten(text: str, length: int) -> str:
    text = one_line(text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
