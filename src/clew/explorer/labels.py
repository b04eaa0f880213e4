"""Names each call by the arguments that tell it from the others, and finds repeated calls."""

import inspect
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import NamedTuple

from clew.bytecode import parameter_names
from clew.explorer.events import Node
from clew.explorer.variables import History, Scope, Value, is_hashable
from clew.explorer.words import shorten

LONGEST_LABEL, LONGEST_TITLE = 48, 100  # characters for all the arguments
SHORTEST_ARGUMENT = 12


class Argument(NamedTuple):
    """An argument, as it was at the call."""

    history: History
    value: Value
    key: Hashable  # equal only for equal arguments; None where that cannot be told


@dataclass(slots=True, eq=False, kw_only=True)
class CallNode(Node):
    """A call of a function."""

    code: CodeType
    arguments: dict[str, Argument] = field(default_factory=dict)
    shared: dict[str, Value] = field(default_factory=dict)  # at the call


def arguments_of(frame: FrameType, scope: Scope) -> dict[str, Argument]:
    arguments = {}
    for name, history in scope[: len(parameter_names(frame.f_code))]:
        value = history.values[-1]
        thing = frame.f_locals[name]
        is_owner = name == "self" and inspect.getattr_static(thing, "__hash__") is object.__hash__
        key = thing if is_owner else value.key or key_of(thing, value)  # its fields are shared data
        arguments[name] = Argument(history, value, key)
    return arguments


def key_of(thing: object, value: Value) -> Hashable:
    """For what is not built-in data: the object if it hashes, or the whole text of a `Counter`."""
    if is_hashable(thing):
        return thing, value
    return value if type(thing).__module__ == "collections" and "…" not in value.text else None


def label_all(nodes: Iterable[CallNode]) -> None:
    by_function = defaultdict(list)
    for node in nodes:
        by_function[node.code].append(node)
    for calls in by_function.values():
        names = telling(calls)
        for node in calls:
            if names:
                node.label = spelled(node, names, LONGEST_LABEL)
            else:
                node.label = f"{node.code.co_name}({shared_cell(node)})"


def telling(calls: list[CallNode]) -> list[str]:
    """The arguments that differ. One that is changed in place counts only if no other does."""
    names = [*calls[0].arguments]
    differ = [name for name in names if len({call.arguments[name].value for call in calls}) > 1]
    inner = [(call, call.parent) for call in calls if isinstance(call.parent, CallNode)]

    def is_changed_in_place(name: str) -> bool:
        return any(
            len((history := call.arguments[name].history).values) > 1
            and any(history is argument.history for argument in caller.arguments.values())
            for call, caller in inner
        )

    if found := [name for name in differ if not is_changed_in_place(name)]:
        return found
    return [name for name in differ if name != "self"][:1] or [n for n in names if n != "self"]


def spelled(node: CallNode, names: list[str], room: int) -> str:
    """The call as it could be written, or with each name if their places would not tell."""
    given = [name for name in node.arguments if name != "self" or names == ["self"]]
    names = [name for name in names if name in given] if names == [*node.arguments] else names
    each = max(SHORTEST_ARGUMENT, room // max(len(names), 1))
    values = {name: node.arguments[name].value for name in names}
    texts = [elided(value.text, each) for value in values.values()]
    if names != given or len(node.arguments) > node.code.co_argcount:
        texts = [f"{name}={text}" for name, text in zip(names, texts, strict=True)]
    for at, (name, value) in enumerate(values.items()):
        if room == LONGEST_LABEL:
            texts[at] = new_cell(node, name) or texts[at]
        elif value.rows and len(value.text) > each:  # a scrap of a board says less than its name
            texts[at] = name
    return f"{node.code.co_name}({', '.join(texts)})"


def new_cell(node: CallNode, name: str) -> str:
    """A board is too long for a label, but the one cell in which the caller's differs is not."""
    if not (isinstance(caller := node.parent, CallNode) and name in caller.arguments):
        return ""
    return one_change(name, node.arguments[name].value, caller.arguments[name].value)


def shared_cell(node: CallNode) -> str:
    """For a call with no arguments: the cell of a shared board that its caller has changed."""
    before = node.parent.shared if isinstance(node.parent, CallNode) else {}
    cells = (one_change(name, now, before.get(name, now)) for name, now in node.shared.items())
    return next(filter(None, cells), "")


def one_change(name: str, value: Value, earlier: Value) -> str:
    now, before = value.rows or (), earlier.rows or ()
    if [*map(len, now)] != [*map(len, before)]:
        return ""
    changed = [
        f"{name}[{r}][{c}]={cell}"
        for r, row in enumerate(now)
        if row != before[r]
        for c, cell in enumerate(row)
        if cell != before[r][c]
    ]
    return changed[0] if len(changed) == 1 else ""


def elided(text: str, length: int) -> str:
    """A path grows at its end, so a long text loses its middle."""
    tail = length // 2
    return text if len(text) <= length else f"{text[: length - 1 - tail]}…{text[-tail:]}"


def in_full(node: CallNode) -> str:
    names = [name for name in node.arguments if name != "self"]
    return shorten(spelled(node, names, LONGEST_TITLE), LONGEST_TITLE)


def repeats(nodes: Iterable[CallNode]) -> dict[CallNode, str]:
    """The calls whose arguments an earlier one had, each with a remark on the other data."""
    latest: dict[Hashable, CallNode] = {}
    found = {}
    for node in nodes:
        keys = [argument.key for argument in node.arguments.values()]
        if keys and all(key is not None for key in keys):
            if twin := latest.get(call := (node.code, *keys)):
                changed = [n for n, value in node.shared.items() if twin.shared.get(n) is not value]
                if not changed:
                    found[node] = ""
                elif [*node.arguments] != ["self"]:  # or else the fields are what it is given
                    found[node] = f", but after a change to {', '.join(changed[:3])}"
            latest[call] = node
    return found
