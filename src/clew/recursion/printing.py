"""What may be logged now, and printed later."""

from __future__ import annotations

import builtins
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cache
from io import TextIOWrapper
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.formatting import own_text
from clew.compiler.frontend.registry import primitive
from clew.compiler.shapes import Fixed, Region, parts
from clew.compiler.values import SETS, Value
from clew.recursion.sources import is_users
from clew.recursion.variables import Variable

STDOUT = Variable(vars(sys), "stdout")
WATCHED = "prints through the program's own code, which could look at the data"


def is_output_watched() -> bool:
    code = getattr(getattr(sys.stdout, "write", None), "__code__", None)
    return not inspect.isbuiltin(builtins.print) or bool(code and is_users(code.co_filename))


@primitive
def printable(b: Builder, value: Value) -> Value:
    """A value that prints the same, and that later changes leave alone."""
    own = own_text(b, value, False)
    if own and is_users(own.function.__code__.co_filename):
        return b.call(str, value)
    for part in parts(b.types.shape(value)):
        cls = part.type if isinstance(part, Region) else None
        if isinstance(part, Fixed) or cls in b.types.instances or cls in SETS:
            return b.call(str, value)
    return b.call(deepcopy, value)


def play(logs: list[tuple[list[Any], tuple[str, ...]]], order: list[int]) -> None:
    """Make the calls of `print`. Each site has its keywords, and a log of values and options."""
    if type(sys.stdout) is TextIOWrapper and not any("flush" in names for _, names in logs):
        sites = [lines(entries, names) for entries, names in logs]
        with suppress(TypeError, ValueError):  # which `print` will raise in its turn
            sys.stdout.write("".join(map(next, map(sites.__getitem__, order))))
            return
    waiting = [(iter(entries), names) for entries, names in logs]
    for entries, names in map(waiting.__getitem__, order):
        values, *options = next(entries)
        print(*values, **dict(zip(names, options, strict=True)))


def lines(entries: list[Any], names: tuple[str, ...]) -> Iterator[str]:
    """What one site prints. A template is several times as quick as `print`."""

    @cache
    def template(count: int, options: tuple[Any, ...]) -> str:
        given = {"sep": " ", "end": "\n"} | {
            name: str.replace(text, "%", "%%")
            for name, text in zip(names, options, strict=True)
            if text is not None
        }
        return given["sep"].join(["%s"] * count) + given["end"]

    return (template(len(entry[0]), entry[1:]) % entry[0] for entry in entries)
