"""The source that the page shows: the functions that a trace ran, in the order of their files."""

import linecache
import os
import textwrap
import traceback
from collections.abc import Iterator
from functools import cache
from types import CodeType, TracebackType
from typing import NamedTuple

from clew.bytecode import codes
from clew.engine.origins import CLEW
from clew.recursion.imports import is_own_file
from clew.scene import one_line

PUZZLES = os.path.join(CLEW, "puzzles", "")


class Line(NamedTuple):
    """A line of a function, by its number in the file."""

    code: CodeType
    number: int

    def text(self) -> str:
        return linecache.getline(self.code.co_filename, self.number).strip()


@cache
def is_shown(file: str) -> bool:
    """Whether a file is the user's own, or a puzzle's."""
    return file.startswith(PUZZLES) or is_own_file(file)


def is_textbook(file: str) -> bool:
    return file.startswith(PUZZLES) and os.path.basename(file) == "plain.py"


def lines_of(entry: TracebackType | None) -> Iterator[Line]:
    """The lines of a traceback that the page can show, from the outermost."""
    for frame, number in traceback.walk_tb(entry):
        if is_shown(frame.f_code.co_filename):
            yield Line(frame.f_code, number)


def own_traceback(error: BaseException) -> str:
    """As Python would print it, without clew's frames if there are any others."""
    report = traceback.TracebackException.from_exception(error)
    own = [entry for entry in report.stack if not entry.filename.startswith((CLEW, "<frozen"))]
    if own or isinstance(error, SyntaxError):
        report.stack[:] = own
    return "".join(report.format())


class Listing:
    """Numbered lines of source. A puzzle's `plain.py` is listed whole, and comes first."""

    def __init__(self) -> None:
        self.files: dict[str, dict[int, str]] = {}
        self.listed: set[CodeType] = set()

    def add(self, code: CodeType) -> None:
        if code in self.listed:
            return
        self.listed.add(code)
        source = linecache.getlines(code.co_filename)  # empty at the interactive prompt
        ends = (end or 0 for inner in codes(code) for _, end, _, _ in inner.co_positions())
        first, last = code.co_firstlineno, min(max(ends), len(source))
        if is_textbook(code.co_filename):
            first, last = 1, len(source)
        for number in range(first, last + 1):
            self.files.setdefault(code.co_filename, {})[number] = source[number - 1].rstrip()

    def rows(self) -> dict[tuple[str, int], str]:
        """The text of each row, by its file and number. Row 0 of a file is its name."""
        rows = {}
        for file in sorted(self.files, key=is_textbook, reverse=True):
            name = (
                file.removeprefix(PUZZLES) if file.startswith(PUZZLES) else os.path.basename(file)
            )
            rows[file, 0] = one_line(name)
            numbers = sorted(self.files[file])
            source = "\n".join(self.files[file][number] for number in numbers).expandtabs(4)
            for number, text in zip(numbers, textwrap.dedent(source).split("\n"), strict=True):
                rows[file, number] = one_line(text)
        return rows
