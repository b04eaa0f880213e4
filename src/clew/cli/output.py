"""What the verbs print. Answers go to stdout, and all else to stderr."""

import dataclasses
import json
import math
import sys
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from clew.results import InputError, Stats
from clew.scene import Scene, checked, printable


class Exit(IntEnum):
    """The exit statuses."""

    ANSWERED = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    LIMIT = 3
    INTERRUPTED = 130


def say(message: str) -> None:
    print(f"clew: {printable(message)}", file=sys.stderr)


def plain(value: Any) -> Any:
    """What JSON shows for a value that it has no form for."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return value.tolist() if hasattr(value, "tolist") else str(value)


ENCODER = json.JSONEncoder(default=plain, allow_nan=False)
SPACER = "\0"
SCALAR = int, str, type(None)


def to_json(value: Any) -> str:
    try:
        return ENCODER.encode(value)
    except (TypeError, ValueError):
        return ENCODER.encode(legal(value))


def legal(value: Any) -> Any:
    """JSON has no tuples as keys and no infinity, so those become text."""
    if isinstance(value, dict):
        return {k if isinstance(k, SCALAR) else str(k): legal(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [*map(legal, value)]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, SCALAR) else legal(plain(value))


def to_text(solution: Any, picture: Scene | None = None) -> str:
    """A solution's picture if it has one, or else its own text; safe for a terminal."""
    drawing = picture is not None and checked(picture).text()
    text = drawing or str(solution)
    return text if text.isprintable() else printable(text)


class Lines(NamedTuple):
    """Prints solutions as `to_json` or `to_text` does, but many at a time."""

    as_json: bool

    def lines(self, solutions: Iterable[Any]) -> list[str]:
        if not self.as_json:
            lines = [str(s.tolist() if hasattr(s, "tolist") else s) for s in solutions]  # NumPy
            return lines if all(map(str.isprintable, lines)) else [*map(printable, lines)]
        solutions = list(solutions)
        # Each call of the encoder costs as much as a small solution, so encode them all, and cut.
        spaced = [SPACER] * (2 * len(solutions) - 1)
        spaced[::2] = solutions
        lines = to_json(spaced)[1:-1].split(f", {to_json(SPACER)}, ")
        return lines if len(lines) == len(solutions) else [*map(to_json, solutions)]

    def spell(self, item: Any) -> str:
        return to_json(item) if self.as_json else to_text(repr(item))


def summary(stats: Stats) -> str:
    """The line for `--stats`."""
    workers = f"{stats.workers} worker{'s' * (stats.workers > 1)}"
    found = f"{stats.solutions:,} solution{'s' * (stats.solutions != 1)}"
    if stats.walker == "kernel":
        return (
            f"{found}, {stats.nodes:,} tasks "
            f"in {stats.seconds:.3f} s (the puzzle's own kernel, {workers}); method: {stats.method}"
        )
    lanes = f"; no lanes: {stats.no_lanes}" if stats.no_lanes and stats.walker == "compiled" else ""
    return (
        f"{found}, {stats.nodes:,} nodes, {stats.tests:,} tests "
        f"in {stats.seconds:.3f} s ({stats.walker} walker, {workers}); method: {stats.method}"
        f"{lanes}"
    )


def save(file: Path, text: str) -> None:
    try:
        file.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
