"""The vocabulary of a trace: nodes, the events that happen to them, and the words for each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from clew.explorer.listing import Line
from clew.explorer.variables import Scope
from clew.scene import Scene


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
    ENDING = Meaning("Go no further. {note}", "dead")
    FAIL = Meaning("The hook {note}.", "dead")
    END = Meaning("{note}")
    RUN = Meaning("Run {choice}.")
    CALL = Meaning("Call {choice}.", nodes=1)
    REPEAT = Meaning("Call {choice} again, with the same arguments{note}.", nodes=1)
    LINE = Meaning("In {choice}, line {note} is next.")
    RETURN = Meaning("{choice} returns {note}.")
    RAISE = Meaning("{choice} raises {note}.", "dead")
    YIELD = Meaning("{choice} yields {note}.")
    RESUME = Meaning("{choice} goes on from its last yield.")
    CLOSE = Meaning("{choice} is closed before its end.")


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


class Moment(NamedTuple):
    """The data of a function at one step."""

    time: int  # at which to read the histories
    own: Scope  # its arguments and locals
    shared: Scope  # its closure, global and `self` variables
    frame: int  # its picture, in the film


class Step(NamedTuple):
    """One event at one node, with what a viewer needs to show it."""

    event: Event
    node: Node
    line: Line | None
    note: str = ""
    # None if the picture is the one that the node shown had already.
    scene: Scene | None = None
    moment: Moment | None = None

    @property
    def shown(self) -> Node:
        """The node whose position is on the board after this step."""
        return self.node.parent if self.event is Event.BACK and self.node.parent else self.node

    def stack(self) -> list[Node]:
        """The frames after this step, outermost first. A pruned choice never gets one."""
        return self.shown.lineage()[: -1 if self.event.value.kind == "pruned" else None]

    def sentence(self) -> str:
        return self.event.value.sentence.format(choice=self.node.label, note=self.note)


Viewer = Callable[[Step], None]
