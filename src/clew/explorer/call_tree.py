"""Makes one tree, and its recording, of the calls that were followed."""

from collections.abc import Container, Iterator
from dataclasses import replace
from types import CodeType
from typing import cast

from clew.explorer.calls import Calls
from clew.explorer.events import Event, Moment, Node, Step
from clew.explorer.labels import CallNode, in_full, label_all, repeats
from clew.explorer.listing import Line, lines_of
from clew.explorer.recording import Recording
from clew.explorer.words import brief


def call_tree(
    calls: Calls, wanted: Container[CodeType] | None = None, program: str = "the program"
) -> tuple[str, Recording] | None:
    """The title and recording of the wanted functions' calls, or None if there were none.

    Several outermost calls become the children of a root that stands for the program.
    """
    nodes = rebuilt(calls, wanted)
    if not nodes:
        return None
    label_all(nodes.values())
    again = repeats(nodes.values())
    recording = Recording(calls.limits, calls.film)
    roots = [node for node in nodes.values() if not node.parent]
    if len(roots) > 1:
        root = Node(None, program)
        for node in roots:
            node.parent = root
        recording.keep(Step(Event.RUN, root, None, moment=Moment(0, (), (), 0)))
    recording.cut, counted = calls.cut, len(recording.steps)
    for event, old, line, note, _, moment in with_origins(calls.steps, nodes):
        if node := nodes.get(old):  # type: ignore[assignment]
            if event in (Event.CALL, Event.RESUME) and old.parent not in nodes:
                line = Line(node.code, node.code.co_firstlineno)  # its caller is not shown
            if event is Event.CALL and node in again:
                event, note = Event.REPEAT, again[node]
            if event is not Event.LINE and (counted := counted + 1) > calls.limits.max_steps:
                recording.cut = calls.limits.passed(counted, 0, 0)
                break
            recording.keep(Step(event, node, line, note, None, moment))
    recording.remarks += remarks(calls)
    return in_full(roots[0]) if len(roots) == 1 else program, recording


def rebuilt(calls: Calls, wanted: Container[CodeType] | None) -> dict[Node | None, CallNode]:
    """A copy of each wanted node, below the nearest of its callers that is also wanted."""
    nodes: dict[Node | None, CallNode] = {}
    for old in dict.fromkeys(cast(CallNode, step.node) for step in calls.steps):
        if wanted is None or old.code in wanted:
            caller = old.parent
            while caller and caller not in nodes:
                caller = caller.parent
            nodes[old] = replace(old, parent=nodes.get(caller))
    return nodes


def with_origins(steps: list[Step], kept: Container[Node | None]) -> Iterator[Step]:
    """An error from a helper that is dropped lights the helper's line, in the call that met it."""
    origin = None
    for step in steps:
        if origin and step.event is Event.RAISE:
            step = step._replace(line=origin)
        origin = step.line if step.event is Event.RAISE and step.node not in kept else None
        yield step


def remarks(calls: Calls) -> list[str]:
    found = []
    if not calls.has_lines():
        found.append("In the later part of this trace, only lines that call or return are steps.")
    if error := calls.picture_error:
        place = "".join(f" at line {line.number}" for line in [*lines_of(error.__traceback__)][-1:])
        found.append(
            f"The picture, and not the function, raised an error{place}: {brief(error, 400)}"
        )
    return found
