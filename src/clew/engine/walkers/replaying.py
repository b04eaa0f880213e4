"""Hands a node to another walker, where hooks are not proved to depend on the path alone.

A choice that is more than its value goes by its rank. A witness describes the states on the path
and the data that has changed, so that a replay which reaches another node is never searched.
"""

from __future__ import annotations

from collections.abc import Iterator
from types import GeneratorType
from typing import Any

from clew.engine.data.outlines import digest, is_plain
from clew.engine.data.survey import STATE
from clew.engine.data.workspace import Workspace
from clew.engine.task import Mismatch, Rank, Task, Witness, describe, is_same_choice, surely_equal
from clew.problem import Choice, Path, State

Frame = tuple[State, Iterator[Choice], Choice]  # with the untried choices, and the one taken
MOST_DEPTHS = 64  # of a deep path, that are checked
ORDER = "the order of a dict"


class Menu(list[Choice]):
    """Some of a node's choices, which stand at `positions` among all that it `offered`."""

    offered: list[Choice]
    positions: list[int]

    @classmethod
    def of(cls, offered: list[Choice], tokens: list[Choice], proved: bool) -> Menu:
        """The choices that a task's tokens stand for. Raises `LookupError` for one that is gone."""
        menu = cls(tokens)
        menu.offered, menu.positions = offered, []
        if proved and not any(type(token) is Rank for token in tokens):
            return menu
        plain = {choice: at for at, choice in enumerate(offered) if is_plain(choice)}
        for token in tokens:
            if type(token) is Rank:
                found = [token.position] * (token.position < len(offered))
            elif is_plain(token):
                found = [plain[token]]
            else:  # from compiled code: the object itself, or a copy of one that never changes
                found = [at for at, one in enumerate(offered) if is_same_choice(one, token)]
                found = found or [at for at, one in enumerate(offered) if surely_equal(one, token)]
            if len(found) != 1:
                raise LookupError(token)
            menu.positions += found
        menu[:] = [offered[at] for at in menu.positions]
        return menu


def whereabouts(untried: Iterator[Choice]) -> tuple[list[Choice], int]:
    """The list behind an iterator, and the index of its next item."""
    reduced: Any = untried.__reduce__()
    _, (choices,), *index = reduced
    return choices, index[0] if index else 0


def remaining(untried: Iterator[Choice]) -> list[Choice]:
    choices, index = whereabouts(untried)
    return [*choices[index:]]


def put_back(choice: Choice, untried: Any) -> Iterator[Choice]:
    if type(untried) is GeneratorType:
        return iter([choice, *untried])
    untried.__setstate__(whereabouts(untried)[1] - 1)
    return untried  # type: ignore[no-any-return]


def token(choices: list[Choice], index: int, menu: str = "") -> Choice:
    if is_plain(choices[index]):
        return choices[index]
    return Rank(choices.positions[index] if isinstance(choices, Menu) else index, menu)


def route(frames: list[Frame]) -> Path:
    """The tokens of the choices that were taken."""
    path = []
    for _, untried, choice in frames:
        choices, index = ([choice], 1) if is_plain(choice) else whereabouts(untried)
        path.append(token(choices, index - 1))
    return tuple(path)


def attested(space: Workspace, frames: list[Frame], ordered: bool = False) -> Task:
    """The task for a walker's frames, the last of which has no choice taken from it."""
    task = Task([], {}, witness(space, [state for state, _, _ in frames], ordered))
    for depth, (_, untried, choice) in enumerate(frames):
        taken = int(depth < len(frames) - 1)
        choices, index = whereabouts(untried)
        tokens = [choice] * taken + [*choices[index:]]
        if not all(map(is_plain, tokens)):
            menu = menu_digest(space, choices)
            tokens = [token(choices, at, menu) for at in range(index - taken, len(choices))]
        task.path += tokens[:taken]
        if tokens[taken:]:
            task.pending[depth] = tokens[taken:]
    return task


def menu_digest(space: Workspace, choices: list[Choice]) -> str:
    outline = space.changes.outliner("rough")
    offered = choices.offered if isinstance(choices, Menu) else choices
    return digest(" ".join([space.changes.names.get(id(one)) or outline(one) for one in offered]))


def checked_depths(length: int) -> set[int]:
    """The depths at which a path is compared with its replay: all, unless it is deep."""
    return {0, *range(length, 0, -1 - (length + 1) // MOST_DEPTHS)}


def witness(space: Workspace, states: list[State], ordered: bool = False) -> Witness:
    """Digests of the data that has changed, and of the states on a path.

    If it is `ordered`, it covers the order of dicts, since one that the path has filled is gone
    again by the time that the data is inspected at the root.
    """
    excused, changes = space.scratch | space.tolerated, space.changes
    found: Witness = dict.fromkeys(excused) | (changed := changes.since(detail="rough"))
    some = [] if STATE in excused else states[:: -1 - len(states) // MOST_DEPTHS]
    if some:
        found[STATE] = digest(changes.outliner("rough")(some))
    if ordered:
        seen = changes.digests(filter(changes.may_show_order, changed), "keys")
        found[ORDER] = digest(changes.outliner("keys")([seen, some]))
    return found


def compare(theirs: Witness, ours: Witness, path: Path) -> None:
    """Raise `Mismatch` where two witnesses differ."""
    for label in sorted(theirs | ours):
        one, other = theirs.get(label, ""), ours.get(label, "")
        if one != other and None not in (one, other):
            raise Mismatch(f"{label} is not always the same on the path {describe(path)}")


def verify(space: Workspace, task: Task, frames: list[Frame]) -> None:
    """Raise unless a replay's frames are those for which a task was made."""
    states, _, path = zip(*frames, strict=True)
    theirs = task.witness or {}
    compare(theirs, witness(space, [*states], ORDER in theirs), path[:-1])
    for depth, (_, untried, _) in enumerate(frames):
        tokens = task.path[depth : depth + 1] + task.pending.get(depth, [])
        menus = {token.menu for token in tokens if type(token) is Rank}
        if menus and menus != {menu_digest(space, whereabouts(untried)[0])}:
            raise Mismatch(f"the path {describe(path[:depth])} does not always offer the same")
