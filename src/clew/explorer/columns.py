"""A recording in columns of numbers, as the page reads it. Differences compress well."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from clew.explorer.events import Event, Moment, Node
from clew.explorer.film import Table
from clew.explorer.recording import Recording
from clew.explorer.variables import History, Scope, Value

MOST_UNTRIED = 20_000
EVENTS = {event: number for number, event in enumerate(Event)}


class Numbering(dict[Any, int]):
    """Numbers each distinct key, in order of arrival."""

    def __missing__(self, key: Any) -> int:
        return self.setdefault(key, len(self))


def columns(recording: Recording) -> dict[str, Any]:
    steps, texts, menus = recording.steps, recording.texts, Numbering()
    nodes = [*recording.frame_of, *islice(untried(recording), MOST_UNTRIED)]
    number = {node: at for at, node in enumerate(nodes)}
    code, lit = source(recording)
    return {
        "events": [{"name": event.name, **event.value._asdict()} for event in Event],
        "steps": {
            "event": [EVENTS[step.event] for step in steps],
            "node": differences([number[step.node] for step in steps]),
            "line": lit,
            "note": [texts[step.note] for step in steps],
            "frame": differences(recording.frames),
        },
        "nodes": {
            "back": [at - number[node.parent or node] for at, node in enumerate(nodes)],
            "label": [texts[node.label] for node in nodes],
            "state": differences([texts[node.state] for node in nodes]),
            "rank": [node.rank for node in nodes],
            "width": [node.width for node in nodes],
            "menu": [menus[tuple(texts[label] for label in node.menu)] for node in nodes],
            "weight": [node.weight for node in nodes],
        },
        "variables": variables([step.moment for step in steps if step.moment], texts),
        "menus": [*menus],
        "texts": [*texts],
        "code": code,
        "film": recording.film.data(),
        "cut": bool(recording.cut),
        "notices": recording.notices(),
    }


def untried(recording: Recording) -> Iterator[Node]:
    """The choices that were still on offer when the trace ended."""
    tried = {node.parent: node.rank + 1 for node in recording.frame_of}
    for node in recording.steps[-1].node.lineage():
        for rank in range(tried.get(node, 0), node.width):
            yield Node(node, node.menu[rank] if rank < len(node.menu) else "…", rank=rank)


def source(recording: Recording) -> tuple[list[tuple[int, str]], list[int]]:
    """The numbered rows of code, and the row that each step lights, or -1."""
    lines = [step.line for step in recording.steps]
    for code in {id(line.code): line.code for line in lines if line}.values():
        recording.listing.add(code)
    rows = recording.listing.rows()
    row = {place: at for at, place in enumerate(rows)}
    lit = [row.get((line.code.co_filename, line.number), -1) if line else -1 for line in lines]
    return [(number, text) for (_, number), text in rows.items()], lit


def variables(moments: list[Moment], texts: Table) -> dict[str, Any] | None:
    """A scope is the number of its names, and then each one's value: the number of a value that
    never changes, or else -1 less that of a history."""
    if not moments:
        return None
    names, scopes, histories, values, rows = (Numbering() for _ in range(5))
    known: dict[Scope, int] = {}

    def reference(history: History) -> int:
        return values[history.values[0]] if len(history.values) == 1 else ~histories[history]

    def numbered(scope: Scope) -> int:
        if (found := known.get(scope)) is None:
            named, held = zip(*scope, strict=True) if scope else ((), ())
            found = known[scope] = scopes[names[named], *map(reference, held)]
        return found

    def spelled(value: Value) -> list[Any]:
        """Its text, and then the number of its row, or a list of those for a board."""
        if value.rows:
            return [texts[value.text], [rows[row] for row in value.rows]]
        return [texts[value.text], *([] if value.cells is None else [rows[value.cells]])]

    return {
        "time": differences([moment.time for moment in moments]),
        "own": differences([numbered(moment.own) for moment in moments]),
        "shared": differences([numbered(moment.shared) for moment in moments]),
        "names": [*names],
        "starts": [len(scope) for scope in scopes],
        "scopes": [*chain(*scopes)],
        "histories": [[differences(h.times), [values[v] for v in h.values]] for h in histories],
        "values": [*map(spelled, values)],
        "rows": [*rows],
    }


def differences(numbers: list[int]) -> list[int]:
    return [number - before for before, number in zip([0, *numbers], numbers, strict=False)]
