"""Kinds of argument for the verbs and the puzzles."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    ParamType = click.ParamType[Any]
else:  # It takes no subscript before Click 8.4.
    ParamType = click.ParamType

# As the `obj` in the context settings of a puzzle, it has `solve` say if the solution is unique.
EXPECTS_ONE = "expects one solution"

method_option = click.option(
    "--method", metavar="NAME", help="Search the formulation of this name, such as plain."
)


def number(text: str) -> float:
    """An int if it is one, since a float has too few digits for some."""
    try:
        return int(text)
    except ValueError:
        return float(text)


class Pair(ParamType):
    """Two whole numbers around a separator."""

    def __init__(self, name: str, separator: str) -> None:
        self.name = name
        self.pattern = re.compile(rf"\s*\(?(-?\d{{1,9}})\s*{separator}\s*(-?\d{{1,9}})\)?\s*")

    def convert(self, value: Any, param: Any, context: Any) -> tuple[int, int]:
        match = self.pattern.fullmatch(value)
        if not match:
            self.fail(f"{value!r} is not of the form {self.name}", param, context)
        return int(match[1]), int(match[2])


CELL = Pair("ROW,COL", ",")


class Bytes(ParamType):
    """A size, such as 500M or 2G."""

    name = "bytes"

    def convert(self, value: Any, param: Any, context: Any) -> int:
        match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?([KMGT]?)I?B?", value.strip().upper())
        if not match:
            self.fail(f"{value!r} is not a size such as 500M or 2G", param, context)
        return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


BYTES = Bytes()


class Output(ParamType):
    """A file to write, checked before any work is done. Its suffix keeps an input file safe."""

    def __init__(self, *suffixes: str) -> None:
        self.suffixes = suffixes
        self.name = f"FILE{suffixes[0]}" if len(suffixes) == 1 else "FILE"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: Any, context: Any) -> Path:
        file = Path(value)
        if file.suffix.lower() not in self.suffixes:
            self.fail(f"{file} does not end in {' or '.join(self.suffixes)}", param, context)
        if not file.parent.is_dir():
            self.fail(f"there is no folder {file.parent}", param, context)
        return file


def is_viewed() -> bool:
    """Whether the verb shows each step, for which some puzzles have a smaller example."""
    context = click.get_current_context(silent=True)
    return bool(context and context.parent and context.parent.info_name in ("explore", "watch"))
